/** Using a trick: the player picks a piece for each one that it took when it was saved. */
import { useLayoutEffect, useState } from "preact/hooks";
import { pieceOf } from "../art/spot";
import { lawsOf } from "../mating/herd";
import type { Play, Trick, View } from "../types";
import type { Errand } from "./errand";
import { sound } from "./sound";
import { Example, piecesToPick } from "./tricks";

/** All the pieces that a trick takes: those picked, and the laws of balances, which are unseen. */
function withLaws(trick: Trick, picked: number[], view: View): number[] {
  const [then, now, rest] = [lawsOf(trick.before), lawsOf(view), [...picked]];
  return trick.pieces.map(
    (piece) => (then.includes(piece) ? now[then.indexOf(piece)] : rest.shift()) ?? 0,
  );
}

export function useCasting(play: Play, use: (trick: Trick, pieces: number[]) => void) {
  const [casting, setCasting] = useState<{ trick: Trick; picked: number[] }>();
  const cancel = () => setCasting(undefined);
  useLayoutEffect(cancel, [play]);

  function cast(trick: Trick, picked: number[] = []) {
    const ready = picked.length === piecesToPick(trick).length;
    setCasting(ready ? undefined : { trick, picked });
    if (ready) use(trick, withLaws(trick, picked, play.view));
  }

  if (!casting) return { cast };
  const { trick, picked } = casting;
  const place = `${picked.length + 1} of ${piecesToPick(trick).length}`;
  const errand: Errand = {
    pick(spot) {
      if (Number.isNaN(pieceOf(spot))) return;
      sound("pick");
      cast(trick, [...picked, pieceOf(spot)]);
    },
    picked: picked.map(String),
    advice: `${trick.name}: pick piece ${place}, to play the part of the glowing one.`,
    panel: (
      <div class="casting">
        <Example trick={trick} picked={picked.length} />
      </div>
    ),
    cancel,
  };
  return { cast, errand };
}
