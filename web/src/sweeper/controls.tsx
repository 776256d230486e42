/** What stands around a board in play: the clock, the buttons and the colours. */
import { Icon } from "../shared/icons";
import { plural, Tabs } from "../shared/widgets";
import { clock, useSeconds } from "./clock";
import { Shape } from "./glyphs";
import type { Help } from "./hints";
import type { Tool } from "./moves";
import type { Session } from "./session";
import { capital, type GameView } from "./types";

function leftToDo({ tiles, mines, outcome }: GameView): string {
  const all = tiles.flat();
  if (mines === null) {
    return plural(outcome === "won" ? 0 : all.filter((tile) => !tile.colour).length, "tile");
  }
  const found = all.filter((tile) => tile.colour === "mine" || tile.not.includes("safe")).length;
  return plural(outcome === "won" ? 0 : mines - found, "mine");
}

export function ControlBar({ session, help }: { session: Session; help: Help }) {
  const seconds = useSeconds(session);
  return (
    <div class="row controls">
      <p class="status">
        <b role="timer" aria-label="Time">
          {clock(seconds)}
        </b>
        <span>{leftToDo(session.view)} left</span>
      </p>
      <button type="button" aria-label="Undo" disabled={!session.canUndo} onClick={session.undo}>
        <Icon name="undo" />
      </button>
      <button type="button" aria-label="Redo" disabled={!session.canRedo} onClick={session.redo}>
        <Icon name="redo" />
      </button>
      <button
        type="button"
        class="primary ask"
        disabled={Boolean(session.view.outcome)}
        onClick={help.next}
      >
        {help.stage === 0 && <Icon name="hint" />}
        {help.label}
      </button>
    </div>
  );
}

export function Palette(props: { view: GameView; tool: Tool; onChange: (tool: Tool) => void }) {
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
