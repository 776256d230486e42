/** A spot is a part of the board that a player can pick. Its key starts with its piece's number. */
import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";

export interface Marks {
  held: string | null;
  /** The spots that what is held can be put to. */
  lit: { has: (spot: string) => boolean };
  hinted: string[];
}

export const MarksContext = createContext<Marks | null>(null);

export function pieceOf(spot: string): number {
  return Number.parseInt(spot, 10);
}

/** Whether a spot is a whole piece, or the head that stands for it, and not one of its parts. */
export const isWhole = (spot: string) => /^\d+$/.test(spot);

/** What makes an element a spot, or null in a picture that is only for show. */
export function useSpot(spot: string | undefined, name: string) {
  const marks = useContext(MarksContext);
  if (!marks || spot === undefined) return null;
  const [held, lit] = [marks.held === spot, marks.lit.has(spot)];
  const hinted = marks.hinted.includes(spot);
  const state = held ? "held" : lit ? "lit" : marks.held ? "dim" : "";
  return {
    "data-spot": spot,
    "aria-label": `${name}${lit ? ", fits" : ""}${hinted ? ", hinted" : ""}`,
    "aria-pressed": held,
    class: `spot ${state}${hinted ? " hinted" : ""}`,
  };
}

interface Props {
  spot: string | undefined;
  name: string;
  width: number;
  height: number;
  children: ComponentChildren;
}

export function Spot({ spot, name, width, height, children }: Props) {
  const found = useSpot(spot, name);
  if (!found) return <g data-part={spot}>{children}</g>;
  const box = { x: -3, y: -3, width: width + 6, height: height + 6, rx: 9 };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g role="button" tabindex={0} {...found}>
      <rect class="halo" {...box} />
      {children}
      <rect class="ring" {...box} />
    </g>
  );
}
