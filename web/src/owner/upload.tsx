import { useState } from "preact/hooks";
import { DECODE_LIMIT, decodeFile } from "../shared/api";
import { useAction } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Dialog, Failure, Scroll } from "../shared/widgets";
import { Form } from "./parts";
import { staff } from "./staff";

/** A text box makes the page sluggish with more characters than this. */
const MOST_EDITED = 200_000;

const EXAMPLE = `c Four pigeons do not fit into three holes.
p cnf 12 22
1 2 3 0  4 5 6 0  7 8 9 0  10 11 12 0
-1 -4 0  -1 -7 0  -1 -10 0  -4 -7 0  -4 -10 0  -7 -10 0
-2 -5 0  -2 -8 0  -2 -11 0  -5 -8 0  -5 -11 0  -8 -11 0
-3 -6 0  -3 -9 0  -3 -12 0  -6 -9 0  -6 -12 0  -9 -12 0
`;

const FORMATS = [
  ["", "Detect"],
  ["dimacs", "DIMACS"],
  ["tptp", "TPTP"],
  ["infix", "Infix"],
  ["prover9", "Prover9"],
] as const;

export const CALCULI = [
  ["resolution", "Resolution"],
  ["deduction", "Natural deduction"],
  ["intuitionistic", "Intuitionistic deduction"],
] as const;

const METHODS = [
  ["auto", "Whichever suits"],
  ["cases", "Cases"],
  ["lemmas", "Lemmas"],
] as const;

const PROVERS = [
  ["auto", "All installed"],
  ["builtin", "Without E"],
] as const;

type Options<V> = readonly (readonly [value: V, words: string])[];

function chosen<V>(fields: FormData, name: string, options: Options<V>): V | undefined {
  return options.find(([value]) => value === fields.get(name))?.[0];
}

function formatOf(text: string): Schemas["NewProblem"]["format"] {
  if (/^[ \t]*(cnf|fof|tff|thf|include)\s*\(/m.test(text)) return "tptp";
  if (/^[ \t]*formulas\s*\(\w+\)\s*\./m.test(text)) return "prover9";
  return /^[ \t]*(p\s+cnf\s|-?\d+\s)/m.test(text) ? "dimacs" : "infix";
}

export async function textOf(file: File): Promise<string> {
  const packed = file.name.endsWith(".gz");
  const stream = packed
    ? file.stream().pipeThrough(new DecompressionStream("gzip"))
    : file.stream();
  const content = await new Response(stream).blob().catch(() => {
    throw new Error(`${file.name} cannot be read${packed ? " as gzip" : ""}.`);
  });
  const text = await content.text();
  // A stray byte in a comment must not stop a large file, which the server would not decode.
  const foreign = text.includes("\0") || (text.includes("\ufffd") && content.size <= DECODE_LIMIT);
  return foreign ? decodeFile(file.name.slice(-100), content) : text;
}

function Choice({
  label,
  name,
  options,
  initial,
}: {
  label: string;
  name: string;
  options: Options<string>;
  initial?: string;
}) {
  const [value, setValue] = useState(initial ?? options[0]?.[0]);
  return (
    <label class="field">
      {label}
      <select name={name} value={value} onChange={(event) => setValue(event.currentTarget.value)}>
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

interface Props {
  contest?: number;
  /** A problem to replace, and its text. */
  earlier?: { problem: Schemas["Problem"]; text: string };
  onClose: () => void;
}

export function Upload({ contest, earlier, onClose }: Props) {
  const [name, setName] = useState(earlier?.problem.name ?? "");
  const [text, setText] = useState(earlier?.text ?? "");
  const options = earlier?.problem.options;
  const reading = useAction();

  async function open(file: File | undefined) {
    if (!file) return;
    setText(await textOf(file));
    setName(file.name.replace(/(\.\w+)?(\.gz)?$/, "") || file.name);
  }

  async function submit(fields: FormData) {
    const files = (fields.getAll("includes") as File[]).filter((file) => file.name);
    const includes = await Promise.all(
      files.map(async (file) => [file.name.replace(/\.gz$/, ""), await textOf(file)]),
    );
    const body = {
      name,
      text,
      format: chosen(fields, "format", FORMATS) || formatOf(text),
      game: chosen(fields, "game", CALCULI),
      method: chosen(fields, "method", METHODS),
      prover: chosen(fields, "prover", PROVERS),
      seconds: Number(fields.get("seconds")),
      includes: Object.fromEntries(includes),
    };
    if (earlier) {
      await staff.patch("/api/problems/{id}", { path: { id: earlier.problem.id }, body });
      return onClose();
    }
    const { id } = await staff.post("/api/problems", { body: { ...body, contest } });
    location.assign(`#/problems/${id}`);
  }

  return (
    <Dialog
      title={earlier ? "Correct the problem" : "Upload a problem"}
      class="large"
      onClose={onClose}
    >
      {earlier?.problem.status === "failed" && (
        <Scroll label="What to correct">
          <pre class="diagnostic">{earlier.problem.detail}</pre>
        </Scroll>
      )}
      <Form button={earlier ? "Try again" : "Upload"} submit={submit}>
        <div class="row fields">
          <label class="field">
            File
            <input
              type="file"
              onChange={({ currentTarget }) => reading.run(() => open(currentTarget.files?.[0]))}
            />
          </label>
          <label class="field">
            Name
            <input
              required
              maxLength={200}
              value={name}
              onInput={(event) => setName(event.currentTarget.value)}
            />
          </label>
          {!earlier && (
            <button
              type="button"
              onClick={() => {
                setName("Pigeons");
                setText(EXAMPLE);
              }}
            >
              Use an example
            </button>
          )}
        </div>
        <Failure error={reading.error} />
        {text.length > MOST_EDITED ? (
          <p class="notice">
            The file has {text.length.toLocaleString("en")} characters, too many to edit here.
          </p>
        ) : (
          <label class="field">
            Problem, in DIMACS, TPTP or infix formulas
            <textarea
              required
              rows={9}
              spellcheck={false}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </label>
        )}
        {/^[ \t]*include\s*\(/m.test(text) && (
          <label class="field">
            The files that it includes
            <input type="file" name="includes" multiple />
          </label>
        )}
        <div class="row fields">
          <Choice
            label="Format"
            name="format"
            options={FORMATS}
            initial={
              earlier && options?.format !== formatOf(earlier.text) ? options?.format : undefined
            }
          />
          <Choice label="Calculus" name="game" options={CALCULI} initial={options?.game} />
          <Choice label="Split by" name="method" options={METHODS} initial={options?.method} />
          <Choice label="Prover" name="prover" options={PROVERS} initial={options?.prover} />
          <label class="field">
            Seconds of search
            <input
              type="number"
              name="seconds"
              required
              min={1}
              max={3600}
              defaultValue={Math.ceil(options?.seconds ?? 30)}
            />
          </label>
        </div>
      </Form>
    </Dialog>
  );
}
