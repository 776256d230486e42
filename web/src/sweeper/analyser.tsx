/** Paste, draw or open a position, and see what follows from it. */

import { useLayoutEffect, useState } from "preact/hooks";
import { anyone } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Failure, Tabs, Warnings } from "../shared/widgets";
import { type Analysis, type Report, reportNotes, useAnalysis } from "./analysis";
import { useAttempt } from "./attempt";
import { Board } from "./board";
import { Dock } from "./dock";
import { Editor, typedTile } from "./editor";
import { NumberField } from "./fields";
import { CellCard, hardest, type Shown, Summary, type Why } from "./findings";
import { useShortcuts } from "./keys";
import { type Picture, stepPicture, supposing } from "./pictures";
import { COVERED, toggled, withTile } from "./position";
import type { Press } from "./presses";
import { Source } from "./source";
import { type Catalogue, type Cell, capital, keyOf, layoutClass, type Tile } from "./types";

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

function pictureOf(report: Report, cell: Cell, why: Why, shown: Shown): Picture | undefined {
  const solution = why.solutions[shown.solution ?? -1];
  if (solution) return { notes: supposing(report.view, solution, cell) };
  const number = shown.step ?? hardest(why.steps);
  const step = why.steps[number];
  return step && stepPicture(report.view, step, shown.line, why.steps.slice(0, number));
}

/** What someone must know about the text before they trust the board. */
function Notices({ analysis, game }: { analysis: Analysis; game?: string }) {
  const { report, layout, setText } = analysis;
  return (
    <>
      {game && (
        <p class="notice">
          This is your game's position. <a href={`#/play/${game}`}>Back to the game</a>, or to{" "}
          <a href="#/analyse">your own position</a>, which is kept.
        </p>
      )}
      {report?.needs_first_click && (
        <p class="notice">
          This is a layout of mines with no first click, so nothing shows yet. Click the tile to
          start from.
        </p>
      )}
      {layout && (
        <p class="notice row spread">
          You have changed what shows. The whole board, with its hidden tiles, is kept.
          <button type="button" onClick={() => setText(layout)}>
            Bring the board back
          </button>
        </p>
      )}
    </>
  );
}

/** `game` is the play whose Analyse button led here, if one did. */
export function Analyser({ catalogue, game }: { catalogue: Catalogue; game?: string }) {
  const analysis = useAnalysis(game !== undefined);
  const { text, setText, view, draw, undo, redo, report, fault, busy } = analysis;
  const [mode, setMode] = useState<"inspect" | "draw">("inspect");
  const [held, setBrush] = useState<Tile>(COVERED);
  const [chosen, setChosen] = useState<string>();
  const [shown, setShown] = useState<Shown>({});
  const [tier, setTier] = useState<string | null>(null);
  const [oddsOf, setOddsOf] = useState("");
  const starting = useAttempt(text);

  useShortcuts((key, event) => {
    const wanted = key === "z" && (event.ctrlKey || event.metaKey);
    if (wanted) (event.shiftKey ? redo : undo)?.();
    return wanted;
  });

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
    if (!report || report.needs_first_click) return {};
    if (report.contradictory) return mode === "draw" ? {} : { drawing: { clues: report.clash } };
    const reasons = verdict && why.data && pictureOf(report, verdict.at, why.data, shown);
    if (reasons) return reasons;
    const notes = reportNotes(report, tier, colour);
    if (chosen && verdict) notes.set(chosen, { ...notes.get(chosen), frame: "chosen" });
    return { notes };
  }

  function onPress(cell: Cell, press: Press) {
    if (press === "chord") return;
    if (mode === "inspect" && report?.needs_first_click) {
      const body = { text, cell };
      starting.run(async () =>
        setText((await anyone.post("/api/sweeper/first-clicks", { body })).text),
      );
    } else if (mode === "inspect") {
      setChosen(keyOf(cell) === chosen ? undefined : keyOf(cell));
      setShown({});
    } else if (view) {
      const marked = (tile: Tile) =>
        brush.colour && !view.classic ? toggled(view, tile, brush.colour) : COVERED;
      draw(withTile(view, cell, press === "other" ? marked : () => brush));
    }
  }

  function onKey([row, column]: Cell, { key }: KeyboardEvent) {
    const tile = view?.tiles[row]?.[column];
    const typed = mode === "draw" && tile && typedTile(view, tile, key);
    if (typed) draw(withTile(view, [row, column], () => typed));
    return Boolean(typed);
  }

  return (
    <div class={`${layoutClass(view)} analyser`} aria-busy={busy}>
      <section class="stack table" aria-label="Position">
        <div class="row spread heading">
          <h1>Analyser</h1>
          <div class="row controls">
            <button type="button" aria-label="Undo" disabled={!undo} onClick={undo}>
              <Icon name="undo" />
            </button>
            <button type="button" aria-label="Redo" disabled={!redo} onClick={redo}>
              <Icon name="redo" />
            </button>
          </div>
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
        <Notices analysis={analysis} game={game} />
        <Failure error={starting.error} />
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
        <Dock showing={[chosen, shown, !why.data]}>
          <div class="stack news" aria-live="polite">
            {fault && <pre class="failure">{fault}</pre>}
            {report && verdict && (
              <CellCard
                {...{ text, report, verdict, why, shown }}
                onShow={setShown}
                onClose={() => setChosen(undefined)}
              />
            )}
          </div>
        </Dock>
        <div class="stack news" aria-live="polite">
          {busy && <div class="spinner" role="status" aria-label="Working" />}
          {!analysis.drawn && <Warnings of={report?.warnings} />}
          {analysis.drawn &&
            report?.warnings.map(({ message }) => (
              <p class="notice" key={message}>
                {capital(message)}
              </p>
            ))}
          {report && !verdict && !report.needs_first_click && (
            <Summary {...{ text, report, tier }} onTier={setTier} />
          )}
        </div>
      </aside>
      <Source analysis={analysis} />
    </div>
  );
}
