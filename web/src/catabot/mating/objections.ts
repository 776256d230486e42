/** Why two spots of a mating game make no move, in the game's words. */
import type { Block } from "../art/block";
import type { Stack } from "../art/fuel";
import { isWhole, pieceOf } from "../art/spot";
import { type Herd, TURN } from "./herd";

const stacksOn = (stack: Stack | undefined) => (stack && "on" in stack ? stack.on : []);

/** The block that a spot is part of, and the stack that it is, if it is one. */
export function lookUp(herd: Herd, spot: string) {
  const [piece = -1, index = -1, ...path] = spot.split(".").map(Number);
  const block = herd.catabots[piece]?.[index];
  let stack: Stack | undefined;
  for (const place of path) stack = (stack ? stacksOn(stack) : block?.fuel)?.[place];
  return { block, stack, isPan: Boolean(block?.balance) && path.length === 1 };
}

/** The pairs of stacks that face each other, but for bricks that are alike. */
function mismatches(ones: Stack[], others: Stack[]): [Stack, Stack][] {
  return ones.flatMap((one, place): [Stack, Stack][] => {
    const other = others[place] as Stack;
    const alike = "brick" in one && "brick" in other && one.brick === other.brick;
    return alike ? mismatches(one.on, other.on) : [[one, other]];
  });
}

function aboutFuel(herd: Herd, one: Block, other: Block): string {
  const pairs = mismatches(one.fuel, other.fuel);
  if (pairs.some((pair) => pair.every((stack) => "brick" in stack))) {
    const remedy = herd.hasBalance("plug") ? " A balance may swap one of them." : "";
    return `Two different bricks face each other.${remedy}`;
  }
  if (herd.tray.length && pairs.some((pair) => pair.some((stack) => "brick" in stack))) {
    return "A tank faces a brick. Drop that brick into the tank first.";
  }
  return "Tanks that are piped together must hold the same stack, and here they cannot.";
}

function aboutBlocks(herd: Herd, one: Block, other: Block, together: boolean): string {
  if (one.kind !== other.kind) {
    return "Those blocks are of different kinds. A plug fits only a socket that looks like it.";
  }
  if (one.tip !== other.tip) {
    return one.fuel.length ? aboutFuel(herd, one, other) : "A catabot cannot mate with itself.";
  }
  if (!together) return `Those both have ${one.tip}s. A plug needs a socket.`;
  return herd.tray.length
    ? "Fill or pipe their tanks until the blocks are alike. Then they melt into one."
    : aboutFuel(herd, one, other);
}

function aboutStacks(herd: Herd, held: string, other: string): string {
  const [one, two] = [lookUp(herd, held), lookUp(herd, other)];
  const together = pieceOf(held) === pieceOf(other);
  if (herd.tray.length) {
    if (!one.stack || !two.stack) {
      return "A tank takes a brick from the tray, or a pipe to another tank of its catabot.";
    }
    return together
      ? "Those tanks are piped together already."
      : "A pipe cannot leave its catabot. Pick two tanks of the same one.";
  }
  if (one.isPan && two.isPan && one.block === two.block) {
    return one.block?.tip === "plug"
      ? "Only a balance with sockets vanishes. This one swaps stacks on other blocks."
      : "Its pans differ. Swap a stack on it until they are the same.";
  }
  return [one, two].some(({ isPan, block }) => isPan && block?.tip === "plug")
    ? "That does not match the pan. Only a brick or stack like the one on the pan can be swapped."
    : "A swap needs a pan of a balance with plugs. To mate, pick the blocks under the stacks.";
}

/** Nothing is said where the second pick only refines or replaces the first. */
export function objection(herd: Herd, held: string, other: string): string | undefined {
  const spots = [held, other];
  if (spots.includes(TURN)) return "Only a balance can be turned round. Pick it by its foot.";
  const fromTray = spots.filter((spot) => spot.startsWith("tray")).length;
  if (fromTray) return fromTray > 1 ? undefined : "A brick from the tray goes only into a tank.";
  const together = pieceOf(held) === pieceOf(other);
  if (together && spots.some(isWhole)) return undefined;
  const [one, two] = [lookUp(herd, held), lookUp(herd, other)];
  if (one.stack || two.stack) {
    const refines = one.block === two.block && !(one.stack && two.stack);
    return refines ? undefined : aboutStacks(herd, held, other);
  }
  if (one.block && two.block) return aboutBlocks(herd, one.block, two.block, together);
  return "No plug and socket fit there. Pick a block, and those that fit it glow.";
}
