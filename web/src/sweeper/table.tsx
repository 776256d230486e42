/** A game being played: its board, its tools and its hints. Each screen adds what is its own. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../shared/icons";
import { Failure, Warnings } from "../shared/widgets";
import { Board } from "./board";
import { ControlBar, Palette } from "./controls";
import { Dock } from "./dock";
import type { Foreseen } from "./foresight";
import { HintCard, useHint } from "./hints";
import { useShortcuts } from "./keys";
import { LossCard, useLoss } from "./loss";
import { chordLine, colourOfKey, moveByPress, moveWith, type Tool } from "./moves";
import type { Picture } from "./pictures";
import { ReviewDialog } from "./review";
import type { Session } from "./session";
import type { Note } from "./tile";
import { type Cell, type Clue, capital, layoutClass } from "./types";

interface Props {
  session: Session;
  title: string;
  /** Beside the title. */
  actions?: ComponentChildren;
  /** Above the board. */
  task?: ComponentChildren;
  /** In the card that announces a win. */
  won: ComponentChildren;
  /** In the card that announces a loss. */
  again?: ComponentChildren;
  /** Below the hints. */
  children?: ComponentChildren;
}

export function Table({ session, title, actions, task, won, again, children }: Props) {
  const { play, view, move } = session;
  const [tool, setTool] = useState<Tool>({ colour: view.palette[0] as string, excluding: false });
  const [reviewing, setReviewing] = useState(false);
  const [read, setRead] = useState<{ version: number; clue: Clue }>();
  const help = useHint(session);
  const lost = useLoss(session);
  const secret = view.scored && view.outcome !== "won";
  const picture = lost.picture() ?? help.picture() ?? openingPicture(view);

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

  useShortcuts((key, event) => {
    const command = event.ctrlKey || event.metaKey;
    const colour = view.classic ? undefined : colourOfKey(view.palette, event);
    if (key === (command ? "z" : "u")) (event.shiftKey ? session.redo : session.undo)();
    else if (command) return false;
    else if (key === "h") help.next();
    else if (key === "x") setTool({ ...tool, excluding: !tool.excluding });
    else if (key === "escape") help.close();
    else if (colour) setTool({ ...tool, colour });
    else return false;
    return true;
  });

  return (
    <div class={layoutClass(view)}>
      <section class="stack table" aria-label="Game" aria-busy={session.busy || help.busy}>
        <div class="row spread heading">
          <h1>{title}</h1>
          {actions}
        </div>
        {task}
        <Board
          view={view}
          label="Board"
          {...picture}
          brush={view.classic || tool.excluding || view.outcome ? undefined : tool.colour}
          spare={task ? 380 : 290}
          onPress={(cell, press) => move((now) => moveByPress(now, cell, tool, press))}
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
        <Dock showing={[help.stage, help.line, lost.place, view.outcome, !lost.loaded.data]}>
          <ControlBar session={session} help={help} />
          <div class="stack news" aria-live="polite">
            <Failure error={session.error} />
            {session.stalled && (
              <p class="notice">
                The server does not answer. Your moves will be sent when it does.
              </p>
            )}
            {read?.version === play.version && <p class="notice">{capital(read.clue.text)}.</p>}
            <HintCard help={help} classic={view.classic} />
            {view.outcome === "won" && (
              <section class="card stack won">
                <h2>Solved{play.hinted ? ", with hints" : ""}</h2>
                {won}
              </section>
            )}
            <LossCard {...{ session, lost, again }} />
          </div>
        </Dock>
        <Warnings of={view.warnings} />
        {view.notes.map((note) => (
          <p class="notice small" key={note}>
            About this board: {note}.
          </p>
        ))}
        {!secret && (
          <div class="row">
            <button type="button" disabled={!play.version} onClick={() => setReviewing(true)}>
              Was it forced?
            </button>
            <button type="button" disabled={!session.canUndo} onClick={session.restart}>
              <Icon name="reset" /> Restart
            </button>
          </div>
        )}
        {children}
      </aside>
      {reviewing && <ReviewDialog session={session} onClose={() => setReviewing(false)} />}
    </div>
  );
}

/** A tile that has been opened or painted looks so at once, though its clue comes later. */
function openingPicture({ opening, classic }: Foreseen): Picture {
  const notes = new Map<string, Note>();
  for (const [key, colour] of opening) {
    notes.set(key, { frame: "sunk", ghost: classic ? undefined : colour });
  }
  return { notes };
}
