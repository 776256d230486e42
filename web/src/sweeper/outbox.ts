/** The actions of a play that are on their way to the server. None is lost or made twice. */
import { ApiError, pause, player } from "../shared/api";
import { asSweeperPlay, type Play } from "./types";

const LARGEST_BATCH = 100;
const RETRY_SECONDS = [0.2, 0.5, 1, 2];
const LONGEST_RETRY = 4;

export const isMove = (action: string) => !["undo", "redo", "restart"].includes(action);

export class Outbox {
  /** Moves, `undo`, `redo` and `restart`, that `play` does not yet show. */
  waiting: string[] = [];
  /** Whether the server has failed to answer, and is being tried again. */
  stalled = false;
  error: Error | undefined;
  /** Resolves once nothing is waiting. */
  emptied = Promise.resolve();

  constructor(
    /** The play as the server last gave it. */
    public play: Play,
    private readonly onChange: () => void,
  ) {}

  add(action: string): void {
    this.waiting = [...this.waiting, action];
    this.error = undefined;
    if (this.waiting.length === 1) this.emptied = this.sendAll();
    this.onChange();
  }

  /** All that gathers during one request goes in the next, so the board trails by two at most. */
  private async sendAll(): Promise<void> {
    while (this.waiting.length) {
      const batch = this.waiting.slice(0, LARGEST_BATCH);
      try {
        this.play = await this.sendUntilAnswered(batch);
        this.waiting = this.waiting.slice(batch.length);
      } catch (failure) {
        this.refused(failure as Error);
      }
      this.stalled = false;
      this.onChange();
    }
  }

  /** A batch whose reply was lost is sent again as it was, and the server knows it for a retry. */
  private async sendUntilAnswered(actions: string[]): Promise<Play> {
    const request = { path: { id: this.play.id }, body: { version: this.play.version, actions } };
    for (let tries = 0; ; tries++) {
      try {
        return await player.post("/api/sweeper/plays/{id}/actions", request);
      } catch (failure) {
        if (failure instanceof ApiError && failure.status > 0 && failure.status < 500)
          throw failure;
        this.stalled = tries > 0;
        this.onChange();
        await pause(RETRY_SECONDS[tries] ?? LONGEST_RETRY);
      }
    }
  }

  private refused(failure: Error): void {
    const current = failure instanceof ApiError && failure.body?.play;
    if (current) {
      // Another window has moved. A move still means the same, but an undo would take back theirs.
      this.play = asSweeperPlay(current);
      this.waiting = this.waiting.filter(isMove);
    } else {
      this.error = failure;
      this.waiting = [];
    }
  }
}
