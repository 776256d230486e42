/** Shapes and stacks as a move spells them: each part before its own parts, from left to right. */
import type { BuildingView, Part } from "../types";

export type Sort = "shape" | "stack";

/** The first place that the words leave open, and how many frames stand around it. */
export interface Gap {
  sort: Sort;
  frames: number;
}

/** A shape as it looks inside so many more frames. */
export function framed(part: Part, frames: number): Part {
  const network = part.network === undefined ? undefined : part.network + frames;
  return { ...part, network, parts: part.parts.map((inner) => framed(inner, frames)) };
}

export function spelled(view: BuildingView, words: string[], sort: Sort, around = 0) {
  const rest = [...words];
  let gap: Gap | undefined;

  function next(sort: Sort, frames: number): Part {
    const word = rest.shift();
    if (word === undefined) {
      const part = { kind: "gap", next: !gap, parts: [] };
      gap ??= { sort, frames };
      return part;
    }
    const [kind, number] = [word.replace(/\d+$/, ""), Number(word.replace(/^\D+/, ""))];
    const several = (length = 0, of: Sort = "stack") =>
      Array.from({ length }, () => next(of, frames));
    switch (kind) {
      case "@":
        if (sort === "stack") return { kind: "new", room: number, parts: [] };
        return framed(view.pieces[number]?.shape as Part, frames);
      case "tank":
        return { kind, network: number, parts: [] };
      case "brick":
        return { kind, look: number, parts: several(view.bricks[number]) };
      case "block":
        return { kind, look: number, parts: several(view.blocks[number]) };
      case "same":
        return { kind, parts: several(2) };
      case "open":
      case "sealed":
        return { kind, network: frames, parts: [next("shape", frames + 1)] };
      default:
        return { kind, parts: several(kind === "head" ? 0 : 2, "shape") };
    }
  }

  const part = next(sort, around);
  return { part, gap };
}

/** The words for a stack without tanks. */
export function wordsOf(stack: Part): string[] {
  const word = stack.kind === "new" ? `@${stack.room}` : `brick${stack.look}`;
  return [word, ...stack.parts.flatMap(wordsOf)];
}
