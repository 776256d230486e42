/** Moves as captioned buttons, and as a pad of arrows. */
import { useState } from "preact/hooks";
import { type Move, QUIESCE } from "./view";
import { route, spoken, title } from "./words";

const MOST_BUTTONS = 60;
const SEARCHED_FROM = 16;
const ARROWS = { up: 0, left: 270, down: 180, right: 90 };

interface Props {
  moves: Move[];
  notes: Record<string, string>;
  onMove(move: Move): void;
}

export function Menu({ moves, notes, onMove }: Props) {
  const [words, setWords] = useState("");
  const isSearched = moves.length >= SEARCHED_FROM;
  const wanted = isSearched ? words.toLowerCase().split(/\s+/) : [];
  const textOf = (move: Move) => `${title(move)} ${route(move)}`;
  const alike = new Map<string, number>();
  for (const move of moves) alike.set(textOf(move), (alike.get(textOf(move)) ?? 0) + 1);
  const found = moves.filter((move) => {
    const text = `${textOf(move)} ${move.label}`.toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
  return (
    <>
      {isSearched && (
        <input
          type="search"
          aria-label="Find a move"
          placeholder={`Find among ${moves.length} moves`}
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
        />
      )}
      <div class="pp-menu">
        {found.slice(0, MOST_BUTTONS).map((move) => (
          <button
            type="button"
            key={move.label}
            class={move.label === QUIESCE ? "pp-pass" : "pp-move"}
            data-move={move.label}
            onClick={() => onMove(move)}
          >
            {title(move)}
            {route(move) && <small>{route(move)}</small>}
            {alike.get(textOf(move)) !== 1 && <small>{spoken(move.label)}</small>}
            {notes[move.label] && <span class="pp-note">{notes[move.label]}</span>}
          </button>
        ))}
        {!found.length && <p class="pp-aside">No move has those words.</p>}
        {found.length > MOST_BUTTONS && (
          <p class="pp-aside">And {found.length - MOST_BUTTONS} more. Type to find them.</p>
        )}
      </div>
    </>
  );
}

interface PadProps {
  moves: Move[];
  notes: Record<string, string>;
  onSteer(direction: string): void;
}

/** Each arrow keeps its place from turn to turn, so a thumb can rest on it. */
export function Pad({ moves, notes, onSteer }: PadProps) {
  return (
    <div class="pp-pad">
      {Object.entries(ARROWS).map(([direction, degrees]) => {
        const going = moves.filter((move) => move.direction === direction);
        const only = going.length === 1 ? going[0] : undefined;
        const note = going.map((move) => notes[move.label]).find(Boolean);
        return (
          <button
            type="button"
            key={direction}
            class="pp-move"
            style={{ gridArea: direction }}
            data-move={only?.label}
            disabled={!going.length}
            onClick={() => onSteer(direction)}
          >
            <svg viewBox="0 0 24 24" aria-hidden="true" style={{ rotate: `${degrees}deg` }}>
              <path d="M12 19V5M6 11l6-6 6 6" />
            </svg>
            {only && only.caption !== only.label ? only.caption : spoken(direction)}
            {note && <span class="pp-note">{note}</span>}
          </button>
        );
      })}
    </div>
  );
}
