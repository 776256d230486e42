/** The tools for drawing a position. */
import { useState } from "preact/hooks";
import { GameChoice, NumberField } from "./fields";
import { ARROWS, Label, Shape } from "./glyphs";
import { blank, COVERED, resized } from "./position";
import { describe } from "./tile";
import { type Catalogue, type Clue, capital, type Tile, type View } from "./types";

const LABELS = [..."012345678", ...ARROWS];

/** Only a safe or coloured tile has a clue. */
function labelled(view: View, tile: Tile, label: string | null): Tile {
  const colour = view.classic || !tile.colour ? (view.palette[0] as string) : tile.colour;
  return { colour, not: [], label };
}

/** The tile that a typed character makes: the same characters as in the text. */
export function typedTile(view: View, tile: Tile, key: string): Tile | undefined {
  if (["?", "Delete", "Backspace"].includes(key)) return COVERED;
  if (/^[0-8]$/.test(key)) return labelled(view, tile, key);
  if (key === ".") return labelled(view, tile, null);
  const letter = view.classic && key === "x" ? "m" : key.toLowerCase();
  const colour = view.palette.find((name) => name[0] === letter);
  return colour ? { colour, not: [], label: view.classic ? null : tile.label } : undefined;
}

interface Props {
  view: View;
  catalogue: Catalogue;
  brush: Tile;
  onBrush: (brush: Tile) => void;
  onChange: (view: View) => void;
}

export function Editor({ view, catalogue, brush, onBrush, onChange }: Props) {
  const { width, height, classic, palette } = view;
  const most = catalogue.limits.side;
  return (
    <section class="card stack" aria-label="Drawing tools">
      <fieldset class="swatches" aria-label="Tile to draw">
        {[null, ...palette].map((colour) => (
          <button
            type="button"
            key={colour}
            class={`swatch ${colour ?? "covered"}`}
            aria-label={capital(colour ?? "covered")}
            aria-pressed={colour === brush.colour}
            onClick={() =>
              onBrush({ colour, not: [], label: colour && !classic ? brush.label : null })
            }
          >
            {colour ? <Shape of={colour} /> : "?"}
          </button>
        ))}
      </fieldset>
      <fieldset class="labels" aria-label="Its clue">
        {LABELS.map((label) => (
          <button
            type="button"
            key={label}
            aria-label={capital(describe({ colour: "", not: [], label }))}
            aria-pressed={label === brush.label}
            onClick={() => onBrush(labelled(view, brush, label === brush.label ? null : label))}
          >
            <Label text={label} />
          </button>
        ))}
      </fieldset>
      <p class="muted small">
        Click a tile to draw, or type on it. A right click or long press{" "}
        {classic ? "covers it" : "excludes the colour"}.
      </p>
      <div class="row">
        <NumberField
          label="Width"
          patient
          value={width}
          least={1}
          most={most}
          onChange={(value) => onChange(resized(view, value ?? width, height))}
        />
        <NumberField
          label="Height"
          patient
          value={height}
          least={1}
          most={most}
          onChange={(value) => onChange(resized(view, width, value ?? height))}
        />
      </div>
      <details>
        <summary>Add a row's or column's clue</summary>
        <LineForm key={palette.join()} view={view} catalogue={catalogue} onChange={onChange} />
      </details>
      <details>
        <summary>Clear the board</summary>
        <GameChoice
          colours={classic ? null : palette.length}
          onChange={(colours) => {
            onBrush(COVERED);
            onChange(blank(width, height, colours));
          }}
        />
      </details>
    </section>
  );
}

function LineForm({ view, catalogue, onChange }: Omit<Props, "brush" | "onBrush">) {
  const usual = view.palette[view.classic ? 1 : 0] as string;
  const [form, setForm] = useState({ on: "row", at: 0, rule: "count", colour: usual, number: 1 });
  const rules = catalogue.rules.filter((rule) => rule !== "symmetry");
  const colours = form.rule === "chains" ? ["any", ...view.palette] : view.palette;
  const colour = colours.includes(form.colour) ? form.colour : usual;
  const [lines, length] = form.on === "row" ? [view.height, view.width] : [view.width, view.height];
  const numbered = form.rule !== "dominant";

  function add(event: Event) {
    event.preventDefault();
    const amount = {
      colour: colour === "any" ? null : colour,
      number: numbered ? form.number : null,
    };
    const clue = { ...form, ...amount, text: `${form.on} ${form.at}` } as Clue;
    onChange({ ...view, clues: [...view.clues, clue] });
  }

  const select = (label: string, name: string, value: string, options: string[]) => (
    <label class="field short">
      {label}
      <select value={value} onChange={(e) => setForm({ ...form, [name]: e.currentTarget.value })}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
  const count = (label: string, name: "at" | "number", most: number) => (
    <NumberField
      label={label}
      value={form[name]}
      least={0}
      most={most}
      onChange={(value) => setForm({ ...form, [name]: value })}
    />
  );
  return (
    <form class="row line-form" onSubmit={add}>
      {select("Line", "on", form.on, ["row", "column"])}
      {count("Index", "at", lines - 1)}
      {select("Rule", "rule", form.rule, rules)}
      {select("Colour", "colour", colour, colours)}
      {numbered && count("Number", "number", length)}
      <button type="submit">Add</button>
      <p class="muted small">While drawing, press a line's clue to remove it.</p>
    </form>
  );
}
