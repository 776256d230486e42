/** localStorage, or this page's memory where the browser refuses it. */
const memory = new Map<string, string>();

export function recall<T>(key: string, otherwise: T): T {
  let text = memory.get(key) ?? null;
  try {
    text ??= localStorage.getItem(`playproof.${key}`);
    return text === null ? otherwise : (JSON.parse(text) ?? otherwise);
  } catch {
    return otherwise;
  }
}

export function remember(key: string, value: unknown): void {
  const text = JSON.stringify(value ?? null);
  try {
    localStorage.setItem(`playproof.${key}`, text);
    memory.delete(key);
  } catch {
    memory.set(key, text);
  }
}
