/** One problem: its progress, who proved what, and its proof. */

import { useState } from "preact/hooks";
import { ProofViewer } from "../shared/graph";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { moment } from "../shared/time";
import { Await, CopyButton, Figures, plural, Scroll, Warnings } from "../shared/widgets";
import { Action, type Column, Download, Section, Table } from "./parts";
import { Meter, type Problem, pace, Status } from "./problems";
import { GAMES, staff } from "./staff";
import { Credit, OpenFigures } from "./standing";
import { Upload } from "./upload";

const MOST_STEPS_DRAWN = 2000;
const MOST_CHARACTERS_SHOWN = 300_000;

type Format = Problem["downloads"][number];

const FILES: [format: Format, label: string, ending: string][] = [
  ["certificate", "Certificate", "proof.json"],
  ["lrat", "LRAT", "lrat"],
  ["dimacs", "Its clauses", "cnf"],
  ["tstp", "TSTP", "tstp"],
  ["latex", "LaTeX", "tex"],
  ["text", "Plain text", "proof.txt"],
  ["dot", "DOT", "dot"],
  ["model", "Model", "model.json"],
];

const METHODS: Record<string, string> = {
  cases:
    "The machine split the problem into cases, with no proof in hand. The steps that join the cases are the machine’s.",
  lemmas:
    "The problem was cut at lemmas, which are the machine’s unless your file names them. Where they come from its own proof, players redo that proof and may shorten it.",
  whole:
    "This exercise is one level. The proof here is the shortest of the class, and the gradebook has everyone’s.",
};

type LevelRow = Schemas["ProblemLevel"];

function prover({ by, player, hinted, out, confirmed }: LevelRow) {
  if (by === "machine") return "The machine";
  if (by) return <bdi>{`${player ?? "A player"}${hinted ? ", with hints" : ""}`}</bdi>;
  return (
    <span class="muted">{`${out ? "Being played" : "Waiting"}${confirmed ? "" : "; may be unwinnable"}`}</span>
  );
}

const SHARE: Column<LevelRow> = ["Steps in the proof", (level) => level.share, "number"];

const LEVEL_COLUMNS: Column<LevelRow>[] = [
  ["Level", (level) => level.number],
  ["Proved by", prover],
  ["Best play", (level) => level.length, "number"],
  ["Par", (level) => level.par, "number"],
  SHARE,
  ["Plays", (level) => level.plays, "number"],
];

function Levels({ problem }: { problem: Problem }) {
  const path = { id: problem.id };
  const loaded = useLoad(
    () => staff.get("/api/problems/{id}/levels", { path }),
    [path, problem.busy, problem.status],
    () => pace(problem),
  );
  // In an open problem the credit goes to plays, won or not, and not to levels.
  const columns = LEVEL_COLUMNS.filter((column) => column !== SHARE || !problem.standing);
  return (
    <Section title={problem.standing ? "Levels won or on offer" : "Who proved what"}>
      <Await of={loaded}>
        {({ levels }) => <Table label="Levels" columns={columns} rows={levels} />}
      </Await>
    </Section>
  );
}

function Progress({ problem, reload }: { problem: Problem; reload: () => void }) {
  const { levels, by_players, by_machine, solved, steps, hinted, standing } = problem;
  const part = (won: number, made: number) =>
    plural(won, "level") +
    (problem.status === "proved" ? `, ${plural(made, "step")} of the proof` : "");
  const actions = problem.status === "open" && (
    <>
      {!problem.contest && (
        <CopyButton text={`${location.origin}/catabot#/crowd`} label="Copy the players’ link" />
      )}
      <Action
        disabled={problem.busy}
        act={() =>
          staff.post("/api/problems/{id}/finish", { path: { id: problem.id } }).then(reload)
        }
      >
        <Icon name="spark" />
        {standing ? "Let the machine play and search on" : "Let the machine finish"}
      </Action>
    </>
  );
  if (standing) {
    return (
      <Section title="Progress" aside={actions}>
        <OpenFigures problem={problem} standing={standing} />
      </Section>
    );
  }
  return (
    <Section title="Progress" aside={actions}>
      <Meter problem={problem} />
      <ul class="row legend">
        <li class="players">
          Players: {part(by_players, steps.players)}
          {hinted > 0 && ` (${plural(hinted, "level")} with hints)`}
        </li>
        <li class="machine">The machine: {part(by_machine, steps.machine)}</li>
        <li>Unsolved: {plural(levels - solved, "level")}</li>
      </ul>
      <Figures
        items={[
          ["Levels won", `${solved} of ${levels}`],
          ["Plays", problem.plays],
          ["Players", problem.players],
          ["Length of the proof", problem.length ?? "–"],
        ]}
      />
      <p class="muted">{METHODS[problem.method ?? ""]}</p>
    </Section>
  );
}

