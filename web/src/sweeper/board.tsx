/** A board, for mouse, touch and keyboard. It knows no rules: it reports what was pressed. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWidth, useWindowEvent } from "../shared/hooks";
import { LineClue } from "./glyphs";
import { type Drawing, inkOf, Overlay } from "./overlay";
import { type Note, Square } from "./tile";
import { type Cell, type Clue, capital, keyOf, type View } from "./types";

interface Props {
  view: View;
  label: string;
  notes?: Map<string, Note>;
  drawing?: Drawing;
  /** The colour that a click would paint, which is shown under the pointer. */
  brush?: string;
  /** The pixels of the window's height that other things need. */
  spare?: number;
  /** `other` is set for a right click, a long press, or Shift. */
  onPress?: (cell: Cell, other: boolean) => void;
  /** Returns whether the key was used. `clicked` is set if a pointer put the focus there. */
  onKey?: (cell: Cell, event: KeyboardEvent, clicked: boolean) => boolean;
  onLine?: (clue: Clue) => void;
}

const LONG_PRESS = 380;
const [SMALLEST, LARGEST, MARGIN, CHIP] = [28, 68, 22, 42];

const STEPS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
  PageUp: [-Infinity, 0],
  PageDown: [Infinity, 0],
};

const within = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(most, value));

function cellOf(event: Event): Cell | undefined {
  const key = (event.target as Element).closest("[data-cell]")?.getAttribute("data-cell");
  return key?.split(" ").map(Number) as Cell | undefined;
}

