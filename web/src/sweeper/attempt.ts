import { useState } from "preact/hooks";
import { useAction } from "../shared/hooks";

/** As `useAction`, but a failure shows only for as long as `input` is what it failed on. */
export function useAttempt(input: unknown) {
  const { run, busy, error } = useAction();
  const [tried, setTried] = useState<string>();
  const key = JSON.stringify(input);
  return {
    busy,
    error: tried === key ? error : undefined,
    run(action: () => Promise<unknown>) {
      setTried(key);
      return run(action);
    },
  };
}
