/** Mouse and touch on a grid of tiles, with the habits of classic minesweeper. */
import { useRef, useState } from "preact/hooks";
import { useWindowEvent } from "../shared/hooks";
import { type Cell, keyOf, type View, within } from "./types";

/** `other` is a right click, a long press or Shift. `chord` is the middle button, or both. */
export type Press = "main" | "other" | "chord";

/** The tile under a mouse button that is down, and what letting go would be. */
export interface Held {
  cell: Cell;
  press: Press;
}

const LONG_PRESS = 380;
const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const LEFT_AND_RIGHT = 3;

export function cellOf(event: Event): Cell | undefined {
  const key = (event.target as Element).closest("[data-cell]")?.getAttribute("data-cell");
  return key?.split(" ").map(Number) as Cell | undefined;
}

/** By arithmetic, as a tile's rounded corners belong to no element of it. */
function cellUnder(event: MouseEvent, { width, height }: View): Cell {
  const box = (event.currentTarget as Element).getBoundingClientRect();
  const row = Math.floor(((event.clientY - box.top) / box.height) * height);
  const column = Math.floor(((event.clientX - box.left) / box.width) * width);
  return [within(row, 0, height - 1), within(column, 0, width - 1)];
}

/** The right button acts as it goes down. The others act on the tile where they are let go. */
export function usePresses(view: View, onPress?: (cell: Cell, press: Press) => void) {
  const [held, setHeld] = useState<Held>();
  const mouse = useRef<{ press?: Press; answered?: boolean }>({}).current;
  const finger = useRef({ inUse: false, timer: 0, answered: false }).current;
  const lift = () => clearTimeout(finger.timer);

  function letGo() {
    mouse.press = undefined;
    setHeld(undefined);
  }
  useWindowEvent("mouseup", letGo);
  useWindowEvent("blur", letGo);

  function follow(event: MouseEvent) {
    const { press } = mouse;
    if (!press) return;
    const cell = cellUnder(event, view);
    const same = (last?: Held) => last?.press === press && keyOf(last.cell) === keyOf(cell);
    setHeld((last) => (same(last) ? last : { cell, press }));
  }

  function longPress(cell: Cell | undefined) {
    lift();
    if (cell && !finger.answered) onPress?.(cell, "other");
    finger.answered = true;
  }

  // Mouse events, since a second button that goes down sends no pointer event of its own.
  const handlers = {
    onMouseDown(event: MouseEvent) {
      if (finger.inUse) return;
      const { button, buttons, ctrlKey, shiftKey } = event;
      if (button === MIDDLE) event.preventDefault(); // which would start to scroll
      if (button === MIDDLE || buttons === LEFT_AND_RIGHT) mouse.press = "chord";
      else if (button === RIGHT || ctrlKey) onPress?.(cellUnder(event, view), "other");
      else if (button === LEFT) mouse.press = shiftKey ? "other" : "main";
      follow(event);
    },
    onMouseMove: follow,
    onMouseLeave: () => setHeld(undefined),
    onMouseUp(event: MouseEvent) {
      if (finger.inUse) return;
      if (mouse.press) onPress?.(cellUnder(event, view), mouse.press);
      mouse.answered = true;
      setTimeout(() => {
        mouse.answered = false;
      });
    },
    onPointerDown(event: PointerEvent) {
      lift();
      finger.inUse = event.pointerType !== "mouse";
      finger.answered = false;
      const cell = cellUnder(event, view);
      if (finger.inUse) finger.timer = setTimeout(() => longPress(cell), LONG_PRESS);
    },
    onPointerUp: lift,
    onPointerCancel: lift,
    onPointerLeave: lift,
    /** A tap, or the click that a screen reader makes. */
    onClick(event: MouseEvent) {
      const cell = cellOf(event) ?? cellUnder(event, view);
      if (!mouse.answered && !finger.answered) onPress?.(cell, "main");
      finger.answered = false;
    },
    onContextMenu(event: MouseEvent) {
      event.preventDefault();
      if (finger.inUse) longPress(cellOf(event));
    },
  };
  return { held, handlers: onPress ? handlers : {} };
}

/** Whether a tile looks pushed in: the one that is held, or those that a chord would reach. */
export function isSunk(view: View, held: Held | undefined, [row, column]: Cell): boolean {
  if (!held) return false;
  const [heldRow, heldColumn] = held.cell;
  const chording = held.press === "chord" || view.tiles[heldRow]?.[heldColumn]?.label;
  const distance = Math.max(Math.abs(row - heldRow), Math.abs(column - heldColumn));
  const tile = view.tiles[row]?.[column];
  return distance <= (chording ? 1 : 0) && !tile?.colour && !tile?.not.includes("safe");
}
