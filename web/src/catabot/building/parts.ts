/** The shapes and stacks of a building view, as the art takes them. */
import type { Stack } from "../art/fuel";
import type { Shape } from "../art/shape";
import type { BuildingView, Part, Piece } from "../types";

export function alike(one: Part | undefined, other: Part | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

export function holds(part: Part, kind: string): boolean {
  return part.kind === kind || part.parts.some((inner) => holds(inner, kind));
}

export function isDoor(piece: Piece): boolean {
  return piece.role === "guest" || piece.role === "brick";
}

/** Rooms count from 1, in the order in which they were opened. */
export function roomNumber(view: BuildingView, door: number): number {
  return view.pieces.slice(0, door + 1).filter(isDoor).length;
}

/** The rooms that have a brand-new brick: those entered with one, and those of a broken seal. */
export function brickRooms(view: BuildingView): number[] {
  return view.pieces.flatMap(({ role, parents }, number) =>
    role === "brick" || (role === "guest" && parents.length) ? number : [],
  );
}

export function stackOf(view: BuildingView, part: Part): Stack {
  if (part.kind === "tank") return { tank: part.network ?? 0, marked: true };
  if (part.kind === "new") {
    const brick = view.bricks.length + brickRooms(view).indexOf(part.room ?? -1);
    return { brick, on: [], fresh: true };
  }
  return { brick: part.look ?? 0, on: part.parts.map((inner) => stackOf(view, inner)) };
}

export function shapeOf(view: BuildingView, part: Part): Shape {
  const convert = part.kind === "block" || part.kind === "same" ? stackOf : shapeOf;
  return { ...part, parts: part.parts.map((inner) => convert(view, inner)) } as Shape;
}

/** A stack as a move spells it, bottom brick first. What the words leave open is a tank. */
export function spelledStack(view: BuildingView, words: string[]): Part {
  const rest = [...words];
  function next(): Part {
    const word = rest.shift();
    if (word === undefined) return { kind: "tank", network: 0, parts: [] };
    if (word.startsWith("@")) return { kind: "new", room: Number(word.slice(1)), parts: [] };
    const look = Number(word.replace("brick", ""));
    return { kind: "brick", look, parts: Array.from({ length: view.bricks[look] ?? 0 }, next) };
  }
  return next();
}

/** A preview of a swap: these copies of a stack, or all if none is named, become another. */
export function swapped(shape: Part, old: Part, fresh: Part, copies: number[]): Part {
  let seen = 0;
  function visit(part: Part): Part {
    if (!alike(part, old)) return { ...part, parts: part.parts.map(visit) };
    return copies.includes(seen++) || !copies.length ? fresh : part;
  }
  return visit(shape);
}
