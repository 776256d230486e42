/** The room of the two mating games. */
import type { Block } from "../art/block";
import { blockSpot, catabotDrawing, catabotName } from "../art/catabot";
import { Picture } from "../art/drawing";
import { looseBrick } from "../art/fuel";
import { pieceOf } from "../art/spot";
import { type Board, type Setting, verbOf } from "../play/board";
import { type Herd, traySpot } from "./herd";
import { birth } from "./scenes";

const HOW: Record<string, string> = {
  mate: "Pick this block, then the block that fits it.",
  factor: "Pick this block, then its fellow, to squeeze them into one.",
  swap: "Pick this stack on the balance, then the stack to swap.",
  drop: "Pick this brick, then the tank to drop it in.",
  pipe: "Pick one tank, then the other, to pipe them together.",
};

const NEXT: Record<string, string> = {
  mate: "a glowing block to mate with",
  factor: "a glowing block of its own to squeeze it with",
  swap: "a glowing stack to swap for the other pan",
  drop: "a glowing brick to drop in",
  pipe: "a glowing tank to pipe it to",
};

/** One with both a plug and a socket for the very same block can never help. */
function useless(blocks: Block[]): boolean {
  const key = ({ kind, fuel }: Block) => JSON.stringify([kind, fuel]);
  const plugs = new Set(blocks.filter((block) => block.tip === "plug").map(key));
  return blocks.some((block) => block.tip === "socket" && plugs.has(key(block)));
}

export function matingBoard(herd: Herd, { hidden }: Setting): Board {
  const shown = (spot: string) => !hidden.includes(pieceOf(spot));
  const blockAt = (spot: string) => {
    const [piece = -1, index = -1, deeper] = spot.split(".").map(Number);
    return deeper === undefined ? herd.catabots[piece]?.[index] : undefined;
  };

  function gestures(spot: string) {
    if (spot.includes(".")) return herd.from(spot).filter(({ to }) => shown(to));
    // A head stands for all its blocks, wherever that leaves no doubt.
    const all = (herd.catabots[pieceOf(spot)] ?? [])
      .flatMap((_, index) => herd.from(blockSpot(pieceOf(spot), index)))
      .filter(({ to }) => shown(to) && pieceOf(to) !== pieceOf(spot));
    return all.filter((one) =>
      all.every((other) => other.to !== one.to || other.from === one.from),
    );
  }

  const spots = herd.catabots.flatMap((blocks, piece) =>
    (blocks ?? []).flatMap((block, index) =>
      block.balance ? [0, 1].map((pan) => `${blockSpot(piece, index)}.${pan}`) : [],
    ),
  );
  const swappable = new Set(spots.flatMap((spot) => herd.from(spot).map(({ to }) => to)));
  const canPick = (spot: string) => swappable.has(spot) || herd.from(spot).length > 0;

  return {
    reach: (spot) => new Map(gestures(spot).map(({ to, move }) => [to, move])),
    pointing(move) {
      const { from, to } = herd.gestureOf(move);
      return { spots: [from, to], words: HOW[verbOf(move)] ?? "" };
    },
    advice(held) {
      if (held === null)
        return herd.tray.length ? "Pick a block, a tank or a brick." : "Pick a block.";
      const verbs = new Set(gestures(held).map(({ move }) => verbOf(move)));
      if (held.startsWith("tray"))
        return verbs.size ? "Now pick a tank." : "There is no tank for it.";
      const count = new Set(gestures(held).map(({ to }) => to)).size;
      const ways = [...verbs].map((verb) => NEXT[verb]).join(", or ");
      if (count) return `Now pick ${ways}.${count > 1 ? ` There are ${count}.` : ""}`;
      if (swappable.has(held)) return "To swap this, first pick a stack on a balance.";
      return blockAt(held) ? "Nothing fits this block yet." : "Pick one of its blocks, or hide it.";
    },
    objection(held, other) {
      const [one, two] = [blockAt(held), blockAt(other)];
      if (!one || !two || held === other || one.kind !== two.kind) return undefined;
      if (one.tip === two.tip) return `Those both have ${one.tip}s. A plug needs a socket.`;
      if (!one.fuel.length) return "A catabot cannot mate with itself.";
      return herd.tray.length
        ? "Their fuel differs. Bricks must match, and a tank must face a tank."
        : "Their fuel can never be made the same.";
    },
    canHide: (piece) => piece in herd.catabots,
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
            </div>
          );
        })}
      </div>
    ),
    tray: () =>
      herd.tray.length > 0 && (
        <div class="tray bricks-tray">
          {herd.tray.map((studs, brick) => (
            <Picture key={brick} of={looseBrick(brick, studs, traySpot(brick))} label="Tray" />
          ))}
        </div>
      ),
    enact: (stage) => birth(stage, herd),
    news: `Catabot ${herd.catabots.length} is born: ${catabotName(herd.catabots.at(-1) ?? [])}.`,
  };
}
