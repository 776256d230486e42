import { useLayoutEffect, useRef } from "preact/hooks";
import { spotElement } from "./places";

const LENGTH = 50;

/** A hand that points at a spot, and follows it when the room scrolls or changes. */
export function Finger({ at }: { at: string }) {
  const hand = useRef<SVGSVGElement>(null);
  function follow() {
    const target = spotElement(at);
    if (!hand.current) return;
    hand.current.style.display = target ? "" : "none";
    if (!target) return;
    // It stays off a small spot, whose legs it would cover, and within the window.
    const { left, width, top, bottom, height } = target.getBoundingClientRect();
    const fromAbove = bottom + LENGTH > innerHeight;
    const y = target.matches("button") ? top + height * 0.6 : fromAbove ? top : bottom;
    hand.current.style.translate = `${left + width * 0.6}px ${y}px`;
    hand.current.style.scale = fromAbove ? "1 -1" : "1";
  }
  useLayoutEffect(() => {
    spotElement(at)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // A part of a piece becomes a spot only after this has run.
    requestAnimationFrame(follow);
    const timer = setInterval(follow, 250);
    addEventListener("scroll", follow, true);
    return () => {
      clearInterval(timer);
      removeEventListener("scroll", follow, true);
    };
  }, [at]);
  useLayoutEffect(follow);
  return (
    <svg ref={hand} class="art finger" viewBox="-16 -2 40 44" aria-hidden="true" data-at={at}>
      <path d="M-4 3a4 4 0 0 1 8 0v9q5-3 7 1q5-2 6 3q5-1 5 4v7q0 10-11 10H4q-4 0-7-4l-9-12q2-6 8 1z" />
    </svg>
  );
}
