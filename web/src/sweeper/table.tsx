/** A game being played: its board, its tools and its hints. Each screen adds what is its own. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWindowEvent } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Failure, Tabs, Warnings } from "../shared/widgets";
import { Board } from "./board";
import { Shape } from "./glyphs";
import { HintCard, useHint } from "./hints";
import { chordLine, colourOfKey, moveByPress, moveWith, type Tool } from "./moves";
import { ReviewDialog } from "./review";
import { canUndo, clock, type Session, useSeconds } from "./session";
import type { Note } from "./tile";
import { type Cell, type Clue, capital, type GameView, keyOf, nameOf, type Play } from "./types";

interface Props {
  session: Session;
  title: string;
  /** Beside the title. */
  actions?: ComponentChildren;
  /** Above the board. */
  task?: ComponentChildren;
  /** In the card that announces a win. */
  won: ComponentChildren;
  /** Below the hints. */
  children?: ComponentChildren;
}

export function Table({ session, title, actions, task, won, children }: Props) {
  const { play, move } = session;
  const { view } = play;
  const [tool, setTool] = useState<Tool>({ colour: view.palette[0] as string, excluding: false });
  const [reviewing, setReviewing] = useState(false);
  const [read, setRead] = useState<{ version: number; clue: Clue }>();
  const help = useHint(play, (moves) => {
    for (const each of moves) move(() => each);
  });
  const undoable = canUndo(play);
  const secret = view.scored && view.outcome !== "won";

  // On a phone, a tall board pushes the end of the game out of sight.
  const news = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (view.outcome) news.current?.scrollIntoView({ block: "nearest" });
  }, [view.outcome]);

  function onPress(cell: Cell, other: boolean) {
    const covered = (now: GameView) => !now.tiles[cell[0]]?.[cell[1]]?.colour;
    const used = { ...tool, excluding: tool.excluding !== other };
    // If an earlier move uncovers the tile meanwhile, this press was not meant as a chord.
    move((now) => (covered(now) === covered(view) ? moveByPress(now, cell, used) : null));
  }

  function onKey(cell: Cell, event: KeyboardEvent, clicked: boolean) {
    const flag = event.key.toLowerCase() === "f" ? "safe" : undefined;
    const colour = view.classic ? flag : colourOfKey(view.palette, event);
    if (!colour) return false;
    setTool({ ...tool, colour });
    // Someone with a hand on the mouse means only to pick up the colour.
    if (!clicked || view.classic) {
      move((now) => moveWith(now, cell, { colour, excluding: view.classic || event.shiftKey }));
    }
    return true;
  }

  useWindowEvent("keydown", (event) => {
    const typing = (event.target as Element).closest?.("dialog, input, textarea, select");
    if (typing || event.altKey || event.defaultPrevented) return;
    const key = event.key.toLowerCase();
    const command = event.ctrlKey || event.metaKey;
    const colour = view.classic || command ? undefined : colourOfKey(view.palette, event);
    if (key === (command ? "z" : "u")) (event.shiftKey ? session.redo : session.undo)();
    else if (command) return;
    else if (key === "h" && !session.busy) help.next();
    else if (key === "x") setTool({ ...tool, excluding: !tool.excluding });
    else if (key === "escape") help.close();
    else if (colour) setTool({ ...tool, colour });
    else return;
    event.preventDefault();
  });

  return (
    <div class="layout">
      <section class="stack table" aria-label="Game" aria-busy={session.busy || help.busy}>
        <div class="row spread heading">
          <h1>{title}</h1>
          {actions}
        </div>
        {task}
        <Board
          view={view}
          label="Board"
          notes={mistakeNotes(view) ?? help.notes}
          drawing={help.drawing}
          brush={view.classic || tool.excluding || view.outcome ? undefined : tool.colour}
          spare={task ? 380 : 290}
          onPress={onPress}
          onKey={onKey}
          onLine={(clue) => {
            setRead({ version: play.version, clue });
            move((now) => chordLine(now, clue));
          }}
        />
        <div class="row tools">
          <Palette view={view} tool={tool} onChange={setTool} />
        </div>
      </section>
      <aside class="stack">
        <div class="row controls">
          <Status play={play} />
          <button type="button" aria-label="Undo" disabled={!undoable} onClick={session.undo}>
            <Icon name="undo" />
          </button>
          <button type="button" aria-label="Redo" disabled={!play.can_redo} onClick={session.redo}>
            <Icon name="redo" />
          </button>
          <button
            type="button"
            class="primary ask"
            disabled={Boolean(view.outcome)}
            onClick={() => session.busy || help.next()}
          >
            {help.stage === 0 && <Icon name="hint" />}
            {help.label}
          </button>
        </div>
        <div class="stack news" aria-live="polite" ref={news}>
          <Warnings of={session.play.view.warnings} />
          <Failure error={session.error} />
          {read?.version === play.version && <p class="notice">{capital(read.clue.text)}.</p>}
          <HintCard help={help} play={play} />
          {view.outcome === "won" && (
            <section class="card stack won">
              <h2>Solved{play.hinted ? ", with hints" : ""}</h2>
              {won}
            </section>
          )}
          {view.mistake && (
            <section class="card stack lost">
              <h2>
                {nameOf([view.mistake[0], view.mistake[1]])} is{" "}
                {view.classic ? "a mine" : `not ${view.mistake[2]}`}
              </h2>
              <div class="row">
                <button type="button" class="primary" onClick={session.undo}>
                  Take it back
                </button>
                {!secret && (
                  <button type="button" onClick={() => setReviewing(true)}>
                    Show me why
                  </button>
                )}
              </div>
            </section>
          )}
        </div>
        {!secret && (
          <div class="row">
            <button type="button" disabled={!play.can_undo} onClick={() => setReviewing(true)}>
              Was it forced?
            </button>
            <button type="button" disabled={!undoable} onClick={session.reset}>
              <Icon name="reset" /> Restart
            </button>
          </div>
        )}
        {children}
      </aside>
      {reviewing && <ReviewDialog play={play} onClose={() => setReviewing(false)} />}
    </div>
  );
}