function Proof({ problem }: { problem: Problem }) {
  const { id, name, length, downloads, status, counterexample } = problem;
  const path = { id };
  const fetchAs = (format: Format) =>
    staff.file("get", "/api/problems/{id}/proof", { path, query: { format } });
  // Only a problem from before counterexamples had words shows its model as it is stored.
  const readable: Format[] = counterexample ? [] : ["text", "model"];
  const written = readable.find((format) => downloads.includes(format));
  const loaded = useLoad(async () => {
    const whole = written ? await (await fetchAs(written)).text() : "";
    const drawn = downloads.includes("graph") && (length ?? 0) <= MOST_STEPS_DRAWN;
    const cut = whole.length > MOST_CHARACTERS_SHOWN ? "\n… The download has the rest." : "";
    const text = whole.slice(0, MOST_CHARACTERS_SHOWN) + cut;
    return { text, graph: drawn ? await staff.get("/api/problems/{id}/graph", { path }) : null };
  }, [id, length, downloads]);
  const files = FILES.filter(([format]) => downloads.includes(format)).map(
    ([format, label, ending]) => (
      <Download
        key={format}
        load={() => fetchAs(format)}
        file={`${name}.${ending}`}
        label={label}
      />
    ),
  );
  return (
    <Section title={status === "proved" ? "The proof" : "The evidence"} aside={files}>
      {counterexample && (
        <Scroll label="Counterexample">
          <p class="formula">
            <b>Counterexample:</b> {counterexample}
          </p>
        </Scroll>
      )}
      <Await of={loaded}>
        {({ text, graph }) =>
          graph ? (
            <ProofViewer graph={graph} text={text} />
          ) : (
            <>
              {status === "proved" && <p class="muted">It is too long to draw here.</p>}
              {text && (
                <Scroll label="As text">
                  <pre>{text}</pre>
                </Scroll>
              )}
            </>
          )
        }
      </Await>
    </Section>
  );
}

function Verdict({ problem: { status, detail, busy } }: { problem: Problem }) {
  if (status === "failed") {
    return (
      <Scroll label="Why it failed">
        <pre class="diagnostic">{detail}</pre>
      </Scroll>
    );
  }
  if (status === "proved") {
    return (
      <p class="notice verified">
        <b>Verified against your file:</b> {detail}.
      </p>
    );
  }
  const working =
    status === "splitting" ? "Splitting it into levels…" : busy && "The machine is at work…";
  return working || detail ? <p class="notice">{working || detail}</p> : null;
}

function Correction({ problem, reload }: { problem: Problem; reload: () => void }) {
  const [text, setText] = useState<string>();
  async function open() {
    const file = await staff.file("get", "/api/problems/{id}/source", { path: { id: problem.id } });
    setText(await file.text());
  }
  function close() {
    setText(undefined);
    reload();
  }
  return (
    <>
      <Action class={problem.status === "failed" ? "primary" : undefined} act={open}>
        Correct it
      </Action>
      {text !== undefined && <Upload earlier={{ problem, text }} onClose={close} />}
    </>
  );
}

export function ProblemPage({ id }: { id: number }) {
  const path = { id };
  const loaded = useLoad(() => staff.get("/api/problems/{id}", { path }), [id], pace);
  return (
    <Await of={loaded}>
      {(problem) => {
        const { standing } = problem;
        const back = problem.contest ? `#/contests/${problem.contest}` : "#/problems";
        return (
          <>
            <div class="row spread">
              <div>
                <div class="row">
                  <h1>{problem.name}</h1>
                  <Status problem={problem} />
                </div>
                <p class="muted">
                  {[GAMES[problem.kind ?? ""], `Uploaded ${moment(problem.created)}`]
                    .filter(Boolean)
                    .join(" · ")}
                  {problem.contest && (
                    <>
                      {" "}
                      for <a href={back}>a contest</a>
                    </>
                  )}
                </p>
              </div>
              <div class="row">
                {problem.correctable && <Correction problem={problem} reload={loaded.reload} />}
                <Download
                  load={() => staff.file("get", "/api/problems/{id}/source", { path })}
                  file={`${problem.name}.txt`}
                  label="Your file"
                />
                <Action
                  class="danger"
                  ask="Delete this problem, with its levels, its plays and its proof?"
                  act={() =>
                    staff.delete("/api/problems/{id}", { path }).then(() => location.assign(back))
                  }
                >
                  Delete
                </Action>
              </div>
            </div>
            <div role="status" class="verdict">
              <Verdict problem={problem} />
            </div>
            <Warnings of={problem.warnings} />
            {problem.read_as && (
              <Section title="How it was read">
                <Scroll label="How it was read">
                  <pre>{problem.read_as}</pre>
                </Scroll>
              </Section>
            )}
            {(problem.levels > 0 || standing) && (
              <Progress problem={problem} reload={loaded.reload} />
            )}
            {problem.status === "proved" && standing && (
              <Credit problem={problem} standing={standing} />
            )}
            {problem.status === "proved" && problem.levels === 0 && !standing && (
              <p>It left nothing for players to do: every step is the machine’s.</p>
            )}
            {problem.downloads.length > 0 && <Proof problem={problem} />}
            {problem.levels > 0 && <Levels problem={problem} />}
          </>
        );
      }}
    </Await>
  );
}
