/** Where on the pieces a move of the workshop is made. */
import { numbersIn, verbOf } from "../play/board";
import type { BuildingView, Part } from "../types";
import { alike, isPlanned } from "./parts";
import { wordsOf } from "./spelling";

/** The spots of a shape's parts that pass a test, in reading order. */
function spotsWhere(part: Part, spot: string, passes: (part: Part) => boolean): string[] {
  const inner = part.parts.flatMap((each, place) => spotsWhere(each, `${spot}.${place}`, passes));
  return passes(part) ? [spot, ...inner] : inner;
}

/** Every copy in sight of the stack that ends a move. A room's new brick itself comes first. */
function copiesInSight(view: BuildingView, move: string, shown: Set<number>): string[] {
  const wanted = move.match(/(brick|@)\d+/g)?.join(" ");
  const isWanted = (part: Part) =>
    ["brick", "new"].includes(part.kind) && wordsOf(part).join(" ") === wanted;
  return [...view.pieces.entries()]
    .filter(([number]) => shown.has(number) && !isPlanned(view, number))
    .flatMap(([number, { shape }]) => spotsWhere(shape, `${number}`, isWanted));
}

/** The parts of pieces that complete a move, once its first piece is in hand. */
export function partsFor(view: BuildingView, move: string, shown: Set<number>): string[] {
  const [first = -1, second = -1] = numbersIn(move);
  const [verb, shape] = [verbOf(move), view.pieces[first]?.shape];
  if (!shape) return [];
  if (verb === "drop" || (verb === "build" && shape.kind === "sealed")) {
    return copiesInSight(view, move, shown);
  }
  if (verb === "break" || verb === "build") {
    if (move.endsWith("left")) return [`${first}.0`];
    if (move.endsWith("right")) return [`${first}.1`];
    return shape.kind === "mouth" ? [`${first}.0`] : shape.parts.map((_, at) => `${first}.${at}`);
  }
  const [copy, target] = [move.match(/^(?:un)?swap [^#]*#(\d+)$/)?.[1], view.pieces[second]];
  if (copy === undefined || !target) return [];
  const old = shape.parts[verb === "swap" ? 0 : 1];
  const copies = spotsWhere(target.shape, `${second}`, (part) => alike(part, old));
  return copies.slice(Number(copy), Number(copy) + 1);
}
