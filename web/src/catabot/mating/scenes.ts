/** Mating, dropping and the other moves, acted out. */
import { catabotDrawing } from "../art/catabot";
import { looseBrick } from "../art/fuel";
import { pieceOf } from "../art/spot";
import { numbersIn } from "../play/board";
import { centreOf, type Point, spotElement } from "../play/places";
import { feetOf, pieceElement, place, type Stage } from "../play/stage";
import type { Gesture, Herd } from "./herd";

const FRAMES_TIME = 1200;

function fadeOthers(stage: Stage, opacity: number): void {
  const others = document.querySelector(".herd") as Element;
  stage.animate(others, [{ opacity }], opacity < 1 ? 200 : 500, "ease-in");
}

/** The parents meet feet to feet, their fuel is made alike, and the two blocks dissolve. */
async function meet(stage: Stage, herd: Herd, { from, to }: Gesture): Promise<Point> {
  const middle = centreOf(document.querySelector(".floor") as Element);
  fadeOthers(stage, 0.12);
  const parents = [from, to].map((spot, side) => {
    const [piece = 0, block = 0] = spot.split(".").map(Number);
    const actor = stage.prop("actor", middle);
    const show = (blocks = herd.catabots[piece] ?? []) => {
      const drawing = catabotDrawing(blocks, { piece, mood: "happy" });
      stage.dress(actor, drawing, drawing.middles[block] ?? drawing.middles.at(-1));
    };
    show();
    const origin = spotElement(spot);
    const start = { translate: place(origin ? feetOf(origin) : middle), scale: "1 1" };
    const overlap = { ...middle, y: middle.y + (side ? -4 : 4) };
    const end = { translate: place(overlap), scale: side ? "1.2 -1.2" : "1.2 1.2" };
    return { actor, spot, show, arrived: stage.animate(actor, [start, end], 380) };
  });
  await parents[1]?.arrived;
  for (const { side, blocks } of herd.frames) {
    await stage.pause(Math.min(280, FRAMES_TIME / herd.frames.length));
    parents[side]?.show(blocks);
  }
  await stage.pause(160);
  stage.burst(middle, 90);
  for (const { actor, spot } of parents) {
    const block = actor.querySelector(`[data-part="${spot}"]`);
    if (block) stage.animate(block, [{ opacity: 1 }, { opacity: 0 }], 140);
  }
  await stage.pause(240);
  for (const { actor } of parents) stage.animate(actor, [{ opacity: 1 }, { opacity: 0 }], 200);
  return middle;
}

/** A brick falls into its tank, or something else happens at one spot, which fizzes. */
async function touch(stage: Stage, herd: Herd, gesture: Gesture): Promise<Point | null> {
  const { act, from, move } = gesture;
  const to = act === "turn" ? from : gesture.to;
  const [source, target, parent] = [spotElement(from), spotElement(to), pieceElement(pieceOf(to))];
  if (!source || !target || !parent) return null;
  if (act === "drop") {
    const brick = numbersIn(move)[2] ?? 0;
    const end = feetOf(target);
    const actor = stage.dress(stage.prop("actor", end), looseBrick(brick, herd.tray[brick] ?? 0));
    const fall = [
      { translate: place(feetOf(source)) },
      { translate: place({ ...end, y: end.y - 56 }), scale: 1, opacity: 1, offset: 0.6 },
      { translate: place(end), scale: 0.5, opacity: 0.2 },
    ];
    await stage.animate(actor, fall, 520);
    actor.remove();
  } else stage.burst(centreOf(source), 36);
  stage.burst(centreOf(target), 44);
  await stage.pause(160);
  return feetOf(parent);
}

export async function birth(stage: Stage, herd: Herd): Promise<void> {
  const number = herd.catabots.length - 1;
  const child = pieceElement(number);
  if (!child || !herd.lastMove) return;
  stage.animate(child, [{ opacity: 0 }, { opacity: 0 }], 1);
  const gesture = herd.gestureOf(herd.lastMove);
  const start = await (gesture.act === "mate" ? meet : touch)(stage, herd, gesture);
  fadeOthers(stage, 1);
  if (start) {
    const actor = stage.prop("actor", start);
    stage.dress(actor, catabotDrawing(herd.catabots[number] ?? []));
    const flight = [
      { scale: 0.3 },
      { scale: 1.25, translate: place(start), offset: 0.35 },
      { scale: 1, translate: place(feetOf(child)) },
    ];
    await stage.animate(actor, flight, 520);
    actor.remove();
  }
  stage.animate(child, [{ opacity: 1 }, { opacity: 1 }], 1);
}
