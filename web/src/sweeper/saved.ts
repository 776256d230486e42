/** What this browser keeps. Plays themselves are kept by the server. */
import { recall, remember } from "../shared/storage";
import type { Settings } from "./types";

interface Saved {
  settings: Settings;
  /** The free game that was last on the screen, and the seconds spent on it. */
  current: { play: number; seconds: number } | null;
  /** The seconds spent on each of the latest games. */
  clocks: [play: number, seconds: number][];
  /** The names of the finished lessons. */
  learnt: string[];
  /** The analyser's text. */
  position: string;
  /** The whole board from which that text was drawn, if it was. */
  layout: string | null;
  /** The text that a game's Analyse button last gave the analyser. */
  gamePosition: string;
  /** The address from which the latest proof was begun. */
  proof: { play: number; from: string } | null;
}

const MOST_CLOCKS = 200;

const FIRST_VISIT: Saved = {
  settings: { width: 7, height: 7, colours: 2, mines: 14, rules: [], tier: "basic" },
  current: null,
  clocks: [],
  learnt: [],
  position: "2 A C\nx B 2\n",
  layout: null,
  gamePosition: "",
  proof: null,
};

export function saved<K extends keyof Saved>(key: K): Saved[K] {
  return recall(`sweeper.${key}`, FIRST_VISIT[key]);
}

export function save<K extends keyof Saved>(key: K, value: Saved[K]): void {
  remember(`sweeper.${key}`, value);
}

export function secondsOf(play: number): number {
  const current = saved("current");
  return new Map(saved("clocks")).get(play) ?? (current?.play === play ? current.seconds : 0);
}

export function saveSeconds(play: number, seconds: number): void {
  const others = saved("clocks").filter(([id]) => id !== play);
  save("clocks", [...others.slice(-MOST_CLOCKS), [play, seconds]]);
}

/** Makes this the game that Play comes back to. The one before keeps its clock. */
export function setCurrent(play: number): void {
  const before = saved("current");
  if (before && secondsOf(before.play)) saveSeconds(before.play, secondsOf(before.play));
  save("current", { play, seconds: secondsOf(play) });
}
