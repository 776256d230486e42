/** A play, kept in step with the server. */
import { useRef, useState } from "preact/hooks";
import { ApiError, player } from "../../shared/api";
import type { Play } from "../types";

export type Verb = "moves" | "use" | "undo" | "redo" | "reset" | "hide" | "show";

const RETRY_DELAYS = [300, 1000, 3000];

/** The version in the body makes a second try safe, even if the first did arrive. */
async function persist(path: string, body: object): Promise<Play> {
  for (const delay of RETRY_DELAYS) {
    try {
      return await player.post<Play>(path, body);
    } catch (error) {
      if (!(error instanceof ApiError && [0, 429, 502, 503].includes(error.status))) throw error;
      await new Promise((resume) => setTimeout(resume, delay));
    }
  }
  return player.post<Play>(path, body);
}

export const isMove = (verb?: Verb) => verb === "moves" || verb === "use";

/** Why a trick does not fit is told in the words of moves, which are not a player's. */
function inPlayersWords(failure: ApiError, verb: Verb): Error {
  const misfit = verb === "use" && failure.status === 422;
  return misfit ? new Error("That trick does not fit those pieces, in that order.") : failure;
}

function possible(play: Play, verb: Verb): boolean {
  if (verb === "undo" || verb === "reset") return play.can_undo;
  return verb === "redo" ? play.can_redo : !(isMove(verb) && play.view.won);
}

export function useSession(first: Play) {
  const [state, setState] = useState<{ play: Play; after?: Verb }>({ play: first });
  const [error, setError] = useState<Error>();
  const latest = useRef(first);
  const queue = useRef(Promise.resolve());

  function adopt(play: Play, after?: Verb) {
    latest.current = play;
    setState({ play, after });
  }

  /** Actions wait their turn, so that quick hands lose none. */
  function act(verb: Verb, body: object = {}) {
    queue.current = queue.current.then(async () => {
      const { id, version } = latest.current;
      if (!possible(latest.current, verb)) return;
      try {
        adopt(await persist(`/api/plays/${id}/${verb}`, { ...body, version }), verb);
        setError(undefined);
      } catch (failure) {
        const current = ((failure as ApiError).body as { play?: Play } | null)?.play;
        if (current) adopt(current);
        setError(
          current
            ? new Error("This level went on in another window. Here it is as it stands.")
            : inPlayersWords(failure as ApiError, verb),
        );
      }
    });
  }

  return { ...state, act, error, setError };
}
