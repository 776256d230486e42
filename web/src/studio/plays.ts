/**
 * A draft's lines of play, as the browser keeps them.
 *
 * Tabs share the storage and cannot lock it, so no key that holds moves is ever written twice. A
 * line that grows goes under a new key, and only then is the key of its shorter self removed.
 */
import { forget, keysFrom, recall, remember } from "../shared/storage";
import { freshId, keyOf } from "./drafts";

export interface Line {
  name: string;
  /** Patterns that this line breaks, beside the program's own invariants. */
  never: string[];
  moves: string[];
  /** The `#trace` that it starts from. The oldest stored lines do not say. */
  trace?: number;
}

export interface KeptLine extends Line {
  id: string;
  /** When it began, which orders the list. */
  made: number;
}

/** Where the designer last was. It holds no moves, so the last tab to write it may win. */
export interface Bookmark {
  seed: number;
  line: string;
  at: number;
  trace: number;
}

/** How all of a draft's lines were once kept under one key. */
interface Bundle {
  seed: number;
  lines: Line[];
  current: number;
  at: number;
}

const prefixOf = (draft: string) => `${keyOf(draft, "line")}.`;

export function readLines(draft: string): KeptLine[] {
  const prefix = prefixOf(draft);
  return keysFrom(prefix)
    .flatMap((key) => {
      const stored = recall<Omit<KeptLine, "id"> | null>(key, null);
      return stored ? [{ ...stored, id: key.slice(prefix.length) }] : [];
    })
    .sort((a, b) => a.made - b.made || a.moves.length - b.moves.length);
}

export const newLine = (line: Line, made = Date.now()): KeptLine => ({
  ...line,
  id: freshId(),
  made,
});

/** False if the browser refused it, and so it will not outlive this page. */
export function keepLine(draft: string, { id, ...stored }: KeptLine): boolean {
  return remember(prefixOf(draft) + id, stored);
}

export function deleteLine(draft: string, line: KeptLine): void {
  forget(prefixOf(draft) + line.id);
}

/** Gives each line of a bundle a key of its own. Two tabs that do so at once write the same. */
export function unbundle(draft: string): void {
  const bundle = recall<Bundle | null>(keyOf(draft, "play"), null);
  if (!bundle) return;
  const { seed, lines, current, at } = bundle;
  const idOf = (index: number) => `${seed}-${index}-${lines[index]?.moves.length}`;
  const kept = lines.map(
    (line, index) =>
      !line.moves.length || keepLine(draft, { ...line, id: idOf(index), made: index }),
  );
  const bookmark: Bookmark = { seed, line: idOf(current), at, trace: 1 };
  remember(keyOf(draft, "bookmark"), bookmark);
  if (kept.every(Boolean)) forget(keyOf(draft, "play"));
}
