/** The programs kept in this browser. Each has its own key, and there is no list to overwrite. */
import { forget, keysFrom, recall, remember } from "../shared/storage";

export interface Draft {
  id: string;
  name: string;
  text: string;
  changed: number;
}

const PARTS = ["draft", "line", "bookmark", "seating", "play", "balance", "questions"] as const;

export const freshId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

/** A name can be empty while the designer types another. */
export const nameOf = (draft: Draft) => draft.name.trim() || "untitled.cep";

/** The key of something that belongs to one draft, and is deleted with it. */
export function keyOf(id: string, part: (typeof PARTS)[number]): string {
  return `studio.${part}.${id}`;
}

export function readDraft(id: string): Draft | null {
  const stored = recall<Omit<Draft, "id"> | null>(keyOf(id, "draft"), null);
  return stored && { ...stored, id };
}

/** The last changed comes first. */
export function allDrafts(): Draft[] {
  const prefix = keyOf("", "draft");
  return keysFrom(prefix)
    .flatMap((key) => readDraft(key.slice(prefix.length)) ?? [])
    .sort((a, b) => b.changed - a.changed);
}

/** False if the browser refused it, and so it will not outlive this page. */
export function keepDraft({ id, ...stored }: Draft): boolean {
  return remember(keyOf(id, "draft"), stored);
}

/** A draft of this text: one that already has it, or else a new one. No draft is overwritten. */
export function draftOf(name: string, text: string): Draft {
  const others = allDrafts();
  const same = others.find((draft) => draft.text === text);
  if (same) return same;
  const stem = name.replace(/\.cep$/i, "").slice(0, 80);
  let free = `${stem}.cep`;
  for (let n = 2; others.some((draft) => draft.name === free); n++) free = `${stem}-${n}.cep`;
  const draft = { id: freshId(), name: free, text, changed: Date.now() };
  keepDraft(draft);
  return draft;
}

export function deleteDraft(id: string): void {
  for (const part of PARTS) forget(keyOf(id, part));
  for (const key of keysFrom(`${keyOf(id, "line")}.`)) forget(key);
}

export function lastOpened(): Draft | undefined {
  return readDraft(recall("studio.open", "")) ?? allDrafts()[0];
}

export function noteOpened(id: string): void {
  remember("studio.open", id);
}

export const STARTER = `% A rule takes the facts left of -o, and gives those on its right.

coin : pred.
bun : pred.

stage market = {
  buy : coin * coin -o bun * "You buy a bun.".
  sell : bun -o coin * "You sell a bun, at a loss.".
}
#interactive market.

#trace _ market { coin, coin, coin, coin }.
`;
