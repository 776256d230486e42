/** The rules that a board uses, and how to play it. */
import { RuleIcon } from "./glyphs";
import type { Catalogue, View } from "./types";

export function Guide({ view, catalogue }: { view: View; catalogue: Catalogue }) {
  const used = [view.classic ? "mines" : "colours", ...view.clues.map((clue) => clue.rule)];
  return (
    <section class="card stack guide">
      <h2>Rules</h2>
      {catalogue.lessons
        .filter(({ name }) => used.includes(name))
        .map(({ name, title, rule }) => (
          <p key={name}>
            <RuleIcon rule={name} /> <a href={`#/learn/${name}`}>{title}</a>. {rule}
          </p>
        ))}
      <Controls view={view} />
    </section>
  );
}

export function Controls({ view: { classic, palette } }: { view: View }) {
  const initials = palette.map((colour) => colour.charAt(0).toUpperCase()).join(" ");
  const keys = [
    ["Arrows", "move on the board"],
    ["Enter", "as a click"],
    classic ? ["F", "flag"] : [`${initials} or 1–${palette.length}`, "paint; with Shift, exclude"],
    ["X", classic ? "swap open and flag" : "swap paint and exclude"],
    ["H", "hint"],
    ["N or F2", "new game, in free play"],
    ["U", "undo; with Shift, redo"],
  ];
  return (
    <>
      <p>
        {classic
          ? "Click a tile to open it. A right click or long press flags it."
          : "Choose a colour and click a tile to paint it. A right click or long press excludes the colour."}{" "}
        Click a clue, with the left or the middle button, to chord: to do all that follows from it
        and your marks.
      </p>
      <details>
        <summary>Keys</summary>
        <dl class="keys">
          {keys.map(([key, meaning]) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </details>
    </>
  );
}
