import type { ComponentChildren } from "preact";

/** A task for which the player picks spots in the room, in place of making moves. */
export interface Errand {
  pick(spot: string): void;
  /** The spots that have been picked so far. */
  picked: string[];
  advice: string;
  /** What stands under the floor meanwhile. */
  panel: ComponentChildren;
  cancel(): void;
}
