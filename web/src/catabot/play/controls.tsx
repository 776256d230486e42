/** What stands around the room: the bar above it, and the tools below. */
import { useStored, useWindowEvent } from "../../shared/hooks";
import { Icon, type IconName } from "../../shared/icons";
import { TimeLeft } from "../lobby/contest";
import type { Play } from "../types";
import { steer } from "./hand";
import type { Surroundings } from "./won";

interface BarProps {
  play: Play;
  around: Surroundings;
  onHelp: () => void;
}

export function Bar({ play: { par, view, contest }, around, onHelp }: BarProps) {
  const [audible, setAudible] = useStored("sound", true);
  return (
    <div class="bar">
      <a class="button quiet" href={around.back} aria-label="Back">
        <Icon name="back" />
      </a>
      <div class="heading">
        <h1>{around.title}</h1>
        {contest !== null && <TimeLeft contest={contest} />}
      </div>
      <p class={par !== null && view.steps > par ? "count over" : "count"}>
        Steps <b>{view.steps}</b>
        {par !== null && <span> · par {par}</span>}
      </p>
      <button
        type="button"
        class="quiet"
        aria-label="Sound"
        aria-pressed={audible}
        onClick={() => setAudible(!audible)}
      >
        <Icon name={audible ? "sound" : "mute"} />
      </button>
      <button type="button" class="quiet" aria-label="How to play" onClick={onHelp}>
        <Icon name="help" />
      </button>
    </div>
  );
}

export interface Tool {
  icon: IconName;
  name: string;
  /** The letter that works it. */
  key?: string;
  disabled?: boolean;
  use: () => void;
}

export function Tools({ tools }: { tools: Tool[] }) {
  return (
    <div class="tools">
      {tools.map(({ icon, name, key, disabled, use }, place) => (
        <button
          type="button"
          key={place}
          title={key && `${name} (${key})`}
          aria-keyshortcuts={key}
          disabled={disabled}
          onClick={use}
        >
          <Icon name={icon} />
          <span>{name}</span>
        </button>
      ))}
    </div>
  );
}

/** Works these keys, named in lower case, and the arrows, while no dialog is open. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  useWindowEvent("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.altKey) return;
    const typed = event.key.toLowerCase();
    const key = typed === "z" && event.shiftKey ? "y" : typed;
    if ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key)) return;
    shortcuts[key]?.();
    if (key in shortcuts || steer(event.key)) event.preventDefault();
  });
}
