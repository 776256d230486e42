import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { owner } from "../shared/api";
import { useWindowEvent } from "../shared/hooks";
import type { Parts, Result, StreamedRoute } from "../shared/schema";
import { recall, remember } from "../shared/storage";

/**
 * Follows a changing question with one request at a time, `delay` after it changes.
 * The last answer stays, with the question it belongs to, until the next one comes.
 */
export function useLatest<Q, A>(question: Q | null, load: (q: Q) => Promise<A>, delay: number) {
  const [last, setLast] = useState<{ question: Q; answer?: A; error?: Error }>();
  const [busy, setBusy] = useState(false);
  const latest = useRef(question);
  latest.current = question;
  const behind = question !== null && question !== last?.question;
  // A plain effect would wait for the next frame before it asked.
  useLayoutEffect(() => {
    if (!behind || busy) return;
    const timer = setTimeout(async () => {
      const question = latest.current;
      if (question === null) return;
      setBusy(true);
      setLast(
        await load(question).then(
          (answer) => ({ question, answer }),
          (error) => ({ question, error }),
        ),
      );
      setBusy(false);
    }, delay);
    return () => clearTimeout(timer);
  }, [behind, busy, last]);
  return { ...last, behind, retry: () => setLast(undefined) };
}

/** A value that `read` takes from a changing `source`. A change of it draws the component again. */
export function useWatched<T>(source: { watchers: Set<() => void> }, read: () => T): T {
  const [, setSeen] = useState(read);
  useLayoutEffect(() => {
    const watcher = () => setSeen(read);
    source.watchers.add(watcher);
    watcher();
    return () => void source.watchers.delete(watcher);
  }, [source]);
  return read();
}

/** State that survives a reload, and follows what other tabs make of it. */
export function useShared<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall(key, initial));
  useWindowEvent("storage", (event) => event.key?.endsWith(key) && setValue(recall(key, initial)));
  function keep(next: T) {
    remember(key, next);
    setValue(next);
  }
  return [value, keep];
}

export type Job = ReturnType<typeof useJob>;

/** Slow work on the server. Cancelling it, or leaving, stops it there too. */
export function useJob() {
  const [done, setDone] = useState<number | null>(null);
  const [error, setError] = useState<Error>();
  const running = useRef<AbortController | null>(null);
  useEffect(() => () => running.current?.abort(), []);

  function cancel() {
    running.current?.abort();
    running.current = null;
    setDone(null);
  }

  /** The result, or undefined if the work failed or was cancelled. */
  async function run<R extends StreamedRoute>(
    route: R,
    parts: Parts<"post", R>,
  ): Promise<Result<R> | undefined> {
    cancel();
    const control = new AbortController();
    running.current = control;
    setError(undefined);
    setDone(0);
    try {
      return await owner.stream<R>(route, parts, setDone, control.signal);
    } catch (failure) {
      if (!control.signal.aborted) setError(failure as Error);
    } finally {
      if (running.current === control) setDone(null);
    }
  }
  return { run, cancel, done, busy: done !== null, error };
}
