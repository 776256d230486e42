/** Arrow keys, double taps and the keyboard's focus. */
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

const KEYS = new Map([
  ["arrowup", "up"],
  ["arrowdown", "down"],
  ["arrowleft", "left"],
  ["arrowright", "right"],
  ["w", "up"],
  ["s", "down"],
  ["a", "left"],
  ["d", "right"],
]);

/** Whether a key is the game's, and not for a field, a dialog or the browser. */
export function isForGame(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  const others = "input, select, textarea, dialog, [contenteditable], [role=log], [role=tab]";
  return !(event.target instanceof Element && event.target.closest(others));
}

/** Hears the keys that are pressed inside `root`, or while nothing else has the focus. */
export function useArrows(
  root: RefObject<HTMLElement | null>,
  everywhere: boolean,
  steer?: (direction: string) => void,
) {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent) {
      const direction = KEYS.get(event.key.toLowerCase());
      const isInside = event.target instanceof Node && root.current?.contains(event.target);
      const isHeard = everywhere || isInside || event.target === document.body;
      if (!steer || !direction || !isHeard || !isForGame(event)) return;
      if (!root.current?.offsetParent) return; // it is in a hidden tab
      event.preventDefault();
      steer(direction);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

/** A handler for the capture phase. The second half of a double tap would land on whatever the
 * first brought up: another move, or the next player's secrets. */
export function useSingleTaps() {
  const first = useRef<MouseEvent | null>(null);
  return (event: MouseEvent) => {
    const earlier = first.current;
    // Safari on a phone does not count taps in `detail`.
    const isRetouch =
      earlier &&
      (event as PointerEvent).pointerType === "touch" &&
      event.timeStamp - earlier.timeStamp < DOUBLE_TAP.milliseconds &&
      Math.hypot(event.clientX - earlier.clientX, event.clientY - earlier.clientY) <
        DOUBLE_TAP.pixels;
    if (event.detail === 2 || isRetouch) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      first.current = event;
    }
  };
}

/** A move's button goes with the move. The focus then stays in the game, for the next Tab. */
export function useKeptFocus(root: RefObject<HTMLElement | null>) {
  const hadFocus = root.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (hadFocus && (focused === document.body || focused?.matches(":disabled"))) {
      root.current?.focus({ preventScroll: true });
    }
  });
}
