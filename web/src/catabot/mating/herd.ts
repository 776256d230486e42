/** The two mating games in one form: catabots as blocks to draw, and moves as pairs of spots. */
import type { Block } from "../art/block";
import { blockSpot, stackSpot } from "../art/catabot";
import type { Stack } from "../art/fuel";
import { numbersIn, verbOf } from "../play/board";
import type { FuelBlock, FuelView, PlainView } from "../types";

export interface Gesture {
  from: string;
  to: string;
  move: string;
}

export interface Herd {
  /** Null for one that stays out of sight. */
  catabots: (Block[] | null)[];
  /** The gestures that start at a spot. */
  from(spot: string): Gesture[];
  gestureOf(move: string): Gesture;
  /** The studs of each brick that can be dropped. */
  tray: number[];
  lastMove: string | null;
  /** How the last move's parents changed on their way to fitting. */
  frames: { side: number; blocks: Block[] }[];
}

export const traySpot = (brick: number) => `tray.${brick}`;

function plainHerd(view: PlainView): Herd {
  // Looks go by rank, so that a level with few kinds of block gets the simplest.
  const atoms = [...new Set(view.catabots.flat().map(Math.abs))].sort((a, b) => a - b);
  const kinds = new Map(atoms.map((atom, rank) => [atom, rank]));
  const spotOf = (piece: number, block: number) =>
    blockSpot(piece, view.catabots[piece]?.indexOf(block) ?? -1);
  const last = view.parents.at(-1);
  return {
    catabots: view.catabots.map((blocks) =>
      blocks.map((block) => ({
        kind: kinds.get(Math.abs(block)) ?? 0,
        tip: block > 0 ? "plug" : "socket",
        fuel: [],
      })),
    ),
    from(spot) {
      const [piece = -1, index = -1] = spot.split(".").map(Number);
      const block = view.catabots[piece]?.[index];
      if (block === undefined) return [];
      return view.catabots.flatMap((blocks, other) => {
        if (other === piece || !blocks.includes(-block)) return [];
        const move = `mate ${piece} ${other} ${Math.abs(block)}`;
        return { from: spot, to: spotOf(other, -block), move };
      });
    },
    gestureOf(move) {
      const [one = 0, other = 0, atom = 0] = numbersIn(move);
      const plug = view.catabots[one]?.includes(atom) && view.catabots[other]?.includes(-atom);
      const block = plug ? atom : -atom;
      return { from: spotOf(one, block), to: spotOf(other, -block), move };
    },
    tray: [],
    lastMove: last ? `mate ${last.join(" ")}` : null,
    frames: [],
  };
}

/** Each tank of a catabot, with its spot. */
function tanksOf(blocks: Block[], piece: number): { spot: string; network: number }[] {
  const visit = (stacks: Stack[], block: number, path: number[]): ReturnType<typeof tanksOf> =>
    stacks.flatMap((stack, place) =>
      "tank" in stack
        ? { spot: stackSpot(piece, block, [...path, place]), network: stack.tank }
        : visit("on" in stack ? stack.on : [], block, [...path, place]),
    );
  return blocks.flatMap((block, index) => visit(block.fuel, index, []));
}

/** Dropping and piping, which a view does not list. */
function plumbing(catabots: Herd["catabots"], bricks: number): Gesture[] {
  return catabots.flatMap((blocks, piece) => {
    const tanks = tanksOf(blocks ?? [], piece);
    return tanks.flatMap(({ spot, network }) => [
      ...Array.from({ length: bricks }, (_, brick) => ({
        from: traySpot(brick),
        to: spot,
        move: `drop ${piece} ${network} ${brick}`,
      })),
      ...tanks
        .filter((other) => other.network > network)
        .map((other) => ({
          from: spot,
          to: other.spot,
          move: `pipe ${piece} ${network} ${other.network}`,
        })),
    ]);
  });
}

function fuelHerd(view: FuelView): Herd {
  const drawn = (blocks: FuelBlock[]): Block[] =>
    blocks.map(({ look, plug, fuel }) => ({
      kind: look,
      tip: plug ? "plug" : "socket",
      fuel,
      balance: view.looks[look]?.balance,
    }));
  const catabots = view.catabots.map(({ blocks, reserve }) => (reserve ? null : drawn(blocks)));

  function gestureOf(move: string): Gesture {
    const [one = 0, second = 0, third = 0, fourth = 0, block = 0, ...path] = numbersIn(move);
    const tank = (network: number) =>
      tanksOf(catabots[one] ?? [], one).find((each) => each.network === network)?.spot ?? `${one}`;
    const pairs: Record<string, () => [string, string]> = {
      mate: () => [blockSpot(one, third), blockSpot(second, fourth)],
      factor: () => [blockSpot(one, second), blockSpot(one, third)],
      swap: () => [stackSpot(one, third, [fourth]), stackSpot(second, block, path)],
      drop: () => [traySpot(third), tank(second)],
      pipe: () => [tank(second), tank(third)],
    };
    const [from, to] = pairs[verbOf(move)]?.() ?? ["", ""];
    return { from, to, move };
  }

  const starts = new Map<string, Gesture[]>();
  const add = (gesture: Gesture) =>
    starts.get(gesture.from)?.push(gesture) ?? starts.set(gesture.from, [gesture]);
  const manual = view.assisted ? [] : plumbing(catabots, view.tray.length);
  for (const gesture of [...view.moves.map(gestureOf), ...manual]) {
    add(gesture);
    const [one, other, block, second] = numbersIn(gesture.move);
    const verb = verbOf(gesture.move);
    // The parent picked first gives its blocks first, as a hinted move expects.
    if (verb === "mate") add(gestureOf(`mate ${other} ${one} ${second} ${block}`));
    else if (verb !== "swap") add({ ...gesture, from: gesture.to, to: gesture.from });
  }

  /** Where the view lists only some moves, any plug and socket may be tried. */
  function attempts(spot: string): Gesture[] {
    const [piece = -1, index = -1, deeper] = spot.split(".").map(Number);
    const block = catabots[piece]?.[index];
    if (!view.more_moves || !block || deeper !== undefined) return [];
    return catabots.flatMap((blocks, other) =>
      (blocks ?? []).flatMap(({ kind, tip }, place) =>
        kind === block.kind && tip !== block.tip
          ? gestureOf(`mate ${piece} ${other} ${index} ${place}`)
          : [],
      ),
    );
  }

  return {
    catabots,
    from: (spot) => [...attempts(spot), ...(starts.get(spot) ?? [])],
    gestureOf,
    tray: view.assisted ? [] : view.tray.map((brick) => brick.studs),
    lastMove: view.catabots.at(-1)?.move ?? null,
    frames: view.frames.map(({ side, blocks }) => ({ side, blocks: drawn(blocks) })),
  };
}

export function herdOf(view: PlainView | FuelView): Herd {
  return view.game === "first-order" ? fuelHerd(view) : plainHerd(view);
}
