/** Form controls that the settings and the analyser share. */
import { useState } from "preact/hooks";
import { Tabs } from "../shared/widgets";

interface NumberProps {
  label: string;
  value: number | null;
  least: number;
  most: number;
  /** What an empty field means. Without it, the field must be filled. */
  empty?: string;
  /** Whether to wait for Enter or for leaving the field, where each value does lasting harm. */
  patient?: boolean;
  /** Called only with values that are allowed. */
  onChange: (value: number | null) => void;
}

export function NumberField({ label, value, least, most, empty, patient, onChange }: NumberProps) {
  // On its way to 12 a field reads 1, which may be out of range and must not be undone.
  const [typed, setTyped] = useState<{ over: number | null; text: string }>();
  function read(input: HTMLInputElement, finished: boolean) {
    const taken = finished && input.validity.valid;
    setTyped(taken ? undefined : { over: value, text: input.value });
    if (taken) onChange(input.value === "" ? null : Number(input.value));
  }
  return (
    <label class="field short">
      {label}
      <input
        type="number"
        inputMode="numeric"
        required={!empty}
        placeholder={empty}
        min={least}
        max={most}
        value={typed?.over === value ? typed.text : (value ?? "")}
        onInput={(event) => read(event.currentTarget, !patient)}
        onChange={(event) => patient && read(event.currentTarget, true)}
      />
    </label>
  );
}

const GAMES = [
  ["0", "Mines"],
  ["2", "2 colours"],
  ["3", "3 colours"],
  ["4", "4 colours"],
] as const;

interface GameProps {
  colours: number | null;
  onChange: (colours: number | null) => void;
}

export function GameChoice({ colours, onChange }: GameProps) {
  const value = String(colours ?? 0);
  return (
    <Tabs
      label="Game"
      options={GAMES}
      value={value}
      onChange={(n) => onChange(Number(n) || null)}
    />
  );
}
