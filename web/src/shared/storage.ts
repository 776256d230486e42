/** localStorage, or this page's memory where the browser refuses it. */
const memory = new Map<string, string>();

/** A value whose shape changes needs a new version here, and a way to read the old. */
const PREFIX = "playproof.v1.";

export function recall<T>(key: string, otherwise: T): T {
  let text = memory.get(key) ?? null;
  try {
    text ??= localStorage.getItem(PREFIX + key);
    return text === null ? otherwise : (JSON.parse(text) ?? otherwise);
  } catch {
    return otherwise;
  }
}

/** Returns whether the value will outlast this page. */
export function remember(key: string, value: unknown): boolean {
  const text = JSON.stringify(value ?? null);
  try {
    localStorage.setItem(PREFIX + key, text);
    memory.delete(key);
  } catch {
    memory.set(key, text);
  }
  return !memory.has(key);
}

/** The keys that start with `start`, in no order. */
export function keysFrom(start: string): string[] {
  const keys = new Set(memory.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
    }
  } catch {
    // The browser allows no storage, so all is in memory.
  }
  return [...keys].filter((key) => key.startsWith(start));
}

export function forget(key: string): void {
  memory.delete(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // As above.
  }
}
