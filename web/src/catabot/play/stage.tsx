/** A layer above the room on which moves are acted out. Play never waits for it. */
import { render } from "preact";
import { headDrawing } from "../art/block";
import { type Drawing, MARGIN, Picture } from "../art/drawing";
import { COLOURS, cycle } from "../art/looks";
import { centreOf, type Point } from "./places";

export function pieceElement(piece: number): HTMLElement | null {
  return document.querySelector(`[data-piece="${piece}"]`);
}

export function feetOf(element: Element): Point {
  return { x: centreOf(element).x, y: element.getBoundingClientRect().bottom };
}

export const place = ({ x, y }: Point) => `${x}px ${y}px`;

export class Stage {
  private readonly running: Animation[] = [];
  /** Pixels to a unit of drawing. */
  readonly unit: number;

  constructor(private readonly layer: HTMLElement) {
    this.unit = Number.parseFloat(getComputedStyle(layer).getPropertyValue("--unit")) || 1;
  }

  /** Stops everything. A scene that is waiting for an animation never resumes. */
  clear(): void {
    for (const animation of this.running) animation.cancel();
    this.layer.replaceChildren();
  }

  animate(element: Element, frames: Keyframe[], duration: number, easing = "ease-in-out") {
    const animation = element.animate(frames, { duration, easing, fill: "both" });
    this.running.push(animation);
    return new Promise<void>((resume) => {
      animation.onfinish = () => resume();
    });
  }

  pause(duration: number): Promise<void> {
    return this.animate(this.layer, [], duration);
  }

  prop(name: string, where: Point): HTMLElement {
    const element = this.layer.appendChild(document.createElement("div"));
    element.className = name;
    element.style.translate = place(where);
    return element;
  }

  /** Dresses an actor, so that it stands with the point `across` its drawing on its own place. */
  dress(actor: HTMLElement, drawing: Drawing, across = drawing.width / 2): HTMLElement {
    const translate = `${-(across + MARGIN) * this.unit}px calc(${MARGIN * this.unit}px - 100%)`;
    render(
      <div style={{ translate }}>
        <Picture of={drawing} />
      </div>,
      actor,
    );
    return actor;
  }

  /** Something dissolves here, in a spray of bubbles. */
  burst(where: Point, reach = 60): void {
    for (let index = 0; index < 14; index++) {
      const bubble = this.prop("bubble", where);
      const [angle, far] = [index * 2.4, reach * (0.6 + (index % 3) * 0.3)];
      const end = { x: where.x + far * Math.cos(angle), y: where.y + far * Math.sin(angle) };
      bubble.style.background = cycle(COLOURS, index);
      this.animate(bubble, [{ scale: 1.3 }, { translate: place(end), scale: 0 }], 650, "ease-out");
    }
  }

  /** A bare head hops from the winning piece to the door, and is gone. */
  async escape(winner: number): Promise<void> {
    const [piece, door] = [pieceElement(winner), document.querySelector(".wall .door")];
    if (!piece || !door) return;
    const [from, to] = [feetOf(piece), feetOf(door)];
    const head = this.dress(this.prop("actor", from), headDrawing("happy"));
    if (piece.matches(".catabot")) this.animate(piece, [{ opacity: 0 }, { opacity: 0 }], 1);
    const hops = Array.from({ length: 9 }, (_, index) => ({
      translate: place({
        x: from.x + ((to.x - from.x) * index) / 8,
        y: from.y + ((to.y - from.y) * index) / 8 - (index % 2) * 44,
      }),
      rotate: `${(index % 2) * 10}deg`,
      easing: index % 2 ? "ease-in" : "ease-out",
    }));
    await this.animate(head, hops, 1100, "linear");
    this.burst(centreOf(door), 110);
    await this.animate(head, [{ scale: 1 }, { scale: 0.3, opacity: 0 }], 500);
  }
}
