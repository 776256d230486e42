import type { ComponentChildren } from "preact";
import { COLOURS, cycle } from "./looks";
import "./art.css";

/** A picture that knows its size, with its origin at the top left. */
export interface Drawing {
  width: number;
  height: number;
  art: ComponentChildren;
}

export function at(x: number, y: number, art: ComponentChildren) {
  return <g transform={`translate(${x} ${y})`}>{art}</g>;
}

/** Side by side, standing on one line. `lefts` are where each begins. */
export function inRow(parts: Drawing[], gap: number): Drawing & { lefts: number[] } {
  const height = parts.reduce((most, part) => Math.max(most, part.height), 0);
  let end = -gap;
  const lefts = parts.map((part) => {
    end += gap + part.width;
    return end - part.width;
  });
  const art = parts.map((part, index) => at(lefts[index] ?? 0, height - part.height, part.art));
  return { width: Math.max(0, end), height, lefts, art };
}

/** A place on the bench that is still to be filled. The `next` one glows. */
export function gapDrawing(size: number, next: boolean): Drawing {
  const fill = next ? "#ffe27a" : "#ffffff99";
  const art = (
    <>
      <rect width={size} height={size} rx={8} fill={fill} stroke-dasharray="4 5" />
      {next && <path d={`M${size / 2} ${size / 2 - 7}v14m-7-7h14`} stroke-width={3} />}
    </>
  );
  return { width: size, height: size, art };
}

export const gapName = (next: boolean) => (next ? "the next gap" : "a gap");

export const MARGIN = 4;

interface Props {
  of: Drawing;
  /** Give this if the picture holds controls; otherwise it is decoration. */
  label?: string;
  class?: string;
}

/** A drawing on the page. The style sheet sizes it, through `--unit`. */
export function Picture({ of, label, class: extra = "" }: Props) {
  const [width, height] = [of.width + 2 * MARGIN, of.height + 2 * MARGIN];
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: it is either labelled or hidden
    <svg
      class={`art ${extra}`}
      viewBox={`${-MARGIN} ${-MARGIN} ${width} ${height}`}
      style={{ "--width": width, "--height": height }}
      {...(label ? { role: "group", "aria-label": label } : { "aria-hidden": true })}
    >
      {of.art}
    </svg>
  );
}

const TILES = [
  "",
  "M3 3h.1M9 9h.1",
  "M-3 3l6-6M0 12 12 0M9 15l6-6",
  "M0 0h6v6H0zM6 6h6v6H6z",
  "M-6 6q3-5 6 0t6 0 6 0 6 0",
  "M6 0v12",
  "M6 2.5a3.5 3.5 0 1 0 .01 0",
  "M0 0l12 12M12 0 0 12",
];
const TILE_STROKES = [0, 5, 3.5, 0, 2.6, 5, 2, 1.6];

/** The fills that blocks refer to. A page that shows blocks needs this once. */
export function Patterns() {
  return (
    <svg class="unseen" aria-hidden="true">
      {TILES.map((tile, index) => (
        <pattern
          key={index}
          id={`fill${index}`}
          width={12}
          height={12}
          patternUnits="userSpaceOnUse"
        >
          <rect width={12} height={12} fill={cycle(COLOURS, index)} />
          <path
            d={tile}
            opacity={0.72}
            fill={TILE_STROKES[index] ? "none" : "#fff"}
            stroke="#fff"
            stroke-width={TILE_STROKES[index]}
            stroke-linecap="round"
          />
        </pattern>
      ))}
    </svg>
  );
}
