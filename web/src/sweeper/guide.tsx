/** The rules that a board uses, and how to play it. */
import { RuleIcon } from "./glyphs";
import type { Catalogue, View } from "./types";

export function Guide({
  view,
  catalogue,
  open,
}: {
  view: View;
  catalogue: Catalogue;
  open?: boolean;
}) {
  const used = [view.classic ? "mines" : "colours", ...view.clues.map((clue) => clue.rule)];
  const initials = view.palette.map((colour) => colour[0]).join(" ");
  const keys = view.classic
    ? [
        ["Enter", "open, or chord"],
        ["F", "flag"],
      ]
    : [
        ["Enter", "as a click"],
        [`${initials.toUpperCase()} or 1–${view.palette.length}`, "paint; with Shift, exclude"],
      ];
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
      <details open={open}>
        <summary>Controls</summary>
        <p>
          A click or tap {view.classic ? "opens a tile" : "paints a tile"}. A right click or long
          press {view.classic ? "flags it" : "excludes the colour"}. Press a clue to chord: to do
          all that follows from it and your marks.
        </p>
        <dl class="keys">
          {[
            ["Arrows", "move on the board"],
            ...keys,
            ["X", view.classic ? "swap open and flag" : "swap paint and exclude"],
            ["H", "hint"],
            ["U", "undo; with Shift, redo"],
          ].map(([key, meaning]) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </details>
    </section>
  );
}
