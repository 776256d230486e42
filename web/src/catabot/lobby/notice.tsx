import type { ComponentChildren } from "preact";
import { Door } from "../art/scenery";

interface Props {
  title: string;
  /** Somewhere better to go than the map. */
  onward?: { words: string; go: () => void };
  children: ComponentChildren;
}

/** A screen with one thing to say, and a way back. */
export function Notice({ title, onward, children }: Props) {
  return (
    <div class="lobby">
      <div class="card stack lone">
        <Door />
        <h1>{title}</h1>
        <p>{children}</p>
        {onward && (
          <button type="button" class="primary" onClick={onward.go}>
            {onward.words}
          </button>
        )}
        <a class={onward ? "button" : "button primary"} href="#/">
          Back to the map
        </a>
      </div>
    </div>
  );
}
