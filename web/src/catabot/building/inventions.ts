/** The moves that a view does not list, since they bring in a shape or stack of the player's. */
import type { BuildingView, Part, Piece } from "../types";
import type { Invention } from "./bench";
import type { Choice } from "./choices";
import { alike, hasBalances, hasStacks, holds, partsOf, swapped } from "./parts";
import { framed, type Sort, wordsOf } from "./spelling";

const TANK: Part = { kind: "tank", network: 0, parts: [] };

const isBody = ({ role }: Piece) => role === "body" || role === "guest";

/** Those that go by way of the bench. */
export function inventionsFor(view: BuildingView, held: number): Invention[] {
  const piece = view.pieces[held] as Piece;
  const [body, { kind }] = [isBody(piece), piece.shape];
  const offer = (fits: boolean, words: string, sort: Sort, start: string, end = "") =>
    fits ? [{ words, sort, move: (made: string) => `${start} ${made} ${end}`.trim() }] : [];
  const tall = view.bricks.some(Boolean);
  const toSeal = piece.role === "blueprint" && kind === "sealed";
  const rare = [
    ...offer(body && kind === "head", "Grow it into a shape", "shape", `grow ${held}`),
    ...offer(body, "Fork it, above a shape", "shape", `fit ${held} left`),
    ...offer(body, "Fork it, below a shape", "shape", `fit ${held} right`),
    ...offer(true, "Invite any guest", "shape", "assume", `in ${held}`),
    ...offer(true, "Add a blueprint", "shape", "wish", `in ${held}`),
    ...offer(hasBalances(view), "Balance a stack with itself", "stack", "same"),
  ];
  return [
    ...offer(tall && body && kind === "open", "Another stack", "stack", `drop ${held}`),
    ...offer(tall && toSeal, "Another stack", "stack", `build ${held}`),
    ...rare.map((each) => ({ ...each, rare: true })),
  ];
}

/** Sealing each stack of a body: all its copies, or one. */
function sealings(shape: Part, held: number): Choice[] {
  const stacks = partsOf(shape).filter(
    (part) => ["brick", "new"].includes(part.kind) && !holds(part, "tank"),
  );
  return stacks.flatMap((stack, index) => {
    const equal = stacks.filter((other) => alike(other, stack));
    if (stacks.indexOf(equal[0] as Part) !== index) return [];
    const ways = [[], ...(equal.length > 1 ? equal.map((_, copy) => [copy]) : [])];
    return ways.map((copies) => {
      const inside = swapped(framed(shape, 1), stack, TANK, copies);
      return {
        move: [`seal ${held}`, ...wordsOf(stack), ...copies.map((copy) => `#${copy}`)].join(" "),
        words: "Lock it, to make",
        picture: { kind: "sealed", network: 0, parts: [inside] },
      };
    });
  });
}

/** Those that are few enough to be offered one by one. */
export function unlistedChoices(view: BuildingView, held: number): Choice[] {
  const piece = view.pieces[held];
  if (!piece || !hasStacks(view)) return [];
  const entering = { move: `enter in ${held}`, words: "Open a room beside it, with a new brick" };
  const all = [...(isBody(piece) ? sealings(piece.shape, held) : []), entering];
  return all.map((choice) => ({ ...choice, rare: true }));
}
