/** The three games, under the names that players know them by. */
import type { Kind } from "./types";

export const WORLDS: Record<Kind, { path: string; name: string }> = {
  propositional: { path: "rescue", name: "Rescue" },
  "first-order": { path: "fuel", name: "Fuel Works" },
  deduction: { path: "workshop", name: "Workshop" },
};

export const KINDS = Object.keys(WORLDS) as Kind[];

export function kindAt(path: string | undefined): Kind | undefined {
  return KINDS.find((kind) => WORLDS[kind].path === path);
}

export function addressOf(kind: Kind, level?: number): string {
  return `#/${WORLDS[kind].path}${level ? `/${level}` : ""}`;
}
