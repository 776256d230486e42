/** What the workshop tells a player: what to pick next, and why two pieces make no move. */
import type { BuildingView, Piece } from "../types";
import { alike, isPlanned } from "./parts";

const TO_USE: Record<string, string> = {
  couple: "Pick the half to break off.",
  mouth: "Pick its food, or a blueprint that its egg would build.",
  fork: "Pick a blueprint, to build it in a room for each prong.",
  open: "Pick a brick to drop into the funnel.",
  sealed: "Pick a blueprint, to build it in a room where the lock is open.",
  same: "Pick a brick to swap for the one on the other pan.",
  head: "Pick a blueprint for it to grow into.",
};

const TO_BUILD: Record<string, string> = {
  couple: "Pick either half, and both become blueprints.",
  mouth: "Pick its food, and a room opens with that as your guest.",
  fork: "Pick the prong that you can build.",
  open: "Pick its inside, and a room opens with a new brick.",
  sealed: "Pick the brick to hide in the lock.",
  same: "Pick a pan, and the balance is built.",
};

const UNUSABLE: Record<string, string> = {
  mouth: "Its food is not here yet, and no blueprint needs its egg.",
  same: "No other piece here carries a stack from its pans.",
};

/** `fits` says whether anything on the floor glows for the piece in hand. */
export function adviceFor(view: BuildingView, held: number, fits: boolean): string {
  const { role, shape } = view.pieces[held] as Piece;
  if (role === "brick") {
    return fits ? "Pick a glowing funnel or lock for it." : "No funnel or lock can take it yet.";
  }
  if (role !== "blueprint") {
    if (fits) return TO_USE[shape.kind] ?? "Pick a glowing mouth to feed it to.";
    return UNUSABLE[shape.kind] ?? "Nothing here needs this body yet.";
  }
  if (isPlanned(view, held)) return "This has a plan already. Build the blueprints that it left.";
  const hasParts = shape.kind !== "same" || alike(shape.parts[0], shape.parts[1]);
  if (hasParts && shape.kind in TO_BUILD) return TO_BUILD[shape.kind] ?? "";
  return fits
    ? "Pick a glowing body to build it with."
    : "This has no parts to plan. Make a body like it from the bodies that you have.";
}

const APART = "They are in different rooms, and nothing leaves its room.";
const FUNNEL = "A funnel takes a brick. Drop one in first, and use what comes out.";
const BALANCE = "A balance swaps only a stack that is on one of its pans. Pick the balance first.";

/** Whether a piece stands in the other's room, or in a room around it. */
function reaches(piece: Piece, other: Piece): boolean {
  return piece.rooms.every((room, depth) => other.rooms[depth] === room);
}

function aboutBlueprint(body: Piece, blueprint: Piece, planned: boolean): string {
  const { kind, parts } = body.shape;
  if (!reaches(body, blueprint)) return APART;
  if (planned) return "That blueprint has a plan already. Build the blueprints that it left.";
  switch (kind) {
    case "mouth":
      if (alike(parts[0], blueprint.shape)) return "That food is only a blueprint. Build it first.";
      return "The mouth’s egg does not hold what that blueprint shows.";
    case "couple":
      return "The couple differs from that blueprint. Break off a half, and use that.";
    case "open":
      return FUNNEL;
    case "same":
      return BALANCE;
    default:
      return "That body differs from the blueprint. Only one that is exactly like it builds it.";
  }
}

function aboutBodies(one: Piece, other: Piece): string {
  if (!reaches(one, other) && !reaches(other, one)) return APART;
  const kinds = [one.shape.kind, other.shape.kind];
  if (kinds[0] === "open") return FUNNEL;
  if (kinds[0] === "same") return BALANCE;
  if (kinds.includes("mouth")) return "A mouth eats only a body exactly like the one in its teeth.";
  if (kinds.includes("open")) return FUNNEL;
  if (kinds.includes("same")) return BALANCE;
  if (kinds.some((kind) => ["fork", "sealed", "head"].includes(kind))) {
    return "A fork, a lock or a bare head is put to a blueprint, and not to another body.";
  }
  return "Neither is a mouth, so neither can eat the other.";
}

/** Why the piece in hand cannot be put to the other. */
export function objection(view: BuildingView, held: number, picked: number): string | undefined {
  const [one, other] = [view.pieces[held], view.pieces[picked]];
  if (!one || !other || one === other) return undefined;
  if (one.role === "brick" || other.role === "brick") {
    const { role, shape } = one.role === "brick" ? other : one;
    return shape.kind === (role === "blueprint" ? "sealed" : "open")
      ? "A black brick exists only inside its own room."
      : "A brick goes only into a funnel that you have, or a lock that you are to build.";
  }
  if (one.role !== "blueprint" && other.role !== "blueprint") return aboutBodies(one, other);
  if (one.role !== "blueprint") return aboutBlueprint(one, other, isPlanned(view, picked));
  if (other.role !== "blueprint") return aboutBlueprint(other, one, isPlanned(view, held));
  return "Both are only blueprints. A blueprint is built from bodies.";
}
