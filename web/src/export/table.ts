/** A play with people and the computer seated at it: who may look, undo, and saved progress. */
import { recall, remember } from "../shared/storage";
import { Computer, LEVELS, type Level } from "./computer";
import { type Description, type PageDetails, section } from "./description";
import { CHANCE } from "./machine";
import { type Step, seenStep } from "./moves";
import { IllegalMove, Play } from "./play";

export type Seat = "person" | Level;

const VERSION = 1;
/** Milliseconds of work, after which the page gets to respond. */
export const SLICE = 30;

interface Saved {
  version: number;
  seed: number;
  seats: Seat[];
  moves: string[];
}

export class Table {
  readonly about: Description;
  readonly details: PageDetails;
  readonly play: Play;
  /** Whether anything is for one player's eyes only. */
  readonly isPrivate: boolean;
  /** Whether the author wrote any narration or caption. */
  readonly hasWords: boolean;
  seats: Seat[];
  /** What the player should know about their saved progress. */
  notice = "";
  private computer: Computer;
  /** The person who last said that they are at the screen. */
  private atScreen: number | null = null;

  constructor(module: WebAssembly.Module) {
    const about = section<Description>(module, "playproof");
    const lines = about.rules.flatMap((rule) => [rule, ...rule.inner]).flatMap((t) => t.narration);
    this.about = about;
    this.details = section(module, "playproof-page");
    this.play = new Play(module, about);
    this.computer = new Computer(module, about);
    this.isPrivate = about.secrets.length > 0 || lines.some(({ to }) => to !== null);
    this.hasWords =
      lines.length > 0 || Object.values(about.appearance.moves).some((m) => m.caption);
    this.seats = about.players.map((_, player) => (player ? "normal" : "person"));
    this.resume();
  }

  private get key(): string {
    return `export.${this.details.key}`;
  }

  private resume() {
    const saved = recall<Saved | null>(this.key, null);
    try {
      if (saved && this.isReadable(saved)) {
        this.play.replay(saved.seed, saved.moves);
        this.seats = saved.seats;
        return;
      }
    } catch (error) {
      if (!(error instanceof IllegalMove)) throw error;
    }
    this.start(this.seats);
    if (saved) {
      remember(`${this.key}.unreadable`, saved);
      this.notice = "The saved game could not be read, so this is a new one.";
    }
  }

  private isReadable({ version, seed, seats, moves }: Saved): boolean {
    return (
      version === VERSION &&
      Number.isSafeInteger(seed) &&
      Array.isArray(seats) &&
      seats.length === this.seats.length &&
      seats.every((seat) => seat === "person" || Object.hasOwn(LEVELS, seat)) &&
      Array.isArray(moves) &&
      moves.every((move) => typeof move === "string")
    );
  }

  private save() {
    const { seed, history } = this.play;
    const saved: Saved = { version: VERSION, seed, seats: this.seats, moves: history };
    if (!remember(this.key, saved)) this.notice = "This browser will not keep your progress.";
  }

  start(seats: Seat[]) {
    this.seats = seats;
    this.atScreen = null;
    this.notice = "";
    this.play.replay(Math.floor(Math.random() * 2 ** 53), []);
    this.react();
  }

  get people(): number[] {
    const seated = this.about.has_choices ? [...this.seats.keys()] : [];
    return seated.filter((player) => this.seats[player] === "person");
  }

  get isPersonsTurn(): boolean {
    return this.people.includes(this.play.turn ?? CHANCE);
  }

  /** Whether chance or the computer moves next. */
  get isAutomatic(): boolean {
    return this.play.turn !== null && !this.isPersonsTurn;
  }

  /** The screen shows what all of these may see. Where only computers play, it shows everything. */
  get viewers(): number[] {
    const { turn } = this.play;
    if (!this.about.has_choices) return [...this.seats.keys()];
    if (!this.isPrivate) return this.isPersonsTurn ? [turn ?? 0] : this.people;
    return this.atScreen === null || turn === null ? this.people : [this.atScreen];
  }

  /** The person to whom the screen must be handed before the play goes on. */
  get awaited(): number | null {
    const isShared = this.isPrivate && this.people.length > 1;
    const { turn } = this.play;
    return isShared && this.isPersonsTurn && turn !== this.atScreen ? turn : null;
  }

  handOver() {
    this.atScreen = this.play.turn;
  }

  move(label: string) {
    this.notice = "";
    this.play.move(label);
    this.react();
  }

  /** What chance does about a person's move shows at once. Alone, they need not wait for any of it. */
  private react() {
    const isAlone = this.about.players.length === 1;
    if (this.people.length && this.play.turn === CHANCE) this.advance(SLICE, { skipping: isAlone });
    else this.save();
  }

  /** Let chance and the computer play for so long at most, or to a step that is worth a pause.
   * Gives whether there was such a step. */
  advance(milliseconds: number, { skipping = false } = {}): boolean {
    const { play } = this;
    const deadline = performance.now() + milliseconds;
    let isNews = false;
    while (this.isAutomatic && !isNews && performance.now() < deadline) {
      const player = play.turn ?? CHANCE;
      const seat = this.seats[player];
      const label = seat && seat !== "person" && this.computer.choose(play, player, seat);
      if (label) play.move(label);
      else play.moveByChance();
      const isComputerNext = this.isAutomatic && play.turn !== CHANCE;
      isNews = !skipping && (isComputerNext || this.isNews(play.steps.at(-1)));
    }
    this.save();
    return isNews;
  }

  private isNews(step?: Step): boolean {
    if (!step) return false;
    const { by, label, caption, narration } = seenStep(this.about, step, this.viewers);
    if (by || caption !== label || narration.length) return true;
    return !this.people.length && (!this.hasWords || this.about.appearance.tiles.length > 0);
  }

  /** How many steps lie before the last move of a person, or -1. */
  private get lastChoice(): number {
    const { people, play } = this;
    return play.steps.findLastIndex(({ owner }) => people.includes(owner));
  }

  get canUndo(): boolean {
    return this.lastChoice >= 0 || this.isStoppedAtChoice;
  }

  /** A move that passes a bound is not made, so there is only the stop itself to take back. */
  private get isStoppedAtChoice(): boolean {
    return this.people.includes(this.play.passed?.turn ?? CHANCE);
  }

  /** Take back a person's last move, and all that followed it. */
  undo() {
    if (!this.canUndo) return;
    const { seed, history } = this.play;
    this.play.replay(seed, this.isStoppedAtChoice ? history : history.slice(0, this.lastChoice));
    this.save();
  }
}
