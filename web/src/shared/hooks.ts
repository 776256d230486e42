import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { recall, remember } from "./storage";

export interface Loaded<T> {
  data: T | undefined;
  error: Error | undefined;
  /** The last refresh did not get through, and is being tried again. */
  stale?: boolean;
  reload: () => void;
}

/** Loads whenever `keys` change, and again after `every(data)` milliseconds if that is a number. */
export function useLoad<T>(
  load: () => Promise<T>,
  keys: unknown[],
  every?: (data: T) => number | false,
): Loaded<T> {
  const key = JSON.stringify(keys);
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<{ key: string; data?: T; error?: Error; stale?: boolean }>({
    key,
  });
  const reload = () => setRound((last) => last + 1);
  useEffect(() => {
    let wanted = true;
    let timer = 0;
    load().then(
      (data) => {
        if (!wanted) return;
        setResult({ key, data });
        const delay = every?.(data);
        if (delay) timer = setTimeout(reload, delay);
      },
      (error) => {
        if (!wanted) return;
        // A page that watches something outlasts a restart of the server, with its forms as typed.
        const data = result.key === key ? result.data : undefined;
        const passing = error.status === 0 || error.status === 429 || error.status >= 500;
        const delay = passing && data !== undefined && every?.(data);
        setResult(delay ? { key, data, stale: true } : { key, error });
        if (delay) timer = setTimeout(reload, delay);
      },
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round]);
  const current = result.key === key ? result : undefined;
  return { data: current?.data, error: current?.error, stale: current?.stale, reload };
}

/** Runs what a button or form does, and keeps its failure for display. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();
  async function run(action: () => Promise<unknown>) {
    setBusy(true);
    setError(undefined);
    try {
      await action();
    } catch (failure) {
      setError(failure as Error);
    } finally {
      setBusy(false);
    }
  }
  return { run, busy, error };
}

/** Listens on the window for as long as the component is shown. */
export function useWindowEvent<K extends keyof WindowEventMap>(
  name: K,
  handle: (event: WindowEventMap[K]) => void,
): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: WindowEventMap[K]) => latest.current(event);
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name]);
}

/** The address after `#`, split at slashes. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useWindowEvent("hashchange", () => setHash(location.hash));
  return hash.slice(1).split("/").filter(Boolean).map(decoded);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** State that survives a reload. */
export function useStored<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall(key, initial));
  return [
    value,
    (next) => {
      remember(key, next);
      setValue(next);
    },
  ];
}

/** An element's width in pixels, kept up to date. */
export function useWidth<E extends HTMLElement>() {
  const ref = useRef<E>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(() => setWidth(ref.current?.clientWidth ?? 0));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

export function reducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
