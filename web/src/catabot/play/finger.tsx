import { useEffect, useRef } from "preact/hooks";
import { spotElement } from "./hand";

/** A hand that points at a spot, and follows it when the room scrolls or changes. */
export function Finger({ at }: { at: string }) {
  const hand = useRef<SVGSVGElement>(null);
  function follow() {
    const box = spotElement(at)?.getBoundingClientRect();
    if (!hand.current) return;
    hand.current.style.display = box ? "" : "none";
    if (box) hand.current.style.translate = `${box.left + box.width * 0.6}px ${box.bottom - 2}px`;
  }
  useEffect(() => {
    spotElement(at)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const timer = setInterval(follow, 250);
    addEventListener("scroll", follow, true);
    return () => {
      clearInterval(timer);
      removeEventListener("scroll", follow, true);
    };
  }, [at]);
  useEffect(follow);
  return (
    <svg ref={hand} class="art finger" viewBox="-16 -2 40 44" aria-hidden="true" data-at={at}>
      <path d="M-4 3a4 4 0 0 1 8 0v9q5-3 7 1q5-2 6 3q5-1 5 4v7q0 10-11 10H4q-4 0-7-4l-9-12q2-6 8 1z" />
    </svg>
  );
}
