/** A play, kept in step with the server. */
import { useRef, useState } from "preact/hooks";
import { ApiError, pause, player } from "../../shared/api";
import type { Parts } from "../../shared/schema";
import { asCatabotPlay, type Play } from "../types";

export type Verb = "moves" | "use" | "undo" | "redo" | "reset" | "hide" | "show";

/** What an action says beside the play's version. */
type Details<V extends Verb> = Omit<
  NonNullable<Parts<"post", `/api/plays/{id}/${V}`>["body"]>,
  "version"
>;

const RETRY_SECONDS = [0.3, 1, 3];

/** The version in the body makes a second try safe, even if the first did arrive. */
async function persist({ id, version }: Play, verb: Verb, details: object): Promise<Play> {
  const request = { path: { id }, body: { ...details, version } };
  const send = async () => asCatabotPlay(await player.post(`/api/plays/{id}/${verb}`, request));
  for (const seconds of RETRY_SECONDS) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof ApiError && [0, 502, 503].includes(error.status))) throw error;
      await pause(seconds);
    }
  }
  return send();
}

export const isMove = (verb?: Verb) => verb === "moves" || verb === "use";

/** Why a trick does not fit is told in the words of moves, which are not a player's. */
function inPlayersWords(failure: ApiError, verb: Verb): Error {
  if (verb !== "use") return failure;
  if (failure.status === 404) return new Error("That trick is no longer there.");
  const misfit = failure.status === 422;
  return misfit ? new Error("That trick does not fit those pieces, in that order.") : failure;
}

function possible(play: Play, verb: Verb): boolean {
  if (verb === "undo" || verb === "reset") return play.can_undo;
  return verb === "redo" ? play.can_redo : !(isMove(verb) && play.view.won);
}

export function useSession(first: Play) {
  const [state, setState] = useState<{ play: Play; after?: Verb }>({ play: first });
  // What is said of the last thing done: why it failed, or a word of thanks.
  const [remark, setRemark] = useState<Error | string>();
  const latest = useRef(first);
  const queue = useRef(Promise.resolve());

  function adopt(play: Play, after?: Verb) {
    latest.current = play;
    setState({ play, after });
  }

  /** Actions wait their turn, so that quick hands lose none. */
  function act<V extends Verb>(verb: V, details?: Details<V>) {
    queue.current = queue.current.then(async () => {
      if (!possible(latest.current, verb)) return;
      try {
        adopt(await persist(latest.current, verb, details ?? {}), verb);
        setRemark(undefined);
      } catch (failure) {
        const current = (failure as ApiError).body?.play;
        if (current) adopt(asCatabotPlay(current));
        setRemark(
          current
            ? new Error("This level went on in another window. Here it is as it stands.")
            : inPlayersWords(failure as ApiError, verb),
        );
      }
    });
  }

  return { ...state, act, remark, setRemark };
}
