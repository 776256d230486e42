/**
 * A draft's plays: lines of moves, and a place on one of them.
 *
 * The page holds the moves, and the server says what they lead to. Each method changes the place at
 * once; one request at a time then catches up with it.
 */
import { owner } from "../shared/api";
import type { Schemas } from "../shared/schema";
import { recall, remember } from "../shared/storage";
import type { Computer, Outline, Program, Step, Table, View } from "./api";
import { keyOf } from "./drafts";
import {
  type Bookmark,
  deleteLine,
  type KeptLine,
  keepLine,
  type Line,
  newLine,
  readLines,
  unbundle,
} from "./plays";

interface Action {
  move?: string;
  reading?: string;
  random?: number;
  settle?: boolean;
}

/** Whose view is shown, or null for the designer's, and whom the computer plays. */
export interface Seating {
  viewer: string | null;
  computer: Computer;
}

type Rules = Omit<Program, "trace"> & { outline: Outline };

/** What the view is of. */
export type Position = Program & Pick<Line, "never" | "moves">;

const freshSeed = () => Math.floor(Math.random() * 1e9);

function startsWith(moves: string[], start: string[]): boolean {
  return start.every((move, index) => moves[index] === move);
}

export class History {
  /** The line that is shown. It is not stored until it has a move. */
  line: KeptLine;
  steps: Step[] = [];
  view?: View;
  table: Table | null = null;
  position?: Position;
  /** Why the line's next move cannot be made in the program as it now is. */
  stopped: string | null = null;
  /** The line's patterns that the program, as it now is, has no words for. */
  ignored: string[] = [];
  error?: Error;
  /** Whether chance and the computer make their moves unasked. */
  settles = true;
  words = { move_words: "", fact_words: "" };
  busy = false;
  readonly watchers = new Set<() => void>();

  private stored: KeptLine[];
  /** The lines that the browser would not keep. */
  private readonly refused = new Set<string>();
  private seed: number;
  private wanted: number;
  private seats: Seating;
  private rules?: Rules;
  private known = 0;
  private version = 0;
  private action?: Action;

  constructor(private readonly draft: string) {
    unbundle(draft);
    this.stored = readLines(draft);
    const mark = recall<Bookmark | null>(keyOf(draft, "bookmark"), null);
    const marked = this.stored.find(({ id }) => id === mark?.line);
    const isUnplayed = mark && !mark.at && !marked;
    const line = marked ?? (isUnplayed ? undefined : this.stored.at(-1));
    this.line = line ?? this.blank(mark?.trace ?? 1);
    this.wanted = marked && mark ? mark.at : this.line.moves.length;
    this.seed = mark?.seed ?? freshSeed();
    this.seats = recall(keyOf(draft, "seating"), { viewer: null, computer: {} });
  }

  get lines(): KeptLine[] {
    const isStored = this.stored.some(({ id }) => id === this.line.id);
    return isStored ? this.stored : [...this.stored, this.line];
  }

  get safe(): boolean {
    return this.refused.size === 0;
  }

  get trace(): number {
    return Math.min(this.line.trace ?? 1, this.rules?.outline.traces.length ?? Infinity);
  }

  /** The moves that have been made: fewer than wanted, if an edit has made one illegal. */
  get at(): number {
    return this.stopped ? (this.position?.moves.length ?? 0) : this.wanted;
  }

  /** Without the players that an edit has taken away. */
  get seating(): Seating {
    const { viewer, computer } = this.seats;
    const exists = (name: string | null) => this.rules?.outline.players.some((p) => p === name);
    return {
      viewer: exists(viewer) ? viewer : null,
      computer: Object.fromEntries(Object.entries(computer).filter(([name]) => exists(name))),
    };
  }

  changed(): void {
    for (const watcher of this.watchers) watcher();
  }

  /** Takes in what other tabs have played. */
  reread(): void {
    this.stored = readLines(this.draft);
    this.changed();
  }

  /** The same moves are tried on the new rules. */
  use(rules: Rules): void {
    this.rules = rules;
    this.known = 0;
    const isNew = !this.line.moves.length && this.line.name.startsWith("Play ");
    this.update(isNew ? { settle: this.settles } : undefined);
  }

  seat(part: Partial<Seating>): void {
    this.seats = { ...this.seats, ...part };
    remember(keyOf(this.draft, "seating"), this.seats);
    this.known = 0;
    const isAtEnd = this.at === this.line.moves.length;
    this.update(this.action ?? (part.computer && isAtEnd ? { settle: this.settles } : undefined));
  }

  /** Ignored while the last one is under way, since it was chosen from an old view. */
  act(action: Action): void {
    if (this.action) return;
    this.wanted = this.at;
    this.update({ settle: this.settles, ...action });
  }

  seek(at: number): void {
    this.wanted = Math.max(0, Math.min(at, this.line.moves.length));
    this.stopped = null;
    this.update();
  }

  private choices(): number[] {
    const { computer } = this.seating;
    const isPersons = (step: Step) => step.player && !Object.hasOwn(computer, step.seen?.by ?? "");
    return this.settles ? this.steps.flatMap((step, index) => (isPersons(step) ? index : [])) : [];
  }

