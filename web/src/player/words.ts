/** Labels, names and facts, which are written for the rules, as a player would read them. */
import { type Placed, QUIESCE } from "./view";

export function capital(text: string): string {
  const [first = "", ...rest] = text;
  return first.toUpperCase() + rest.join("");
}

/** The terms of a label or a fact. Strings lose their quotes, and `(s (s z))` becomes 2. */
export function terms(text: string): string[] {
  const open: string[][] = [[]];
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"|[()]|[^\s()]+/g)) {
    if (token === "(") {
      open.push([]);
    } else if (token === ")" && open.length > 1) {
      const inner = open.pop() ?? [];
      const successor = inner.join(" ").match(/^s (?:z|(\d+))$/);
      open.at(-1)?.push(successor ? String(Number(successor[1] ?? 0) + 1) : inner.join(" "));
    } else {
      open.at(-1)?.push(word(token));
    }
  }
  return open.flat();
}

function word(token: string): string {
  if (!token.startsWith('"')) return token.replaceAll("_", " ");
  try {
    return JSON.parse(token);
  } catch {
    return token; // any text at all may have been typed at a sensor
  }
}

export const spoken = (label: string) => capital(terms(label).join(" "));

/** The author's caption, or else the label in words. */
export function title({ label, caption }: { label: string; caption: string }): string {
  if (label === QUIESCE) return "Pass";
  return caption === label ? spoken(label) : caption;
}

function columnName(column: number): string {
  const letter = String.fromCharCode(97 + (column % 26));
  return column < 26 ? letter : columnName(Math.floor(column / 26) - 1) + letter;
}

/** As the terminal names it: `b2`, `column b` or `row 2`. */
export function cellName(column?: number | null, row?: number | null): string {
  if (column == null || column < 0) return row == null ? "" : `row ${row + 1}`;
  return row == null ? `column ${columnName(column)}` : `${columnName(column)}${row + 1}`;
}

export function route(move: Placed): string {
  const ends = [cellName(move.from_column, move.from_row), cellName(move.column, move.row)];
  return ends.filter(Boolean).join(" to ");
}

/** The end of a play in a few words, for the person who played `you`, if there is just one. */
export function verdict(payoffs: Record<string, number>, you?: string | null): string {
  const scores = Object.entries(payoffs);
  const best = Math.max(...scores.map(([, score]) => score));
  if (scores.length === 1) return best > 0 ? "Well played!" : "Game over";
  const winners = scores.filter(([, score]) => score === best).map(([name]) => name);
  if (winners.length === scores.length) return "A draw";
  if (winners.length > 1) return `${winners.map(spoken).join(" and ")} win`;
  return winners[0] === you ? "You win!" : `${spoken(winners[0] ?? "")} wins`;
}