/** A press is a click, or for `other` a right click or a long touch, and never both. */
function usePresses(onPress: Props["onPress"]) {
  const touch = useRef({ timer: 0, held: false, finger: false }).current;
  const release = () => clearTimeout(touch.timer);
  const press = (event: Event, other: boolean) => {
    const cell = cellOf(event);
    if (cell) onPress?.(cell, other);
  };
  return {
    onPointerDown(event: PointerEvent) {
      release();
      Object.assign(touch, { held: false, finger: event.pointerType !== "mouse" });
      if (!touch.finger) return;
      touch.timer = setTimeout(() => {
        touch.held = true;
        press(event, true);
      }, LONG_PRESS);
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: release,
    onClick(event: MouseEvent) {
      if (!touch.held) press(event, event.shiftKey);
      touch.held = false;
    },
    onContextMenu(event: MouseEvent) {
      event.preventDefault();
      release();
      if (!touch.held) press(event, true);
      touch.held = touch.finger;
    },
  };
}

export function Board({ view, label, notes, drawing, brush, spare = 250, ...on }: Props) {
  const [frame, room] = useWidth<HTMLDivElement>();
  const [tall, setTall] = useState(innerHeight);
  const [[lastRow, lastColumn], setCursor] = useState<Cell>([0, 0]);
  const presses = usePresses(on.onPress);
  const clicked = useRef(false);
  useWindowEvent("pointerdown", () => {
    clicked.current = true;
  });
  useWindowEvent("keydown", ({ key }) => {
    if (key === "Tab" || key in STEPS) clicked.current = false;
  });
  // A phone's height changes as it scrolls, and the board should not.
  useWindowEvent("resize", () => Math.abs(innerHeight - tall) > 120 && setTall(innerHeight));

  const { width, height, classic } = view;
  const cursor = keyOf([Math.min(lastRow, height - 1), Math.min(lastColumn, width - 1)]);
  const cluesOf = (line: string, count: number) =>
    Array.from({ length: count }, (_, at) =>
      view.clues.filter((c) => c.on === line && c.at === at),
    );
  const lines = { row: cluesOf("row", height), column: cluesOf("column", width) };
  const depth = (clues: Clue[][]) => MARGIN + CHIP * Math.max(...clues.map((c) => c.length));
  const fitting = Math.min(
    (room - depth(lines.row)) / width,
    Math.max((tall - spare - depth(lines.column)) / height, 34),
  );

  // A board wider than the window scrolls to what is being shown, or at first to its opening.
  const scrolled = useRef(false);
  const shown = JSON.stringify(drawing);
  useLayoutEffect(() => {
    const pane = frame.current;
    if (!pane || !room) return;
    const wanted = [".settled", ".overlay .used", ".overlay .area", ".tile:not(.covered)"];
    const target = wanted
      .slice(0, scrolled.current ? -1 : undefined)
      .flatMap((selector) => pane.querySelector(selector)?.getBoundingClientRect() ?? [])[0];
    const { left, right } = pane.getBoundingClientRect();
    if (target && (target.left < left || target.right > right)) {
      pane.scrollLeft += (target.left + target.right - left - right) / 2;
    }
    scrolled.current = true;
  }, [room, shown]);

  function onKeyDown(event: KeyboardEvent) {
    const cell = cellOf(event);
    if (!cell || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    if (step) {
      const row = within(cell[0] + step[0], 0, height - 1);
      const next = keyOf([row, within(cell[1] + step[1], 0, width - 1)]);
      frame.current?.querySelector<HTMLElement>(`[data-cell="${next}"]`)?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) on.onPress?.(cell, event.shiftKey);
    } else if (!on.onKey?.(cell, event, clicked.current)) return;
    event.preventDefault();
  }

  function chip(clue: Clue, index: number) {
    const used = (drawing?.clues ?? []).findIndex((other) => other.text === clue.text);
    // Someone who steers by voice says the digit that the button shows.
    const name = capital(clue.text).replace(" has no ", " has 0 ");
    return (
      <button
        type="button"
        key={index}
        class={used < 0 ? "chip" : "chip used"}
        style={used < 0 ? undefined : { borderColor: inkOf(used) }}
        title={capital(clue.text)}
        aria-label={name}
        onClick={() => on.onLine?.(clue)}
      >
        <LineClue clue={clue} />
      </button>
    );
  }

  const classes = ["board", classic && "classic", on.onPress && "live", brush && "brush", brush];
  const numbered = (count: number) => Array.from({ length: count }, (_, n) => <i key={n}>{n}</i>);
  return (
    <div class="board-frame" ref={frame}>
      <div
        class={classes.filter(Boolean).join(" ")}
        style={{
          "--tile": `${within(Math.floor(fitting), SMALLEST, LARGEST)}px`,
          opacity: room ? 1 : 0,
        }}
      >
        <div class="numbers across" aria-hidden="true">
          {numbered(width)}
        </div>
        <div class="numbers down" aria-hidden="true">
          {numbered(height)}
        </div>
        <div class="tiles">
          {/* biome-ignore-start lint/a11y: a grid with a roving focus, as ARIA describes it */}
          <div
            role="grid"
            aria-label={label}
            {...presses}
            onKeyDown={onKeyDown}
            onFocusIn={(event) => setCursor((last) => cellOf(event) ?? last)}
          >
            {view.tiles.map((tiles, row) => (
              <div role="row" key={row}>
                {tiles.map((tile, column) => (
                  <Square
                    key={column}
                    cell={[row, column]}
                    {...{ tile, classic }}
                    note={notes?.get(keyOf([row, column]))}
                    current={keyOf([row, column]) === cursor}
                  />
                ))}
              </div>
            ))}
          </div>
          {/* biome-ignore-end lint/a11y: the grid ends here */}
          {drawing && <Overlay view={view} drawing={drawing} />}
        </div>
        {(["row", "column"] as const).map((line) => (
          <div key={line} class={`line-clues of-${line}s`}>
            {lines[line].map((clues, at) => (
              <div key={at}>{clues.map(chip)}</div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

/** Notes that colour the covered tiles as one solution does, and frame one of them. */
export function supposing(view: View, colouring: string[][], cell: Cell): Map<string, Note> {
  const notes = new Map<string, Note>();
  for (const [row, colours] of colouring.entries()) {
    for (const [column, ghost] of colours.entries()) {
      if (view.tiles[row]?.[column]?.colour) continue;
      const frame = keyOf(cell) === keyOf([row, column]) ? "settled" : undefined;
      notes.set(keyOf([row, column]), { ghost, frame, words: `here ${ghost}` });
    }
  }
  return notes;
}
