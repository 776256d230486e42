/** Line icons on a grid of 24. They are decoration: the control around one carries the name. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10H9",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h5",
  reset: "M5 4v5h5M5 9a8 8 0 1 1-.5 5",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  hide: "M3 9c4 7 14 7 18 0M6 13l-2 3M12 15v3M18 13l2 3",
  show: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 10a2 2 0 1 0 .01 0",
  help: "M8 9a4 4 0 1 1 6 3.5c-1.5.8-2 1.5-2 2.5M12 19v.1",
  close: "M6 6l12 12M18 6 6 18",
  check: "M5 13l5 5 9-11",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  lock: "M6 11h12v9H6zM8 11V8a4 4 0 0 1 8 0v3",
  day: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 3 1 5 3 5M17 6h3c0 3-1 5-3 5M12 15v5M8 20h8",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  person: "M12 4a4 4 0 1 0 .01 0M4 21c1-7 15-7 16 0",
  crowd: "M9 5a3.5 3.5 0 1 0 .01 0M2 20c1-7 13-7 14 0M16 5c4 1 4 6 0 7M18 15c2 1 3.5 2 4 5",
  sound: "M4 9v6h4l5 4V5L8 9zM17 9q3 3 0 6M19.5 6q5 6 0 12",
  mute: "M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6",
  spark: "M13 3 5 14h6l-1 7 8-11h-6z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
