/** The grid, with a button over each cell, column or row that makes a move. */
import { useMemo, useRef } from "preact/hooks";
import type { Board, Cell, Move, Placed } from "./view";
import { cellName, route, title } from "./words";

const SWIPE = 24; // pixels

/** Fonts draw these too small for a playing piece, and each font differently. */
const SHAPES = new Map([
  ["●", "pp-disc"],
  ["○", "pp-ring"],
]);

/** A cell, or a whole column or row, and the moves that a click on it could mean. */
export interface Spot {
  name: string;
  column?: number | null;
  row?: number | null;
  moves: Move[];
  /** Whether these moves start here, and go on to another cell. */
  isOrigin: boolean;
}

/** The spots of the `moves`. Those that start from a cell show their ends once it is `picked`. */
export function spotsOf(board: Board, moves: Move[], picked: string | null): Spot[] {
  const spots = new Map<string, Spot>();
  function add(move: Move, isOrigin: boolean, column?: number | null, row?: number | null) {
    const name = cellName(column, row);
    const fits = (place: number, size: number) => place >= 0 && place < size;
    if (!name || !fits(column ?? 0, board.width) || !fits(row ?? 0, board.height)) return;
    const spot = spots.get(name) ?? { name, column, row, moves: [], isOrigin };
    if (spot.isOrigin === isOrigin) spot.moves.push(move);
    spots.set(name, spot);
  }
  const origin = (move: Move) => cellName(move.from_column, move.from_row);
  // A cell that is both the end of a move and the start of another counts as the end.
  for (const move of moves) if (origin(move) === picked) add(move, false, move.column, move.row);
  for (const move of moves) if (origin(move)) add(move, true, move.from_column, move.from_row);
  for (const move of moves) {
    if (origin(move)) continue;
    const shared = spots.get(cellName(move.column, move.row));
    add(move, shared?.isOrigin ?? false, move.column, move.row);
  }
  return [...spots.values()];
}

const keyOf = (cell: Cell) => `${cell.column} ${cell.row} ${cell.glyph} ${cell.colour}`;

/** Where the piece that has just moved came from. Of several that might have, it is the rarest:
 * the others are the ground that it covered and uncovered. */
function slide(before: Cell[], after: Cell[]): { from: Cell; to: Cell } | undefined {
  const missing = (cells: Cell[], others: Cell[]) => {
    const kept = new Set(others.map(keyOf));
    return cells.filter((cell) => cell.glyph && !kept.has(keyOf(cell)));
  };
  const [gone, come] = [missing(before, after), missing(after, before)];
  if (come.length > 8) return undefined;
  const like = (cells: Cell[], model: Cell) =>
    cells.filter((cell) => cell.glyph === model.glyph && cell.colour === model.colour);
  return come
    .flatMap((to) => like(gone, to).map((from) => ({ from, to })))
    .filter(({ to }) => like(gone, to).length === 1 && like(come, to).length === 1)
    .sort((a, b) => like(after, a.to).length - like(after, b.to).length)[0];
}

function inkOn(fill?: string | null): string | undefined {
  if (!fill) return undefined;
  const part = (start: number) => Number.parseInt(fill.slice(start, start + 2), 16);
  return 0.3 * part(1) + 0.59 * part(3) + 0.11 * part(5) < 128 ? "#fff" : undefined;
}

const area = (column?: number | null, row?: number | null) => ({
  gridColumn: column == null ? "1 / -1" : `${column + 1}`,
  gridRow: row == null ? "1 / -1" : `${row + 1}`,
});

/** An emoji is one picture, however many code points it is joined from. */
const letters = (glyph: string) =>
  [...glyph.replace(/\u200d.|\p{M}|\p{Emoji_Modifier}/gu, "")].length;

function Glyph({ cell, origin }: { cell: Cell; origin?: Cell }) {
  const from = useRef(origin).current; // a change would start the animation again
  const style = {
    color: cell.colour ?? inkOn(cell.fill),
    "--letters": letters(cell.glyph),
    "--dx": from && from.column - cell.column,
    "--dy": from && from.row - cell.row,
  };
  return (
    <span class={`pp-glyph ${SHAPES.get(cell.glyph) ?? ""} ${from ? "pp-slid" : ""}`} style={style}>
      {cell.glyph}
    </span>
  );
}

interface Props {
  board: Board;
  spots: Spot[];
  picked: string | null;
  last?: Placed;
  notes: Record<string, string>;
  onSpot(spot: Spot): void;
  /** Absent if no move has a direction, so that a finger on the board scrolls the page. */
  onSwipe?(direction: string): void;
}

export function Grid({ board, spots, picked, last, notes, onSpot, onSwipe }: Props) {
  const earlier = useRef(board.cells);
  const slid = useMemo(() => {
    const found = slide(earlier.current, board.cells);
    earlier.current = board.cells;
    return found;
  }, [board.cells]);
  const pressed = useRef<PointerEvent | null>(null);

  function release(event: PointerEvent) {
    const start = pressed.current ?? event;
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    pressed.current = null;
    if (Math.hypot(dx, dy) < SWIPE) return;
    if (Math.abs(dx) > Math.abs(dy)) onSwipe?.(dx > 0 ? "right" : "left");
    else onSwipe?.(dy > 0 ? "down" : "up");
  }

  const pieces = board.cells.filter((cell) => cell.glyph);
  const described = pieces.map((cell) => `${cell.glyph} at ${cellName(cell.column, cell.row)}`);
  const isMarked = (cell: Cell) => cell.column === last?.column && cell.row === last?.row;
  return (
    <div class="pp-frame" style={{ "--columns": board.width, "--rows": board.height }}>
      <div
        class={`pp-board ${onSwipe ? "pp-steered" : ""}`}
        onPointerDown={(event) => {
          pressed.current = event;
        }}
        onPointerUp={release}
      >
        <div class="pp-cells" role="img" aria-label={`The board: ${described.join(", ")}`}>
          {board.cells.map((cell) => (
            <div
              key={cellName(cell.column, cell.row)}
              class={`pp-cell ${isMarked(cell) ? "pp-last" : ""}`}
              data-cell={cellName(cell.column, cell.row)}
              style={{ ...area(cell.column, cell.row), backgroundColor: cell.fill ?? undefined }}
            >
              {cell.glyph && (
                <Glyph
                  key={keyOf(cell)}
                  cell={cell}
                  origin={slid?.to === cell ? slid.from : undefined}
                />
              )}
            </div>
          ))}
        </div>
        <div class="pp-spots">
          {spots.map((spot) => {
            const [only, ...others] = spot.moves;
            const isMove = only && !others.length && !spot.isOrigin;
            const name = isMove ? `${title(only)}, ${route(only)}` : `Pick ${spot.name}`;
            const isLine = spot.column == null || spot.row == null;
            const note = spot.moves.map((move) => notes[move.label]).find(Boolean);
            return (
              <button
                type="button"
                key={spot.name}
                class={`pp-spot ${spot.isOrigin ? "pp-origin" : isLine ? "pp-lane" : "pp-end"}`}
                style={area(spot.column, spot.row)}
                data-spot={spot.name}
                title={name}
                aria-label={note ? `${name}, ${note}` : name}
                aria-pressed={isMove ? undefined : spot.name === picked}
                onClick={() => onSpot(spot)}
              >
                {note && <span class="pp-note">{note}</span>}
              </button>
            );
          })}
        </div>
      </div>
    </div>
  );
}
