/** The two mating games in one form: catabots as blocks to draw, and moves as pairs of spots. */
import type { Block } from "../art/block";
import { blockSpot, stackSpot } from "../art/catabot";
import type { Stack } from "../art/fuel";
import { numbersIn, verbOf } from "../play/board";
import type { FuelBlock, FuelView, PlainView, View } from "../types";

/** What a gesture does. To `cancel` or `turn` a balance is to mate it with one of the laws. */
export type Act = "mate" | "factor" | "swap" | "drop" | "pipe" | "cancel" | "turn";

export interface Gesture {
  act: Act;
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
  aim: FuelView["aim"];
  hasBalance(tip: Block["tip"]): boolean;
}

/** The spot that turns a balance round. */
export const TURN = "turn";

/**
 * The catabots for reflexivity and symmetry, which come just before the reserve. They are not
 * drawn: a player works on the balance itself.
 */
export function lawsOf(view: View): number[] {
  if (view.game !== "first-order") return [];
  const reserve = view.catabots.findIndex((catabot) => catabot.reserve);
  return reserve < 0 ? [] : [reserve - 2, reserve - 1];
}

/** A level's atoms by the rank of their looks, so that few kinds of block get the simplest. */
export function atomsOf(view: PlainView): number[] {
  return [...new Set(view.catabots.flat().map(Math.abs))].sort((a, b) => a - b);
}

export const traySpot = (brick: number) => `tray.${brick}`;

function plainHerd(view: PlainView): Herd {
  const kinds = new Map(atomsOf(view).map((atom, rank) => [atom, rank]));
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
        return { act: "mate" as const, from: spot, to: spotOf(other, -block), move };
      });
    },
    gestureOf(move) {
      const [one = 0, other = 0, atom = 0] = numbersIn(move);
      const plug = view.catabots[one]?.includes(atom) && view.catabots[other]?.includes(-atom);
      const block = plug ? atom : -atom;
      return { act: "mate", from: spotOf(one, block), to: spotOf(other, -block), move };
    },
    tray: [],
    lastMove: last ? `mate ${last.join(" ")}` : null,
    frames: [],
    aim: null,
    hasBalance: () => false,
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
        act: "drop" as const,
        from: traySpot(brick),
        to: spot,
        move: `drop ${piece} ${network} ${brick}`,
      })),
      ...tanks
        .filter((other) => other.network > network)
        .map((other) => ({
          act: "pipe" as const,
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
  const laws = lawsOf(view);
  const [reflexivity, symmetry] = laws;
  const catabots = view.catabots.map(({ blocks, reserve }, piece) =>
    reserve || laws.includes(piece) ? null : drawn(blocks),
  );

  function withLaw(move: string, law: number, piece: number, block: number): Gesture {
    if (law === symmetry) return { act: "turn", from: blockSpot(piece, block), to: TURN, move };
    const [from, to] = [stackSpot(piece, block, [0]), stackSpot(piece, block, [1])];
    return { act: "cancel", from, to, move };
  }

  function gestureOf(move: string): Gesture {
    const [one = 0, second = 0, third = 0, fourth = 0, block = 0, ...path] = numbersIn(move);
    const act = verbOf(move) as Act;
    if (act === "mate" && laws.includes(one)) return withLaw(move, one, second, fourth);
    if (act === "mate" && laws.includes(second)) return withLaw(move, second, one, third);
    const tank = (network: number) =>
      tanksOf(catabots[one] ?? [], one).find((each) => each.network === network)?.spot ?? `${one}`;
    const pairs: Record<string, () => [string, string]> = {
      mate: () => [blockSpot(one, third), blockSpot(second, fourth)],
      factor: () => [blockSpot(one, second), blockSpot(one, third)],
      swap: () => [stackSpot(one, third, [fourth]), stackSpot(second, block, path)],
      drop: () => [traySpot(third), tank(second)],
      pipe: () => [tank(second), tank(third)],
    };
    const [from, to] = pairs[act]?.() ?? ["", ""];
    return { act, from, to, move };
  }

  const starts = new Map<string, Gesture[]>();
  const add = (gesture: Gesture) =>
    starts.get(gesture.from)?.push(gesture) ?? starts.set(gesture.from, [gesture]);
  const manual = view.assisted ? [] : plumbing(catabots, view.tray.length);
  const listed = [...view.moves.map(gestureOf), ...manual];
  for (const gesture of listed) add(gesture);
  const pans = new Set(listed.filter(({ act }) => act === "swap").map(({ from }) => from));
  // Either end may be picked first, but a pan that is in hand always does the swapping.
  for (const gesture of listed) {
    const { act, from, to, move } = gesture;
    const [one, other, block, second] = numbersIn(move);
    // The parent picked first gives its blocks first, as a hinted move expects.
    if (act === "mate") add(gestureOf(`mate ${other} ${one} ${second} ${block}`));
    else if (act !== "swap" || !pans.has(to)) add({ ...gesture, from: to, to: from });
  }

  /** Where the view lists only some moves, any plug and socket may be tried. */
  function attempts(spot: string): Gesture[] {
    const [piece = -1, index = -1, deeper] = spot.split(".").map(Number);
    const block = catabots[piece]?.[index];
    if (!view.more_moves || !block) return [];
    if (deeper !== undefined) {
      const cancel = gestureOf(`mate ${piece} ${reflexivity} ${index} 0`);
      return block.balance && block.tip === "socket" && cancel.from === spot ? [cancel] : [];
    }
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
    aim: view.aim,
    hasBalance: (tip) =>
      catabots.some((blocks) => blocks?.some((block) => block.balance && block.tip === tip)),
  };
}

export function herdOf(view: PlainView | FuelView): Herd {
  return view.game === "first-order" ? fuelHerd(view) : plainHerd(view);
}
