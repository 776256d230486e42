import { useWindowEvent } from "../shared/hooks";

/** Keys that work anywhere but in a field or a dialog. `handle` returns whether it used the key. */
export function useShortcuts(handle: (key: string, event: KeyboardEvent) => boolean): void {
  useWindowEvent("keydown", (event) => {
    const typing = (event.target as Element).closest?.("dialog, input, textarea, select");
    if (typing || event.altKey || event.defaultPrevented) return;
    if (handle(event.key.toLowerCase(), event)) event.preventDefault();
  });
}
