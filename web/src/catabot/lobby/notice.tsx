import type { ComponentChildren } from "preact";
import { Door } from "../art/scenery";

/** A screen with one thing to say, and a way back. */
export function Notice({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="lobby">
      <div class="card stack lone">
        <Door />
        <h1>{title}</h1>
        <p>{children}</p>
        <a class="button primary" href="#/">
          Back to the map
        </a>
      </div>
    </div>
  );
}
