import { at, Picture } from "../catabot/art/drawing";

const FIELD = [" 1F##", " 12F#", "  12#"];
const CELL = 38;
const CLUE_COLOURS: Record<string, string> = { 1: "#2a5fd0", 2: "#0a6f5c" };

export function Minefield() {
  const art = FIELD.flatMap((row, y) =>
    [...row].map((cell, x) =>
      at(
        x * CELL,
        y * CELL,
        <>
          <rect width={34} height={34} rx={7} fill={"F#".includes(cell) ? "#9a8ef5" : "#fff"} />
          {cell === "F" && <path d="M12 28V7l14 6-14 6" fill="#ffd257" />}
          {cell in CLUE_COLOURS && (
            <text x={17} y={25} fill={CLUE_COLOURS[cell]}>
              {cell}
            </text>
          )}
        </>,
      ),
    ),
  );
  return <Picture of={{ width: 5 * CELL - 4, height: 3 * CELL - 4, art }} class="minefield" />;
}

const EVENTS = [
  [0, 6, "plant", "#63d29a"],
  [0, 76, "rain", "#5cb8f5"],
  [92, 41, "grow", "#f79ad0"],
  [184, 41, "feast", "#ffd257"],
] as const;

export function Story() {
  const art = (
    <>
      <path
        d="M68 22c18 0 6 35 24 35M68 92c18 0 6-35 24-35M160 57h24"
        fill="none"
        stroke-width={3}
      />
      {EVENTS.map(([x, y, name, fill]) =>
        at(
          x,
          y,
          <>
            <rect width={68} height={32} rx={16} fill={fill} />
            <text x={34} y={21}>
              {name}
            </text>
          </>,
        ),
      )}
    </>
  );
  return <Picture of={{ width: 252, height: 114, art }} />;
}
