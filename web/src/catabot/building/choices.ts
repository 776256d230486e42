/** What can be done with a piece, in words and pictures. */
import { numbersIn, verbOf } from "../play/board";
import type { BuildingView, Part } from "../types";
import { alike, isPlanned, partsOf, roomNumber, swapped } from "./parts";
import { spelled } from "./spelling";

export interface Choice {
  move: string;
  words: string;
  picture?: Part;
  /** The other piece of the move. */
  partner?: number;
  /** The spots on the floor that make the move. */
  spots?: string[];
  /** Where the other piece is, if another choice looks the same. */
  place?: string;
  /** Seldom wanted, so shown only on request. */
  rare?: boolean;
}

type Wording = Omit<Choice, "move">;

const HEAD: Part = { kind: "head", parts: [] };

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
  unseal: ["Open the lock, to build", "Build it by opening"],
};

function alone(view: BuildingView, move: string, shape: Part): Wording {
  const [verb = "", , ...rest] = move.match(/[^\s(),]+/g) ?? [];
  const half = shape.parts[rest[0] === "left" ? 0 : 1];
  const stack = () => spelled(view, rest, "stack").part;
  switch (verb) {
    case "build":
      if (shape.kind === "fork") return { words: "Plan this prong", picture: half };
      if (shape.kind === "sealed") return { words: "Hide in the lock", picture: stack() };
      return { words: BUILD[shape.kind] ?? "Build it" };
    case "break":
      return { words: "Break off", picture: half };
    case "drop":
      return { words: "Drop in", picture: stack() };
    case "grow":
      return { words: "Grow it from", picture: HEAD, rare: true };
    case "flip":
      return { words: "Flip it", picture: { kind: "mouth", parts: [shape, HEAD] } };
    case "part":
      return { words: "Open a room for each prong", rare: true };
    case "unseal":
      return { words: "Open the lock", rare: true };
    default:
      return { words: "Follow the hint" };
  }
}

/** Whether an egg may help to build a blueprint. Any other plan to feed its mouth is a detour. */
function leadsTo(view: BuildingView, egg: Part, blueprint: Part): boolean {
  // Where a blueprint can be flipped, that is the better way to ask for a bare head.
  const forAnything = view.classical ? ["fork", "sealed"] : ["fork", "sealed", "head"];
  return forAnything.includes(egg.kind) || partsOf(egg).some((part) => alike(part, blueprint));
}

/** A move that names a second piece as `@N`: a blueprint to grow into, or a room's new brick. */
function citing(view: BuildingView, move: string, held: number): Wording | undefined {
  const [, verb, ...numbers] = move.match(/^(grow|drop|build) (\d+) @(\d+)$/) ?? [];
  const [one = -1, two = -1] = numbers.map(Number);
  const towards = (words: string, partner: number) => ({
    words,
    partner,
    picture: view.pieces[partner]?.shape,
  });
  if (verb === "grow" && held === one) return towards("Grow it into", two);
  if (held !== two) return undefined;
  if (verb === "grow") return towards("Grow it from", one);
  if (view.pieces[held]?.role !== "brick") return undefined;
  return towards(verb === "drop" ? "Drop it into" : "Hide it in", one);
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
  const planned = backward && isPlanned(view, two);
  if (verb === "swap" || verb === "unswap") {
    const [old = HEAD, fresh = HEAD] = verb === "swap" ? first.parts : first.parts.toReversed();
    const copies = (move.match(/#\d+/g) ?? []).map((copy) => Number(copy.slice(1)));
    const words = backward ? "Swap, and plan instead" : "Swap, to make";
    const picture = swapped(second, old, fresh, copies);
    return { words, picture, rare: planned || one === two || !leads || copies.length !== 1 };
  }
  if (backward) {
    const detour = verb === "feed" && !leadsTo(view, first.parts[1] ?? HEAD, second);
    return { ...common, words: FOR[verb]?.[leads ? 0 : 1] ?? "", rare: planned || detour };
  }
  if (verb === "feed") return { ...common, words: leads ? "Feed it" : "Feed it to" };
  return { ...common, words: CLOSE[verb] ?? "Couple it with", picture: second, rare: true };
}

function choicesAmong(view: BuildingView, moves: string[], held: number) {
  return moves.flatMap((move): Choice | [] => {
    const [one, two, third] = numbersIn(move);
    const shape = view.pieces[held]?.shape;
    if (one === undefined || !shape) return [];
    const cited = citing(view, move, held);
    if (cited) return { move, ...cited };
    if (two === undefined) return one === held ? { move, ...alone(view, move, shape) } : [];
    if (third !== undefined) {
      const words = "Join its rooms, and carry out";
      return one === held ? { move, words, picture: view.pieces[third]?.shape, rare: true } : [];
    }
    const mutual = move.includes(" for ") || ["feed", "swap", "unswap"].includes(verbOf(move));
    if (one !== held && !(mutual && two === held)) return [];
    return { move, ...paired(view, move, [one, two], held) };
  });
}

/** The choices for a held piece, among these moves. */
export function choicesFor(view: BuildingView, moves: string[], held: number): Choice[] {
  const all = choicesAmong(view, moves, held);
  const faces = all.map(({ words, picture }) => JSON.stringify([words, picture]));
  return all.map((choice, index) => {
    const face = faces[index] ?? "";
    const door = view.pieces[choice.partner ?? -1]?.rooms.at(-1);
    const twin = door !== undefined && faces.indexOf(face) !== faces.lastIndexOf(face);
    return twin ? { ...choice, place: `room ${roomNumber(view, door)}` } : choice;
  });
}
