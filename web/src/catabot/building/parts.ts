/** The shapes and stacks of a building view, as the art takes them. */
import { type SpotAt, type Stack, stackDrawing, stackName } from "../art/fuel";
import { type Shape, shapeDrawing, shapeName } from "../art/shape";
import type { BuildingView, Part, Piece } from "../types";

export function alike(one: Part | undefined, other: Part | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

export function holds(part: Part, kind: string): boolean {
  return part.kind === kind || part.parts.some((inner) => holds(inner, kind));
}

/** A shape and all that is in it, in reading order. */
export function partsOf(part: Part): Part[] {
  return [part, ...part.parts.flatMap(partsOf)];
}

export function hasBalances(view: BuildingView): boolean {
  return view.pieces.some((piece) => holds(piece.shape, "same"));
}

export function hasStacks(view: BuildingView): boolean {
  return view.blocks.some(Boolean) || hasBalances(view);
}

export function isDoor(piece: Piece): boolean {
  return piece.role === "guest" || piece.role === "brick";
}

export function isPlanned(view: BuildingView, number: number): boolean {
  return view.plans.some(([blueprint]) => blueprint === number);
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

function stackOf(view: BuildingView, part: Part): Stack {
  if (part.kind === "gap") return { next: part.next ?? false };
  if (part.kind === "tank") return { tank: part.network ?? 0, marked: true };
  if (part.kind === "new") {
    const brick = view.bricks.length + brickRooms(view).indexOf(part.room ?? -1);
    return { brick, on: [], fresh: true };
  }
  return { brick: part.look ?? 0, on: part.parts.map((inner) => stackOf(view, inner)) };
}

function shapeOf(view: BuildingView, part: Part): Shape {
  const convert = part.kind === "block" || part.kind === "same" ? stackOf : shapeOf;
  return { ...part, parts: part.parts.map((inner) => convert(view, inner)) } as Shape;
}

export function depict(view: BuildingView, part: Part, spotAt?: SpotAt) {
  if (["brick", "new", "tank"].includes(part.kind)) {
    const stack = stackOf(view, part);
    return { drawing: stackDrawing(stack), name: stackName(stack) };
  }
  const shape = shapeOf(view, part);
  return { drawing: shapeDrawing(shape, spotAt), name: shapeName(shape) };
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
