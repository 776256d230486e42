/** A board, for mouse, touch and keyboard. It knows no rules: it reports what was pressed. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWidth, useWindowEvent } from "../shared/hooks";
import { LineClue } from "./glyphs";
import { type Drawing, inkOf, Overlay } from "./overlay";
import { cellOf, isSunk, type Press, usePresses } from "./presses";
import { type Note, Square } from "./tile";
import { type Cell, type Clue, capital, keyOf, type View, within } from "./types";

interface Props {
  view: View;
  label: string;
  notes?: Map<string, Note>;
  drawing?: Drawing;
  /** The colour that a click would paint, which is shown under the pointer. */
  brush?: string;
  /** The pixels of the window's height that other things need. */
  spare?: number;
  onPress?: (cell: Cell, press: Press) => void;
  /** Returns whether the key was used. `clicked` is set if a pointer put the focus there. */
  onKey?: (cell: Cell, event: KeyboardEvent, clicked: boolean) => boolean;
  onLine?: (clue: Clue) => void;
}

const [LARGEST, MARGIN, CHIP] = [68, 22, 42];

/** The smallest tile, in pixels, that can be read, clicked or tapped. Below it a board scrolls. */
function smallest(live: boolean): number {
  if (!live) return 10;
  return matchMedia("(pointer: coarse)").matches ? 28 : 16;
}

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

/** The box of what a board's picture is about, if it has one. */
export function focusOf(board: Element): DOMRect | undefined {
  const wanted = [".settled", ".wrong", ".overlay .used", ".overlay .area"];
  const found = wanted.map((selector) => board.querySelector(selector)).find(Boolean);
  return found?.getBoundingClientRect();
}

export function Board({ view, label, notes, drawing, brush, spare = 250, ...on }: Props) {
  const [frame, room] = useWidth<HTMLDivElement>();
  const [tall, setTall] = useState(innerHeight);
  const [[lastRow, lastColumn], setCursor] = useState<Cell>([0, 0]);
  const { held, handlers } = usePresses(view, on.onPress);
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
    Math.max((tall - spare - depth(lines.column)) / height, on.onPress ? 30 : 22),
  );

  // A board wider than the window scrolls to what is being shown, or at first to its opening.
  const scrolled = useRef(false);
  const shown = JSON.stringify(drawing);
  useLayoutEffect(() => {
    const pane = frame.current;
    if (!pane || !room) return;
    const opening = scrolled.current ? null : pane.querySelector(".tile:not(.covered)");
    const target = focusOf(pane) ?? opening?.getBoundingClientRect();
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
      if (!event.repeat) on.onPress?.(cell, event.shiftKey ? "other" : "main");
    } else if (!on.onKey?.(cell, event, clicked.current)) return;
    event.preventDefault();
  }

  function chip(clue: Clue, index: number) {
    const place = (drawing?.clues ?? []).findIndex((other) => other.text === clue.text);
    const used = drawing?.only && !drawing.only.includes(place) ? -1 : place;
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
          "--tile": `${within(Math.floor(fitting), smallest(Boolean(on.onPress)), LARGEST)}px`,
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
            {...handlers}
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
                    sunk={isSunk(view, held, [row, column])}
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
