/** Small tunes, made on the spot. */
import { recall } from "../../shared/storage";

/** Pitches in semitones from concert A. */
const TUNES = {
  pick: [7],
  refuse: [-14, -17],
  move: [-2, 3, 10],
  win: [3, 7, 10, 15, 10, 15, 19],
};
const BEAT = 0.085;

let context: AudioContext | undefined;
let silence = 0;

export function sound(tune: keyof typeof TUNES): void {
  if (!recall("sound", true) || typeof AudioContext === "undefined") return;
  context ??= new AudioContext();
  // A running context uses the battery, even in silence.
  context.resume();
  clearTimeout(silence);
  silence = setTimeout(() => context?.suspend(), 1000);
  for (const [beat, pitch] of TUNES[tune].entries()) {
    const start = context.currentTime + beat * BEAT;
    const note = new OscillatorNode(context, {
      type: "triangle",
      frequency: 440 * 2 ** (pitch / 12),
    });
    const level = new GainNode(context, { gain: 0 });
    level.gain.setValueAtTime(0.07, start).exponentialRampToValueAtTime(0.001, start + 2 * BEAT);
    note.connect(level).connect(context.destination);
    note.start(start);
    note.stop(start + 2 * BEAT);
  }
}
