/** Paste, draw or open a position, and see what follows from it. */

import { useLayoutEffect, useState } from "preact/hooks";
import { anyone, base64Of, saveFile } from "../shared/api";
import { useAction, useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Failure, Tabs, Warnings } from "../shared/widgets";
import { type Report, reportNotes, useAnalysis } from "./analysis";
import { Board, supposing } from "./board";
import { Editor, typedTile } from "./editor";
import { NumberField } from "./fields";
import { CellCard, hardest, type Shown, Summary, type Why } from "./findings";
import { type Drawing, drawnStep } from "./overlay";
import { COVERED, toggled, withTile } from "./position";
import { openCode, show } from "./settings";
import type { Note } from "./tile";
import { type Catalogue, type Cell, capital, keyOf, type Tile } from "./types";

const PRESETS = {
  "Essay board 1": "2 A C\nx B 2\n",
  "Essay board 2": "x x 4 x x\nx F x D 4\n4 x x C B\nA x 7 x x\n2 E x x x\n",
  Parity: ". . . 2 .\n1 ? ? ? ?\n? . 4 ? 3\n1 ? . ? .\n",
  "Three colours": `sweeper 1
colours 3
position
r>e b y  ? ?
?   ? ?  ? ?
y2  ? b0 ? r1
row 1: count yellow 2
`,
};

/** The server tells a file's format and encoding from its bytes. */
async function readFile(file: File) {
  const body = { name: file.name, content: await base64Of(file.name, file) };
  return anyone.post("/api/sweeper/files", { body });
}

interface Picture {
  notes?: Map<string, Note>;
  drawing?: Drawing;
}

function pictureOf(report: Report, cell: Cell, why: Why, shown: Shown): Picture | undefined {
  const solution = why.solutions[shown.solution ?? -1];
  if (solution) return { notes: supposing(report.view, solution, cell) };
  const number = shown.step ?? hardest(why.steps);
  const step = why.steps[number];
  if (!step) return undefined;
  const notes = drawnStep(step, report.view, why.steps.slice(0, number));
  return { notes, drawing: { clues: step.clues, links: true } };
}

