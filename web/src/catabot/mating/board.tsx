/** The room of the two mating games. */
import type { Block } from "../art/block";
import { blockSpot, catabotDrawing, catabotName } from "../art/catabot";
import { Picture } from "../art/drawing";
import { looseBrick, type Stack } from "../art/fuel";
import { isWhole, pieceOf, useSpot } from "../art/spot";
import type { Board, Setting } from "../play/board";
import { type Act, type Herd, TURN, traySpot } from "./herd";
import { lookUp, objection } from "./objections";
import { birth } from "./scenes";

const HOW: Record<Act, string> = {
  mate: "Pick this block, then the block that fits it.",
  factor: "Pick this block, then its fellow, to squeeze them into one.",
  swap: "Pick this pan of the balance, then the stack to swap.",
  drop: "Pick this brick, then the tank to drop it in.",
  pipe: "Pick one tank, then the other, to pipe them together.",
  cancel: "Pick one pan of this balance, then the other.",
  turn: "Pick this balance, then turn it round.",
};

const NEXT: Record<Act, string> = {
  mate: "a glowing block to mate with",
  factor: "a glowing block of its own to squeeze it with",
  swap: "a glowing stack, to make the swap",
  drop: "a glowing brick to drop in",
  pipe: "a glowing tank to pipe it to",
  cancel: "the other pan, and the balance vanishes",
  turn: "“Turn it round”",
};

/** One with both a plug and a socket for the very same block can never help. */
function useless(blocks: Block[]): boolean {
  const key = ({ kind, fuel }: Block) => JSON.stringify([kind, fuel]);
  const plugs = new Set(blocks.filter((block) => block.tip === "plug").map(key));
  return blocks.some((block) => block.tip === "socket" && plugs.has(key(block)));
}

function countOf(stacks: Stack[]): number {
  return stacks.reduce((sum, stack) => sum + 1 + ("on" in stack ? countOf(stack.on) : 0), 0);
}

/** How the newest catabot measures up to the level's aim. */
function verdictOn({ aim, catabots }: Herd): string {
  if (aim?.last === "known") return "The new catabot tells nothing that is not known already.";
  if (aim?.last !== "too large") return "";
  const size = (catabots.at(-1) ?? []).reduce((sum, { fuel }) => sum + 1 + countOf(fuel), 0);
  return `The new catabot has ${size} parts, and the aim is ${aim.size} at most.`;
}

function TurnButton() {
  return (
    <button type="button" {...useSpot(TURN, "Turn it round")}>
      Turn it round
    </button>
  );
}

export function matingBoard(herd: Herd, { hidden, hinted, formulas }: Setting): Board {
  // Turning helps only where a balance with plugs may come to mate one with sockets.
  const turns =
    (herd.hasBalance("plug") && herd.hasBalance("socket")) ||
    (hinted !== null && herd.gestureOf(hinted).act === "turn");
  const shown = (spot: string) => (spot === TURN ? turns : !hidden.includes(pieceOf(spot)));

  function gestures(spot: string) {
    if (!isWhole(spot)) return herd.from(spot).filter(({ to }) => shown(to));
    // A head stands for all its blocks, wherever that leaves no doubt.
    const all = (herd.catabots[pieceOf(spot)] ?? [])
      .flatMap((_, index) => herd.from(blockSpot(pieceOf(spot), index)))
      .filter(({ to }) => shown(to) && pieceOf(to) !== pieceOf(spot));
    return all.filter((one) =>
      all.every((other) => other.to !== one.to || other.from === one.from),
    );
  }

  const canPick = (spot: string) => lookUp(herd, spot).isPan || herd.from(spot).length > 0;

  function advice(held: string | null): string {
    if (held === null) {
      if (herd.tray.length) return "Pick a block, a tank or a brick.";
      const balances = herd.hasBalance("plug") || herd.hasBalance("socket");
      return `${verdictOn(herd)} Pick a block${balances ? ", or a pan of a balance" : ""}.`.trim();
    }
    if (held === TURN) return "Now pick the foot of a glowing balance.";
    const found = gestures(held);
    if (held.startsWith("tray"))
      return found.length ? "Now pick a tank." : "There is no tank for it.";
    const ways = [...new Set(found.map(({ act }) => NEXT[act]))];
    if (ways.length) return `Now pick ${ways.join(", or ")}.`;
    const { block, stack } = lookUp(herd, held);
    if (stack) return "Nothing in the room can be swapped with this yet.";
    if (block?.balance) return "Nothing mates with this balance yet. Try one of its pans.";
    return block ? "Nothing fits this block yet." : "Pick one of its blocks, or hide it.";
  }

  return {
    reach: (spot) => new Map(gestures(spot).map(({ to, move }) => [to, move])),
    pointing(move) {
      const { from, to, act } = herd.gestureOf(move);
      return { spots: [from, to], words: HOW[act] };
    },
    advice,
    objection: (held, other) => objection(herd, held, other),
    canHide: (piece) => piece in herd.catabots,
    isDrawn: (piece) => Boolean(herd.catabots[piece]),
    watched: [herd.catabots.length - 1],
    winner: herd.catabots.findIndex((blocks) => blocks?.length === 0),
    floor: (
      <div class="herd">
        {herd.catabots.map((blocks, piece) => {
          if (!blocks || hidden.includes(piece)) return null;
          const mood = useless(blocks) ? "sleepy" : undefined;
          const newest = herd.lastMove && piece === herd.catabots.length - 1;
          return (
            <div key={piece} class={newest ? "catabot newest" : "catabot"} data-piece={piece}>
              <Picture
                of={catabotDrawing(blocks, { piece, canPick, mood })}
                label={`Catabot ${piece + 1}${mood ? ", asleep" : ""}`}
              />
              {formulas && <span class="formula">{formulas[piece]}</span>}
            </div>
          );
        })}
      </div>
    ),
    tray: () =>
      (herd.tray.length > 0 || turns) && (
        <div class="tray bricks-tray">
          {herd.tray.map((studs, brick) => (
            <Picture key={brick} of={looseBrick(brick, studs, traySpot(brick))} label="Tray" />
          ))}
          {turns && <TurnButton />}
        </div>
      ),
    enact: (stage) => birth(stage, herd),
    news: `Catabot ${herd.catabots.length} is born: ${catabotName(herd.catabots.at(-1) ?? [])}.`,
  };
}
