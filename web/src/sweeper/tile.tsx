import { Component } from "preact";
import { ARROWS, Cross, Label, Shape } from "./glyphs";
import { type Cell, keyOf, percent, type Tile } from "./types";

/** What is drawn on a tile beyond what the board shows. */
export interface Note {
  /** A colour that is supposed or deduced, and not yet painted. */
  ghost?: string;
  /** Colours that are deduced to be out. */
  not?: string[];
  /** Colours that were ruled out earlier, and that the step on show relies on. */
  cited?: string[];
  /** Whether the player's mark here was wrong. */
  crossed?: boolean;
  letter?: string;
  chance?: number;
  tier?: string;
  frame?: "settled" | "wrong" | "chosen" | "sunk";
  /** What all this says, for those who hear the page. */
  words?: string;
}

const COMPASS = "east,south-east,south,south-west,west,north-west,north,north-east".split(",");

export function describe({ colour, not, label }: Tile, note?: Note): string {
  const towards = COMPASS[ARROWS.indexOf(label ?? "")];
  const marks = not.map((name) => (name === "safe" ? "flagged" : `not ${name}`));
  const parts = [colour ?? "covered", towards ? `arrow ${towards}` : label, ...marks, note?.words];
  return parts.filter(Boolean).join(", ");
}

function tileClass({ tile, note, sunk }: Props): string {
  const paint = tile.colour ?? (note?.ghost ? `covered ghost ${note.ghost}` : "covered");
  return ["tile", paint, note?.frame, note?.cited && "cited", sunk && "sunk"]
    .filter(Boolean)
    .join(" ");
}

interface Props {
  cell: Cell;
  tile: Tile;
  note?: Note;
  classic: boolean;
  /** Whether a mouse button holds it down. */
  sunk: boolean;
  /** Whether Tab stops here. */
  current: boolean;
}

/** A move changes few tiles, and the others are left alone. */
export class Square extends Component<Props> {
  override shouldComponentUpdate(next: Props) {
    return JSON.stringify(next) !== JSON.stringify(this.props);
  }

  override render() {
    const { cell, tile, note, current } = this.props;
    return (
      // biome-ignore lint/a11y/useSemanticElements: a table's cells could not be laid out as tiles
      <div
        role="gridcell"
        class={tileClass(this.props)}
        data-cell={keyOf(cell)}
        tabIndex={current ? 0 : -1}
      >
        <span class="unseen">{`Row ${cell[0]}, column ${cell[1]}: ${describe(tile, note)}`}</span>
        <Face {...this.props} />
      </div>
    );
  }
}

function Face({ tile, note, classic }: Props) {
  const shown = tile.colour ?? note?.ghost;
  const cornered = tile.label !== null || note?.letter !== undefined;
  const marks = shown ? [] : [...tile.not, ...(note?.not ?? [])];
  const struck = [...new Set([...marks, ...(note?.cited ?? [])])];
  const flagged = classic && struck.includes("safe");
  const shape = flagged ? "flag" : tile.colour === "safe" ? null : shown;
  return (
    <span class="face" aria-hidden="true">
      {shape && (
        <span class={cornered ? "corner" : "middle"}>
          <Shape of={shape} />
        </span>
      )}
      {!flagged && struck.map((colour) => <Shape key={colour} of={colour} struck />)}
      {tile.label !== null && <Label text={tile.label} />}
      {classic && tile.colour === "safe" && tile.label === null && <span class="clueless">·</span>}
      {note?.letter && <span class="letter">{note.letter}</span>}
      {note?.chance !== undefined && (
        <span class="chance" style={{ "--share": `${100 * note.chance}%` }}>
          {percent(note.chance)}
        </span>
      )}
      {note?.crossed && <Cross />}
      {note?.tier && <TierMark tier={note.tier} />}
    </span>
  );
}

const TIER_MARKS: Record<string, string> = { linear: "Li", lp: "LP" };

export function TierMark({ tier }: { tier: string }) {
  return (
    <span class={`tier ${tier}`} aria-hidden="true">
      {TIER_MARKS[tier] ?? tier.charAt(0).toUpperCase()}
    </span>
  );
}