  /** Back to a person's last choice, over what chance and the computer did after it. */
  undo(): void {
    this.seek(this.choices().findLast((index) => index < this.at) ?? this.at - 1);
  }

  redo(): void {
    const choices = this.choices();
    const next = choices.find((index) => index > this.at) ?? this.line.moves.length;
    this.seek(choices.length ? next : this.at + 1);
  }

  restart(trace = this.trace): void {
    this.seed = freshSeed();
    this.show(this.blank(trace), { settle: this.settles });
  }

  /** Goes to the latest line that starts from a `#trace`, or begins one. */
  startFrom(trace: number): void {
    // A line that does not say its trace, and does not replay, may well be of this one.
    if (this.line.trace === undefined && this.stopped) {
      this.show(this.keep({ ...this.line, trace }, this.line));
    } else {
      const latest = this.stored.findLast((line) => (line.trace ?? 1) === trace);
      if (latest) this.show(latest);
      else this.restart(trace);
    }
  }

  /** Adds a line, and shows its end. The others stay, to come back to. */
  load(line: Line): void {
    const whole = { trace: this.trace, ...line };
    const earlier = this.stored.find(
      ({ name, trace, moves }) =>
        name === line.name && trace === whole.trace && startsWith(line.moves, moves),
    );
    this.show(this.keep(whole, earlier));
  }

  show(line: KeptLine, action?: Action): void {
    this.line = line;
    this.wanted = line.moves.length;
    [this.steps, this.known, this.stopped] = [[], 0, null];
    this.update(action);
  }

  /** Deletes the line that is shown. Nothing else ever takes moves away. */
  remove(): void {
    deleteLine(this.draft, this.line);
    this.stored = readLines(this.draft);
    const other = this.stored.at(-1);
    if (other) this.show(other);
    else this.restart();
  }

  filter(words: Partial<History["words"]>): void {
    this.words = { ...this.words, ...words };
    this.update(this.action);
  }

  private numbered(word: string): string {
    const numbers = this.stored.map(({ name }) => name.match(/^(?:Play|Branch) (\d+)$/)?.[1] ?? 0);
    return `${word} ${Math.max(0, ...numbers.map(Number)) + 1}`;
  }

  private blank(trace: number): KeptLine {
    return newLine({ name: this.numbered("Play"), never: [], moves: [], trace });
  }

  /** Stores a line, in place of a `shorter` one that it goes on from. */
  private keep(line: Line, shorter?: KeptLine): KeptLine {
    const kept = newLine(line, shorter?.made);
    if (!line.moves.length) return kept;
    const isKept = keepLine(this.draft, kept);
    if (!isKept) this.refused.add(kept.id);
    // The shorter one stays if it is all that would outlive this page.
    if (shorter && (isKept || this.refused.has(shorter.id))) deleteLine(this.draft, shorter);
    if (shorter) this.refused.delete(shorter.id);
    const others = this.stored.filter(({ id }) => id !== shorter?.id);
    this.stored = [...others, kept].sort((a, b) => a.made - b.made);
    return kept;
  }

  async update(action?: Action): Promise<void> {
    this.action = action;
    this.version++;
    if (this.busy || !this.rules) return this.changed();
    this.busy = true;
    for (let asked = -1; asked !== this.version; ) {
      asked = this.version;
      const { source, name } = this.rules;
      const { never, moves } = this.line;
      const position = {
        source,
        name,
        trace: this.trace,
        never,
        moves: moves.slice(0, this.wanted),
      };
      const more = { seed: this.seed, known: this.known, ...this.seating, ...this.words };
      const pending = owner.post("/api/studio/play", {
        body: { ...position, ...more, ...this.action },
      });
      this.changed();
      try {
        const reply = await pending;
        if (asked === this.version) this.accept(position, reply);
      } catch (error) {
        this.error = error as Error;
      }
    }
    [this.busy, this.action] = [false, undefined];
    const { seed, line, wanted: at, trace } = this;
    remember(keyOf(this.draft, "bookmark"), { seed, line: line.id, at, trace } satisfies Bookmark);
    this.changed();
  }

  private accept(asked: Position, reply: Schemas["DesignerPlay"]): void {
    const { first, steps, stopped } = reply;
    const moves = [...asked.moves.slice(0, first), ...steps.map((step) => step.label)];
    const { name, never } = this.line;
    const longer = { name, never, moves, trace: asked.trace };
    let ahead: Step[] = [];
    if (startsWith(this.line.moves, moves)) ahead = this.steps.slice(moves.length);
    else if (startsWith(moves, this.line.moves)) this.line = this.keep(longer, this.line);
    else this.line = this.keep({ ...longer, name: this.numbered("Branch") });
    this.steps = [...this.steps.slice(0, first), ...steps, ...ahead];
    this.known = ahead.length ? Math.max(this.known, moves.length) : moves.length;
    if (!stopped) this.wanted = moves.length;
    this.position = { ...asked, moves };
    [this.view, this.table, this.ignored] = [reply.view, reply.table, reply.ignored];
    [this.stopped, this.error] = [stopped, undefined];
  }
}