export function Analyser({ catalogue }: { catalogue: Catalogue }) {
  const { text, setText, view, draw, report, fault, busy } = useAnalysis();
  const [mode, setMode] = useState<"inspect" | "draw">("inspect");
  const [held, setBrush] = useState<Tile>(COVERED);
  const [chosen, setChosen] = useState<string>();
  const [shown, setShown] = useState<Shown>({});
  const [tier, setTier] = useState<string | null>(null);
  const [oddsOf, setOddsOf] = useState("");
  const [opened, setOpened] = useState<Schemas["BoardFileText"]>();
  const action = useAction();

  useLayoutEffect(() => {
    setChosen(undefined);
    setTier(null);
  }, [text]);

  const verdict = report?.cells.find((cell) => keyOf(cell.at) === chosen);
  const why = useLoad(
    async () =>
      verdict ? anyone.post("/api/sweeper/reasons", { body: { text, cell: verdict.at } }) : null,
    [text, verdict?.at],
  );

  const brush = view?.palette.includes(held.colour ?? "") ? held : COVERED;
  const odds = view?.classic ? ["mine"] : (view?.palette ?? []);
  const colour = oddsOf === "none" ? null : odds.includes(oddsOf) ? oddsOf : (odds[0] ?? null);

  function picture(): Picture {
    if (!report) return {};
    if (report.contradictory) return mode === "draw" ? {} : { drawing: { clues: report.clash } };
    const reasons = verdict && why.data && pictureOf(report, verdict.at, why.data, shown);
    if (reasons) return reasons;
    const notes = reportNotes(report, tier, colour);
    if (chosen && verdict) notes.set(chosen, { ...notes.get(chosen), frame: "chosen" });
    return { notes };
  }

  function onPress(cell: Cell, other: boolean) {
    if (mode === "inspect") {
      setChosen(keyOf(cell) === chosen ? undefined : keyOf(cell));
      setShown({});
    } else if (view) {
      const marked = (tile: Tile) =>
        brush.colour && !view.classic ? toggled(view, tile, brush.colour) : COVERED;
      draw(withTile(view, cell, other ? marked : () => brush));
    }
  }

  function onKey([row, column]: Cell, { key }: KeyboardEvent) {
    const tile = view?.tiles[row]?.[column];
    const typed = mode === "draw" && tile && typedTile(view, tile, key);
    if (typed) draw(withTile(view, [row, column], () => typed));
    return Boolean(typed);
  }

  function open({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const file = input.files?.[0];
    if (file) {
      action.run(async () => {
        const read = await readFile(file);
        setOpened(read);
        setText(read.text);
      });
    }
    input.value = "";
  }

  return (
    <div class="layout analyser" aria-busy={busy}>
      <section class="stack table" aria-label="Position">
        <div class="row spread heading">
          <h1>Analyser</h1>
          <Tabs
            label="A click will"
            options={[
              ["inspect", "Inspect"],
              ["draw", "Draw"],
            ]}
            value={mode}
            onChange={(next) => {
              setMode(next);
              setChosen(undefined);
            }}
          />
        </div>
        <div class="row presets">
          {Object.entries(PRESETS).map(([name, preset]) => (
            <button type="button" key={name} onClick={() => setText(preset)}>
              {name}
            </button>
          ))}
        </div>
        {view && (
          <Board
            view={view}
            label="Position"
            {...picture()}
            spare={380}
            onPress={onPress}
            onKey={onKey}
            onLine={(clue) =>
              mode === "draw" && draw({ ...view, clues: view.clues.filter((c) => c !== clue) })
            }
          />
        )}
        {view && (
          <div class="row tools">
            <Tabs
              label="Probabilities"
              options={[
                ...odds.map((name) => [name, `${capital(name)} %`] as const),
                ["none", "No odds"],
              ]}
              value={colour ?? "none"}
              onChange={setOddsOf}
            />
            {view.classic && (
              <NumberField
                label="Mine total"
                value={view.mines}
                least={0}
                most={view.width * view.height}
                empty="unknown"
                onChange={(mines) => draw({ ...view, mines })}
              />
            )}
          </div>
        )}
      </section>
      <aside class="stack">
        {mode === "draw" && view && (
          <Editor {...{ view, catalogue, brush }} onBrush={setBrush} onChange={draw} />
        )}
        <div class="stack news" aria-live="polite">
          {busy && <div class="spinner" role="status" aria-label="Working" />}
          {opened?.text === text && <Warnings of={opened.warnings} />}
          {report && <Warnings of={report.warnings} />}
          {fault && <pre class="failure">{fault}</pre>}
          {report && verdict && (
            <CellCard
              {...{ text, report, verdict, why, shown }}
              onShow={setShown}
              onClose={() => setChosen(undefined)}
            />
          )}
          {report && !verdict && <Summary {...{ text, report, tier }} onTier={setTier} />}
        </div>
      </aside>
      <section class="card stack source">
        <label class="field">
          Paste a position, share code or Mines ID
          <textarea
            rows={Math.min(12, Math.max(4, text.split("\n").length))}
            wrap="off"
            spellcheck={false}
            autocapitalize="off"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <p class="muted small">
          A digit is a number, <kbd>x</kbd> a mine, <kbd>.</kbd> a safe tile, and <kbd>?</kbd> or a
          letter a covered one.
        </p>
        <div class="row">
          <label class="button">
            Open a file
            <input type="file" class="unseen" onChange={open} />
          </label>
          <button type="button" onClick={() => saveFile("position.txt", text)}>
            <Icon name="download" /> Save
          </button>
          {report?.playable && (
            <button type="button" onClick={() => action.run(() => openCode(text).then(show))}>
              <Icon name="play" /> Play this board
            </button>
          )}
        </div>
        <Failure error={action.error} />
      </section>
    </div>
  );
}
