/**
 * A draft's plays: lines of moves, and a place on one of them.
 *
 * The page holds the moves, and the server says what they lead to. Each method changes the place at
 * once; one request at a time then catches up with it.
 */
import { owner } from "../shared/api";
import type { Schemas } from "../shared/schema";
import { recall, remember } from "../shared/storage";
import type { Program, Step, View } from "./api";

export interface Line {
  name: string;
  /** Patterns that this line breaks, beside the program's own invariants. */
  never: string[];
  moves: string[];
}

interface Kept {
  seed: number;
  /** How many lines there have been, to name the next. */
  made: number;
  lines: Line[];
  current: number;
  at: number;
}

interface Action {
  move?: string;
  reading?: string;
  random?: number;
  settle?: boolean;
}

type Reply = Schemas["DesignerPlay"];

/** What the view is of. */
export type Position = Program & Pick<Line, "never" | "moves">;

const MOST_LINES = 12;

export const freshSeed = () => Math.floor(Math.random() * 1e9);

function startsWith(moves: string[], start: string[]): boolean {
  return start.every((move, index) => moves[index] === move);
}

export class History {
  kept: Kept;
  steps: Step[] = [];
  view?: View;
  position?: Position;
  /** Why the line's next move cannot be made in the program as it now is. */
  stopped: string | null = null;
  error?: Error;
  /** Whether chance plays its own stages unasked. */
  settles = true;
  words = { move_words: "", fact_words: "" };
  busy = false;
  onChange = () => {};

  private program?: Program;
  private known = 0;
  private version = 0;
  private action?: Action;

  constructor(private readonly key: string) {
    const line = { name: "Play 1", never: [], moves: [] };
    this.kept = recall(key, { seed: freshSeed(), made: 1, lines: [line], current: 0, at: 0 });
  }

  get line(): Line {
    return this.kept.lines[this.kept.current] as Line;
  }

  /** The moves that have been made: fewer than wanted, if an edit has made one illegal. */
  get at(): number {
    return this.stopped ? (this.position?.moves.length ?? 0) : this.kept.at;
  }

  /** The same moves are tried on the new rules. */
  use(program: Program): void {
    this.program = program;
    this.known = 0;
    this.update(this.line.moves.length ? undefined : { settle: this.settles });
  }

  /** Ignored while the last one is under way, since it was chosen from an old view. */
  act(action: Action): void {
    if (this.action) return;
    this.kept.at = this.at;
    this.update({ settle: this.settles, ...action });
  }

  seek(at: number): void {
    this.kept.at = Math.max(0, Math.min(at, this.line.moves.length));
    this.stopped = null;
    this.update();
  }

  /** Back to the player's last choice, over what chance did after it. */
  undo(): void {
    const choice = this.steps.findLastIndex((step, index) => index < this.at && step.player);
    this.seek(this.settles && choice >= 0 ? choice : this.at - 1);
  }

  redo(): void {
    const skips = this.settles && this.steps.some((step) => step.player);
    const choice = this.steps.findIndex((step, index) => index > this.at && step.player);
    this.seek(!skips ? this.at + 1 : choice < 0 ? this.line.moves.length : choice);
  }

  restart(): void {
    this.kept.seed = freshSeed();
    const name = this.line.moves.length ? `Play ${++this.kept.made}` : this.line.name;
    this.load({ name, never: [], moves: [] });
  }

  /** Show a line at its end. The others stay, to come back to. */
  load(line: Line): void {
    this.add(line);
    this.choose(this.kept.current);
  }

  choose(index: number): void {
    this.kept.current = index;
    this.kept.at = this.line.moves.length;
    [this.steps, this.known, this.stopped] = [[], 0, null];
    const fresh = !this.line.moves.length && this.line.name.startsWith("Play ");
    this.update(fresh ? { settle: this.settles } : undefined);
  }

  filter(words: Partial<History["words"]>): void {
    this.words = { ...this.words, ...words };
    this.update(this.action);
  }

  private add(line: Line): void {
    const others = this.kept.lines.filter(
      ({ name, moves }) => moves.length && !(name === line.name && startsWith(line.moves, moves)),
    );
    this.kept.lines = [...others, line].slice(-MOST_LINES);
    this.kept.current = this.kept.lines.length - 1;
  }

  async update(action?: Action): Promise<void> {
    this.action = action;
    this.version++;
    if (this.busy || !this.program) return this.onChange();
    this.busy = true;
    for (let asked = -1; asked !== this.version; ) {
      asked = this.version;
      const { never, moves } = this.line;
      const position = { ...this.program, never, moves: moves.slice(0, this.kept.at) };
      const more = { seed: this.kept.seed, known: this.known, ...this.words, ...this.action };
      const pending = owner.post("/api/studio/play", { body: { ...position, ...more } });
      this.onChange();
      try {
        const reply = await pending;
        if (asked === this.version) this.accept(position, reply);
      } catch (error) {
        this.error = error as Error;
      }
    }
    [this.busy, this.action] = [false, undefined];
    remember(this.key, this.kept);
    this.onChange();
  }

  private accept(asked: Position, { first, steps, stopped, view }: Reply): void {
    const moves = [...asked.moves.slice(0, first), ...steps.map((step) => step.label)];
    const { line } = this;
    let ahead: Step[] = [];
    if (startsWith(line.moves, moves)) ahead = this.steps.slice(moves.length);
    else if (startsWith(moves, line.moves)) line.moves = moves;
    else this.add({ name: `Branch ${++this.kept.made}`, never: line.never, moves });
    this.steps = [...this.steps.slice(0, first), ...steps, ...ahead];
    this.known = ahead.length ? Math.max(this.known, moves.length) : moves.length;
    if (!stopped) this.kept.at = moves.length;
    this.position = { ...asked, moves };
    [this.view, this.stopped, this.error] = [view, stopped, undefined];
  }
}
