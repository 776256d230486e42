/** The moves of a play that were not forced, each with a board on which it is wrong. */

import { useState } from "preact/hooks";
import { player } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Await, Dialog, plural } from "../shared/widgets";
import { Board } from "./board";
import { type Picture, stepPicture, supposing } from "./pictures";
import type { Session } from "./session";
import { Chain, ClueList, type Place } from "./steps";

export function ReviewDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const [back, setBack] = useState(0);
  const review = useLoad(async () => {
    const { id } = await session.settled();
    return player.get("/api/sweeper/plays/{id}/guesses", { path: { id }, query: { back } });
  }, [back]);
  return (
    <Dialog title="Was it forced?" class="review" onClose={onClose}>
      <Await of={review}>
        {({ moves, unforced, guess }) =>
          guess ? (
            <>
              <Unforced key={guess.number} guess={guess} />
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

/** A move that the clues ruled out comes with their reasons, and a guess with a counter-board. */
function Unforced({ guess }: { guess: Schemas["Guess"] }) {
  const { view, steps, clues } = guess;
  const [chosen, setPlace] = useState<Place>({});
  const place = { ...chosen, step: chosen.step ?? steps.length - 1 };
  const step = steps[place.step];
  const picture: Picture = step
    ? stepPicture(view, step, place.line, steps.slice(0, place.step))
    : {
        notes: supposing(view, guess.colouring ?? [], guess.cell),
        drawing: { clues, unveiled: true },
      };
  return (
    <>
      <p class="reasoning">{guess.text}</p>
      <Board
        view={view}
        label={step ? "The board then" : "Counter-board"}
        {...picture}
        spare={400}
      />
      {step ? (
        <Chain steps={steps} classic={view.classic} place={place} onPlace={setPlace} />
      ) : (
        <>
          <p class="muted">
            The tinted tiles fit every clue that showed, yet make the move wrong.{" "}
            {guess.avoidable ? "No guess was needed there." : "No tile was forced there."}
          </p>
          <ClueList clues={clues} />
        </>
      )}
    </>
  );
}
