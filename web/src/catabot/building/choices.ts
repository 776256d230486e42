/** What can be done with a piece, in words and pictures. */
import { numbersIn, verbOf } from "../play/board";
import type { BuildingView, Part } from "../types";
import { alike, holds, roomNumber, swapped } from "./parts";
import { spelled } from "./spelling";

export interface Choice {
  move: string;
  words: string;
  picture?: Part;
  /** The other piece of the move. */
  partner?: number;
  /** Where that is, if another choice looks the same. */
  place?: string;
  /** Seldom wanted, so shown only on request. */
  rare?: boolean;
}

type Wording = Omit<Choice, "move">;

const HEAD: Part = { kind: "head", parts: [] };
const FLIP_LESSON = 12;

const BUILD: Record<string, string> = {
  couple: "Plan both halves",
  mouth: "Open a room, with its food as guest",
  open: "Open a room with a new brick",
  same: "The pans match: build it",
};

const CLOSE: Record<string, string> = {
  fold: "Fold the room into a mouth, with the egg",
  melt: "Melt the new brick in",
  carry: "Carry out",
  flip: "Flip the room, with",
};

/** For each backward move with a body: as said of that body, and as said of the blueprint. */
const FOR: Record<string, [string, string]> = {
  feed: ["Plan to feed it, for", "Plan to feed"],
  part: ["Open a room for each prong, to build", "Build it for each prong of"],
  unseal: ["Unseal it, to build", "Build it by unsealing"],
};

function alone(view: BuildingView, move: string, shape: Part, level: number | null): Wording {
  const [verb = "", , ...rest] = move.match(/[^\s(),]+/g) ?? [];
  const half = shape.parts[rest[0] === "left" ? 0 : 1];
  const stack = () => spelled(view, rest, "stack").part;
  switch (verb) {
    case "build":
      if (shape.kind === "fork") return { words: "Plan this prong", picture: half };
      if (shape.kind === "sealed") return { words: "Seal in", picture: stack() };
      return { words: BUILD[shape.kind] ?? "Build it" };
    case "break":
      return { words: "Break off", picture: half };
    case "drop":
      return { words: "Drop in", picture: stack() };
    case "grow": {
      const rare = !view.pieces.some((piece) => holds(piece.shape, "head"));
      return { words: "Grow it from", picture: HEAD, rare };
    }
    case "flip": {
      const picture = { kind: "mouth", parts: [shape, HEAD] };
      return {
        words: "Flip it, with the guest",
        picture,
        rare: (level ?? FLIP_LESSON) < FLIP_LESSON,
      };
    }
    case "part":
      return { words: "Open a room for each prong", rare: true };
    case "unseal":
      return { words: "Unseal it", rare: true };
    default:
      return { words: "Follow the hint" };
  }
}

function paired(
  view: BuildingView,
  move: string,
  [one, two]: [number, number],
  held: number,
): Wording {
  const verb = verbOf(move);
  const [first, second] = [view.pieces[one]?.shape ?? HEAD, view.pieces[two]?.shape ?? HEAD];
  const leads = held === one;
  const common = { partner: leads ? two : one, picture: leads ? second : first };
  const backward = move.includes(" for ");
  const planned = backward && view.plans.some(([blueprint]) => blueprint === two);
  if (verb === "swap" || verb === "unswap") {
    const [old = HEAD, fresh = HEAD] = verb === "swap" ? first.parts : first.parts.toReversed();
    const copies = (move.match(/#\d+/g) ?? []).map((copy) => Number(copy.slice(1)));
    const words = backward ? "Swap, and plan instead" : "Swap, to make";
    const picture = swapped(second, old, fresh, copies);
    return { ...common, words, picture, rare: planned || one === two || !(leads || backward) };
  }
  if (backward) {
    // Where a mouth can be fed at once, or its egg is not the blueprint, a plan is a detour.
    const fed = view.moves.some((other) => new RegExp(`^feed ${one} \\d`).test(other));
    const detour = verb === "feed" && (leads ? fed : !alike(first.parts[1], second));
    return { ...common, words: FOR[verb]?.[leads ? 0 : 1] ?? "", rare: planned || detour };
  }
  if (verb === "feed") return { ...common, words: leads ? "Feed it" : "Feed it to" };
  return { ...common, words: CLOSE[verb] ?? "Couple it with", picture: second, rare: true };
}

function choicesAmong(view: BuildingView, moves: string[], held: number, level: number | null) {
  return moves.flatMap((move): Choice | [] => {
    const [one, two, third] = numbersIn(move);
    const shape = view.pieces[held]?.shape;
    if (one === undefined || !shape) return [];
    if (two === undefined) return one === held ? { move, ...alone(view, move, shape, level) } : [];
    if (third !== undefined) {
      const words = "Join its rooms, and carry out";
      return one === held ? { move, words, picture: view.pieces[third]?.shape, rare: true } : [];
    }
    const mutual = move.includes(" for ") || ["feed", "swap", "unswap"].includes(verbOf(move));
    if (one !== held && !(mutual && two === held)) return [];
    return { move, ...paired(view, move, [one, two], held) };
  });
}

/** The choices for a held piece, among these moves. `level` is its number in the campaign. */
export function choicesFor(
  view: BuildingView,
  moves: string[],
  held: number,
  level: number | null,
): Choice[] {
  const all = choicesAmong(view, moves, held, level);
  const faces = all.map(({ words, picture }) => JSON.stringify([words, picture]));
  return all.map((choice, index) => {
    const face = faces[index] ?? "";
    const door = view.pieces[choice.partner ?? -1]?.rooms.at(-1);
    const twin = door !== undefined && faces.indexOf(face) !== faces.lastIndexOf(face);
    return twin ? { ...choice, place: `room ${roomNumber(view, door)}` } : choice;
  });
}
