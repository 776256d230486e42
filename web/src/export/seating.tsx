/** The dialog that starts a new game, and says who plays each side. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { spoken } from "../player/words";
import type { Seat, Table } from "./table";

const SEATS: Record<Seat, string> = {
  person: "A person",
  easy: "Computer, easy",
  normal: "Computer, normal",
  hard: "Computer, hard",
};

interface Props {
  table: Table;
  onStart(seats: Seat[]): void;
  onClose(): void;
}

export function Seating({ table, onStart, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [seats, setSeats] = useState(table.seats);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { players, has_choices } = table.about;
  return (
    <dialog ref={dialog} aria-labelledby="seating" onClose={onClose}>
      <form method="dialog" class="stack" onSubmit={() => onStart(seats)}>
        <h2 id="seating">New game</h2>
        {has_choices &&
          players.map((name, player) => (
            <label class="row spread" key={name}>
              <b>{spoken(name)}</b>
              <select
                value={seats[player]}
                onChange={(event) =>
                  setSeats(seats.with(player, event.currentTarget.value as Seat))
                }
              >
                {Object.entries(SEATS).map(([seat, words]) => (
                  <option key={seat} value={seat}>
                    {words}
                  </option>
                ))}
              </select>
            </label>
          ))}
        {table.play.turn !== null && table.canUndo && (
          <p class="muted">This ends the game in progress.</p>
        )}
        <p class="row">
          <button type="submit" class="primary">
            Start
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </p>
      </form>
    </dialog>
  );
}
