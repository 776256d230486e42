/** Picking spots up and putting them to others: by tapping, by dragging, or with keys. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isWhole, pieceOf } from "../art/spot";
import type { Board } from "./board";
import { centreOf, type Point } from "./places";
import { sound } from "./sound";

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const DRAG_SLACK = { mouse: 8, touch: 20 };

const AMBIGUOUS = "It fits there in more than one way. Pick the glowing part that you mean.";

/** Fuel that cannot be picked itself stands for its block. */
function spotOf(target: EventTarget | null): string | undefined {
  const found = (target as Element | null)?.closest?.<HTMLElement>("[data-spot], [data-for]");
  return found?.dataset.spot ?? found?.dataset.for;
}

/** Moves the focus to the nearest spot that way. With something in hand, it visits what fits. */
export function steer(key: string): boolean {
  const way = ARROWS[key];
  if (!way) return false;
  const among = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
  const spots = among(".spot.lit").length ? among(".spot.lit") : among(".spot");
  const current = document.activeElement?.closest<HTMLElement>(".spot");
  const from = current ? centreOf(current) : null;
  const cost = (spot: HTMLElement) => {
    if (!from) return 0;
    const to = centreOf(spot);
    const [x, y] = [to.x - from.x, to.y - from.y];
    const along = x * way.x + y * way.y;
    return along < 4 ? Number.POSITIVE_INFINITY : along + 3 * Math.abs(x * way.y + y * way.x);
  };
  const nearest = spots
    .filter((spot) => Number.isFinite(cost(spot)))
    .sort((a, b) => cost(a) - cost(b));
  const place = current ? spots.indexOf(current) : -1;
  (nearest[0] ?? spots.at((place + way.x + way.y) % spots.length))?.focus();
  return true;
}

/**
 * `version` is the play's: whatever is held is let go when that changes. With `collect`, nothing is
 * held, and each spot that is picked goes there.
 */
export function useHand(
  board: Board,
  version: number,
  frozen: boolean,
  move: (move: string) => void,
  collect?: (spot: string) => void,
) {
  const [grip, setGrip] = useState<{ spot: string; version: number; objection?: string }>();
  const [tether, setTether] = useState<[Point, Point]>();
  const drag = useRef<{ spot: string; start: Point; moved: boolean }>(null);
  const current = grip?.version === version ? grip : undefined;
  const held = current?.spot ?? null;
  const lit = held === null ? new Map<string, string>() : board.reach(held);
  const release = () => setGrip(undefined);
  useLayoutEffect(release, [Boolean(collect)]);

  function take(spot: string, objection?: string) {
    sound(objection ? "refuse" : "pick");
    setGrip({ spot, version, objection });
  }

  function put(found: string | undefined): boolean {
    if (found === undefined) return false;
    release();
    move(found);
    return true;
  }

  /** The moves that what is held can make with another piece. */
  function movesWith(piece: number): string[] {
    if (piece === pieceOf(held ?? "")) return [];
    return [...new Set([...lit].flatMap(([spot, made]) => (pieceOf(spot) === piece ? made : [])))];
  }

  /** Puts what is held to a whole piece. False if it fits nowhere there. */
  function putTo(piece: number): boolean {
    const moves = movesWith(piece);
    if (held === null || moves.length < 2) return put(moves[0]);
    take(held, AMBIGUOUS);
    return true;
  }

  function pick(spot: string) {
    if (collect) return collect(spot);
    if (frozen || put(lit.get(spot))) return;
    if (spot === held) return release();
    if (isWhole(spot) && putTo(pieceOf(spot))) return;
    take(spot, held === null ? undefined : board.objection(held, spot));
  }

  const handlers = {
    onClick(event: MouseEvent) {
      const spot = spotOf(event.target);
      // A drag ends with a click, which is no pick. A click made by a key has no count.
      if (drag.current?.moved && event.detail) return;
      if (spot !== undefined) pick(spot);
      else if ((event.target as Element).closest(".floor")) release();
    },
    onKeyDown(event: KeyboardEvent) {
      const spot = spotOf(event.target);
      if (spot === undefined || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) pick(spot);
    },
    onPointerDown(event: PointerEvent) {
      const spot = spotOf(event.target);
      const loose =
        spot !== undefined && !frozen && !collect && event.button === 0 && !lit.has(spot);
      const start = { x: event.clientX, y: event.clientY };
      drag.current = loose ? { spot, start, moved: false } : null;
    },
    onPointerMove(event: PointerEvent) {
      if (!drag.current || !event.buttons) return;
      const { spot, start, moved } = drag.current;
      const end = { x: event.clientX, y: event.clientY };
      const slack = DRAG_SLACK[event.pointerType === "touch" ? "touch" : "mouse"];
      if (!moved && Math.hypot(end.x - start.x, end.y - start.y) < slack) return;
      if (!moved) take(spot);
      drag.current.moved = true;
      setTether([start, end]);
    },
    onPointerUp(event: PointerEvent) {
      setTether(undefined);
      if (!drag.current?.moved || held === null) return;
      const under = document.elementFromPoint(event.clientX, event.clientY);
      const piece = under?.closest<HTMLElement>("[data-piece]")?.dataset.piece;
      const spot = spotOf(under) ?? piece;
      if (spot === undefined || spot === held) return;
      if (put(lit.get(spot)) || putTo(pieceOf(spot))) return;
      const objection = board.objection(held, spot);
      if (objection) take(held, objection);
    },
    onPointerCancel: () => setTether(undefined),
    onPointerLeave: () => setTether(undefined),
  };

  return { held, lit, objection: current?.objection, tether, release, handlers };
}