function mistakeNotes({ mistake, classic }: GameView): Map<string, Note> | null {
  if (!mistake) return null;
  const learnt = classic ? { ghost: "mine" } : { not: [mistake[2]] };
  return new Map([[keyOf(mistake), { ...learnt, frame: "wrong", words: "mistake" }]]);
}

function Status({ play }: { play: Play }) {
  const { tiles, mines, outcome } = play.view;
  const seconds = useSeconds(play);
  const covered = tiles.flat().filter((tile) => !tile.colour);
  const found = tiles.flat().filter((t) => t.colour === "mine" || t.not.includes("safe")).length;
  const left = outcome === "won" ? 0 : mines === null ? covered.length : mines - found;
  return (
    <p class="status">
      <b role="timer" aria-label="Time">
        {clock(seconds)}
      </b>
      <span>
        {left} {mines === null ? "tile" : "mine"}
        {left === 1 ? "" : "s"} left
      </span>
    </p>
  );
}

function Palette(props: { view: GameView; tool: Tool; onChange: (tool: Tool) => void }) {
  const { view, tool, onChange } = props;
  return (
    <>
      {!view.classic && (
        <fieldset class="swatches" aria-label="Colour">
          {view.palette.map((colour) => (
            <button
              type="button"
              key={colour}
              class={`swatch ${colour}`}
              aria-label={capital(colour)}
              aria-pressed={colour === tool.colour}
              onClick={() => onChange({ ...tool, colour })}
            >
              <Shape of={colour} struck={tool.excluding} />
            </button>
          ))}
        </fieldset>
      )}
      <Tabs
        label="A click will"
        options={[
          ["paint", view.classic ? "Open" : "Paint"],
          ["exclude", view.classic ? "Flag" : "Exclude"],
        ]}
        value={tool.excluding ? "exclude" : "paint"}
        onChange={(mode) => onChange({ ...tool, excluding: mode === "exclude" })}
      />
    </>
  );
}
