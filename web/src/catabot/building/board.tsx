/** The workshop: bodies and blueprints, in rooms within rooms. */
import { Icon } from "../../shared/icons";
import { Picture } from "../art/drawing";
import { pieceOf, useSpot } from "../art/spot";
import { type Board, numbersIn, type Setting } from "../play/board";
import { centreOf } from "../play/places";
import type { BuildingView } from "../types";
import { choicesFor } from "./choices";
import { unlistedChoices } from "./inventions";
import { alike, depict, isDoor, roomNumber } from "./parts";
import { Choices, choiceSpot } from "./tray";
import "./building.css";

const TAGS = { body: "", guest: "Guest", brick: "New brick", blueprint: "To build" };

/** The rooms that have done their work: something outside was built with them. */
function closedRooms({ pieces }: BuildingView): Set<number> {
  const closed = pieces.flatMap(({ parents, rooms }) =>
    parents.filter((parent) => {
      const door = pieces[parent];
      return door && isDoor(door) && !rooms.includes(parent);
    }),
  );
  return new Set(closed);
}

/** The pieces worth showing: not hidden, not in a closed room, and no second copy of a body. */
function inSight(view: BuildingView, { hidden, hinted, needed }: Setting): Set<number> {
  const closed = closedRooms(view);
  const wanted = [view.goal, ...needed, ...numbersIn(hinted ?? "")];
  const shown = new Set(
    wanted.flatMap((number) => [number, ...(view.pieces[number]?.rooms ?? [])]),
  );
  const bodies = new Set<string>();
  for (const [number, { role, rooms, shape }] of view.pieces.entries()) {
    if (hidden.includes(number) || rooms.some((room) => closed.has(room))) continue;
    const key = JSON.stringify([rooms, shape]);
    if (role === "blueprint" || !bodies.has(key)) shown.add(number);
    if (role !== "blueprint") bodies.add(key);
  }
  return shown;
}

function PieceCard({ view, number }: { view: BuildingView; number: number }) {
  const piece = view.pieces[number] as BuildingView["pieces"][number];
  const { drawing, name } = depict(view, piece.shape);
  const planned = view.plans.some(([blueprint]) => blueprint === number);
  const built = number === view.goal && view.won;
  const tag = built ? "Built" : planned ? "Planned" : TAGS[piece.role];
  const spot = useSpot(`${number}`, `${tag || "Body"}: ${name}`);
  const classes = `${spot?.class} piece ${piece.role}${planned ? " planned" : ""}`;
  return (
    <button type="button" {...spot} class={classes} data-piece={number}>
      {tag && (
        <span class="tag">
          {number === view.goal && <Icon name="flag" />}
          {tag}
        </span>
      )}
      <Picture of={drawing} />
    </button>
  );
}

function Room({ view, shown, door }: { view: BuildingView; shown: Set<number>; door?: number }) {
  const numbered = [...view.pieces.entries()].filter(([number]) => shown.has(number));
  const here = numbered.filter(([, piece]) => piece.rooms.at(-1) === door);
  const doors = numbered.filter(([, piece]) => isDoor(piece) && piece.rooms.at(-2) === door);
  const cards = (blueprints: boolean) =>
    here
      .filter(([number, { role }]) => (role === "blueprint" || number === view.goal) === blueprints)
      .map(([number, { role }]) => (
        <PieceCard key={`${number}${role}`} view={view} number={number} />
      ));
  const name = door === undefined ? "Workshop" : `Room ${roomNumber(view, door)}`;
  const depth = view.pieces[door ?? -1]?.rooms.length ?? 0;
  return (
    <fieldset class={depth ? `room depth${depth % 2}` : "workshop"} aria-label={name}>
      {depth > 0 && <span class="plate">{name}</span>}
      <div class="shelf">
        <div class="bodies">{cards(false)}</div>
        <div class="blueprints">{cards(true)}</div>
      </div>
      {doors.length > 0 && (
        <div class="rooms">
          {doors.map(([number]) => (
            <Room key={number} view={view} shown={shown} door={number} />
          ))}
        </div>
      )}
    </fieldset>
  );
}

export function buildingBoard(view: BuildingView, setting: Setting): Board {
  const { hinted, level } = setting;
  const shown = inSight(view, setting);
  const moves = [...new Set([...view.moves, ...(hinted ? [hinted] : [])])].filter((move) =>
    numbersIn(move).every((number) => shown.has(number)),
  );
  function choices(spot: string) {
    const listed = choicesFor(view, moves, pieceOf(spot), level);
    const unlisted = unlistedChoices(view, pieceOf(spot)).filter(({ move }) => move !== hinted);
    return [...unlisted, ...listed].map((choice) =>
      choice.move === hinted ? { ...choice, rare: false } : choice,
    );
  }
  const isBlueprint = (spot: string) => view.pieces[pieceOf(spot)]?.role === "blueprint";
  const newest = view.pieces.at(-1);

  return {
    reach(spot) {
      const all = choices(spot);
      const direct = all.filter((choice) => !choice.rare && choice.partner !== undefined);
      const sure = direct.filter((one) =>
        direct.every((other) => other === one || other.partner !== one.partner),
      );
      return new Map([
        ...all.map(({ move }) => [choiceSpot(move), move] as const),
        ...sure.map(({ move, partner }) => [`${partner}`, move] as const),
      ]);
    },
    pointing: (move) => ({
      spots: [`${numbersIn(move)[0]}`, choiceSpot(move)],
      words: "Pick this piece, then what to do with it.",
    }),
    advice(held) {
      if (held === null) return "Pick a body to use it, or a blueprint to plan it.";
      if (choices(held).some((choice) => !choice.rare)) return "Choose what to do with it.";
      return isBlueprint(held) ? "This must come from a body." : "This has no ready use yet.";
    },
    objection(held, other) {
      const [mouth, food] = [view.pieces[pieceOf(held)], view.pieces[pieceOf(other)]];
      const eats = mouth?.shape.kind === "mouth" && alike(mouth.shape.parts[0], food?.shape);
      if (!eats || isBlueprint(held)) return undefined;
      return isBlueprint(other)
        ? "That is only a blueprint. Build it first."
        : "They are in different rooms, and nothing leaves its room.";
    },
    canHide: (piece) => piece !== view.goal && !view.pieces[piece]?.rooms.includes(piece),
    winner: view.goal,
    floor: <Room view={view} shown={shown} />,
    tray: (held, move) => (
      <div class="tray choices">
        {held !== null && (
          <Choices
            key={held}
            view={view}
            held={pieceOf(held)}
            shown={shown}
            choices={choices(held)}
            move={move}
          />
        )}
      </div>
    ),
    async enact(stage) {
      const made = document.querySelector(`[data-piece="${view.pieces.length - 1}"]`);
      if (made) stage.burst(centreOf(made), 70);
      await stage.pause(450);
    },
    news: newest ? `New ${newest.role}: ${depict(view, newest.shape).name}.` : "",
  };
}
