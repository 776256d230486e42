/** Short ways to draw examples, for the rules and the menus. */
import type { Kind } from "../types";
import type { Block } from "./block";
import { catabotDrawing } from "./catabot";
import type { Drawing } from "./drawing";
import type { Stack } from "./fuel";
import { type Shape, shapeDrawing } from "./shape";

export const plug = (kind: number, ...fuel: Stack[]): Block => ({ kind, tip: "plug", fuel });
export const socket = (kind: number, ...fuel: Stack[]): Block => ({ kind, tip: "socket", fuel });
export const brick = (look: number, ...on: Stack[]): Stack => ({ brick: look, on });
export const tank = (network: number): Stack => ({ tank: network });
export const bot = (...blocks: Block[]): Drawing => catabotDrawing(blocks);
export const body = (look: number, ...parts: Stack[]): Shape => ({ kind: "block", look, parts });

export function joined(kind: "couple" | "fork" | "mouth", one: Shape, other: Shape): Shape {
  return { kind, parts: [one, other] };
}

export function mascot(kind: Kind): Drawing {
  if (kind === "propositional") return bot(plug(0), socket(1), plug(2));
  if (kind === "deduction") return shapeDrawing(joined("mouth", body(0), body(1)));
  return bot(socket(1, tank(0)), plug(3, brick(2, tank(0)), brick(1)));
}
