/** The moves of a play that were not forced, each with a board on which it is wrong. */

import { useState } from "preact/hooks";
import { player } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Await, Dialog, plural } from "../shared/widgets";
import { Board, supposing } from "./board";
import type { Play } from "./types";

export function ReviewDialog({ play, onClose }: { play: Play; onClose: () => void }) {
  const [back, setBack] = useState(0);
  const review = useLoad(
    () => player.get("/api/sweeper/plays/{id}/guesses", { path: { id: play.id }, query: { back } }),
    [back],
  );
  return (
    <Dialog title="Was it forced?" class="review" onClose={onClose}>
      <Await of={review}>
        {({ moves, unforced, guess }) =>
          guess ? (
            <>
              <p class="reasoning">{guess.text}</p>
              <Board
                view={guess.view}
                label="Counter-board"
                notes={supposing(guess.view, guess.colouring ?? [], guess.cell)}
                spare={360}
              />
              <p class="muted">
                The tinted tiles fit every clue that showed, yet make the move wrong.{" "}
                {guess.avoidable ? "No guess was needed there." : "No tile was forced there."}
              </p>
              <div class="row spread">
                <button
                  type="button"
                  disabled={back + 1 >= unforced}
                  onClick={() => setBack(back + 1)}
                >
                  <Icon name="back" /> Earlier
                </button>
                <span>
                  {unforced - back} of {unforced}
                </span>
                <button type="button" disabled={back === 0} onClick={() => setBack(back - 1)}>
                  Later <Icon name="next" />
                </button>
              </div>
            </>
          ) : (
            <p>No guess in {plural(moves, "move")}: the clues forced all that you did.</p>
          )
        }
      </Await>
    </Dialog>
  );
}
