/** What this browser keeps. Plays themselves are kept by the server. */
import { recall, remember } from "../shared/storage";
import type { Settings } from "./types";

interface Saved {
  settings: Settings;
  /** The free game in progress, and the seconds spent on it. */
  current: { play: number; seconds: number } | null;
  /** The names of the finished lessons. */
  learnt: string[];
  /** The analyser's text. */
  position: string;
}

const FIRST_VISIT: Saved = {
  settings: { width: 7, height: 7, colours: 2, mines: 14, rules: [], tier: "basic" },
  current: null,
  learnt: [],
  position: "2 A C\nx B 2\n",
};

export function saved<K extends keyof Saved>(key: K): Saved[K] {
  return recall(`sweeper.${key}`, FIRST_VISIT[key]);
}

export function save<K extends keyof Saved>(key: K, value: Saved[K]): void {
  remember(`sweeper.${key}`, value);
}
