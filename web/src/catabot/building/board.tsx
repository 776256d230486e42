/** The workshop: bodies and blueprints, in rooms within rooms. */
import { useContext } from "preact/hooks";
import { Icon } from "../../shared/icons";
import { Picture } from "../art/drawing";
import { MarksContext, pieceOf, useSpot } from "../art/spot";
import { type Board, numbersIn, type Setting } from "../play/board";
import { centreOf } from "../play/places";
import type { BuildingView } from "../types";
import { adviceFor, objection } from "./advice";
import { type Choice, choicesFor } from "./choices";
import { partsFor } from "./gestures";
import { unlistedChoices } from "./inventions";
import { depict, isDoor, isPlanned, roomNumber } from "./parts";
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

interface Scene {
  view: BuildingView;
  shown: Set<number>;
  formulas: Setting["formulas"];
}

/** The whole piece is a button. Those of its parts that fit what is in hand lie over that. */
function PieceCard({ view, formulas, number }: Scene & { number: number }) {
  const piece = view.pieces[number] as BuildingView["pieces"][number];
  const lit = useContext(MarksContext)?.lit;
  let hasLitParts = false;
  const { drawing, name } = depict(view, piece.shape, (path) => {
    const spot = [number, ...path].join(".");
    if (!lit?.has(spot)) return undefined;
    hasLitParts = true;
    return spot;
  });
  const planned = isPlanned(view, number);
  const built = number === view.goal && view.won;
  const tag = built ? "Built" : planned ? "Planned" : TAGS[piece.role];
  const spot = useSpot(`${number}`, `${tag || "Body"}: ${name}`);
  return (
    <div class={`piece ${piece.role}${planned ? " planned" : ""}`} data-piece={number}>
      <button type="button" {...spot} />
      {tag && (
        <span class="tag" aria-hidden="true">
          {number === view.goal && <Icon name="flag" />}
          {tag}
        </span>
      )}
      <Picture of={drawing} label={hasLitParts ? "Its parts" : undefined} />
      {formulas && <span class="formula">{formulas[number]}</span>}
    </div>
  );
}

function Room({ door, ...scene }: Scene & { door?: number }) {
  const { view, shown } = scene;
  const numbered = [...view.pieces.entries()].filter(([number]) => shown.has(number));
  const here = numbered.filter(([, piece]) => piece.rooms.at(-1) === door);
  const doors = numbered.filter(([, piece]) => isDoor(piece) && piece.rooms.at(-2) === door);
  const cards = (blueprints: boolean) =>
    here
      .filter(([number, { role }]) => (role === "blueprint" || number === view.goal) === blueprints)
      .map(([number, { role }]) => (
        <PieceCard key={`${number}${role}`} {...scene} number={number} />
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
            <Room key={number} {...scene} door={number} />
          ))}
        </div>
      )}
    </fieldset>
  );
}

export function buildingBoard(view: BuildingView, setting: Setting): Board {
  const { hinted, formulas } = setting;
  const shown = inSight(view, setting);
  const moves = [...new Set([...view.moves, ...(hinted ? [hinted] : [])])].filter((move) =>
    numbersIn(move).every((number) => shown.has(number)),
  );

  /** A piece's choices, each with the spots on the floor that make it and no other. */
  function choices(held: number): Choice[] {
    const unlisted = unlistedChoices(view, held).filter(({ move }) => move !== hinted);
    const all = [...unlisted, ...choicesFor(view, moves, held)].map((choice) => {
      const { move, partner } = choice;
      if (choice.rare && move !== hinted) return choice;
      const leads = numbersIn(move)[0] === held;
      const parts = leads ? partsFor(view, move, shown) : [];
      return { ...choice, rare: false, spots: partner === undefined ? parts : [`${partner}`] };
    });
    const claims = all.flatMap(({ spots }) => spots ?? []);
    const isSure = (spot: string) =>
      spot !== `${held}` && claims.indexOf(spot) === claims.lastIndexOf(spot);
    return all.map((choice) => ({ ...choice, spots: choice.spots?.filter(isSure) }));
  }

  const newest = view.pieces.at(-1);
  const toBuild = view.pieces.findLastIndex(
    ({ role }, number) => role === "blueprint" && shown.has(number) && !isPlanned(view, number),
  );

  return {
    reach: (held) =>
      new Map(
        choices(pieceOf(held)).flatMap(({ move, spots = [] }) =>
          [choiceSpot(move), ...spots].map((spot) => [spot, move] as const),
        ),
      ),
    pointing(move) {
      const [first = -1] = numbersIn(move);
      const onFloor = choices(first).find((choice) => choice.move === move)?.spots?.[0];
      return {
        spots: [`${first}`, onFloor ?? choiceSpot(move)],
        words: "Pick the piece that the hand points at.",
      };
    },
    advice(held) {
      if (held === null) return "Pick a body to use it, or a blueprint to plan it.";
      const usual = choices(pieceOf(held)).filter(({ rare }) => !rare);
      const fits = usual.some(({ move, spots }) => spots?.length || !move.startsWith("flip"));
      const canFlip = usual.some(({ move }) => move.startsWith("flip"));
      return adviceFor(view, pieceOf(held), fits) + (canFlip ? " Or flip it." : "");
    },
    objection: (held, other) => objection(view, pieceOf(held), pieceOf(other)),
    isDrawn: (piece) => shown.has(piece),
    watched: [view.pieces.length - 1, toBuild],
    canHide: (piece) => piece !== view.goal && !view.pieces[piece]?.rooms.includes(piece),
    winner: view.goal,
    floor: <Room view={view} shown={shown} formulas={formulas} />,
    tray: (held, move) => (
      <div class="tray choices">
        {held !== null && (
          <Choices
            key={held}
            view={view}
            held={pieceOf(held)}
            shown={shown}
            choices={choices(pieceOf(held))}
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
