/** Bricks and tanks, stacked on top of a block. */
import { at, type Drawing, gapDrawing, gapName, inRow } from "./drawing";
import { COLOURS, cycle, EMBLEMS, emblemsOf, INK } from "./looks";
import { Spot } from "./spot";

/**
 * A tank, a brick or a gap. A tank that is `marked` shows its network's beads, and a `fresh` brick
 * is a room's brand-new one.
 */
export type Stack =
  | { tank: number; marked?: boolean }
  | { brick: number; on: Stack[]; fresh?: boolean }
  | { next: boolean };

/** Says which places of a stack can be picked, by giving their spots. */
export type SpotAt = (path: number[]) => string | undefined;

export interface Fuel extends Drawing {
  /** Where each tank's opening is, for the pipes. */
  tanks: { network: number; x: number; y: number }[];
}

const BRICK = 24;
const TANK = 30;
const STUD = 4;
const WATERS = ["#3aa7f0", "#1fb89a", "#a070f0", "#f07ab0", "#e8a020", "#7d8ba8"];

export function waterOf(network: number): string {
  return cycle(WATERS, network);
}

export function stackName(stack: Stack): string {
  if ("next" in stack) return gapName(stack.next);
  if ("tank" in stack) return `tank ${stack.tank + 1}`;
  const name = `${stack.fresh ? "new " : ""}${emblemsOf(stack.brick).join("-")} brick`;
  return stack.on.length ? `${name} under ${stack.on.map(stackName).join(" and ")}` : name;
}

/** A network's number, as beads around the origin. A dark one counts four. */
export function beads(network: number) {
  const dark = Math.floor(network / 4);
  const count = dark + (network % 4) + 1;
  const reach = count > 1 ? 3.2 + count * 0.7 : 0;
  return Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count + (count === 4 ? Math.PI / 4 : 0);
    const [x, y] = [reach * Math.cos(angle), reach * Math.sin(angle)];
    const fill = index < dark ? INK : "#fff";
    return <circle key={index} cx={x} cy={y} r={3.3} fill={fill} stroke-width={1} />;
  });
}

function tankArt(network: number, marked: boolean) {
  return (
    <>
      <path d="M2 1v24q0 5 5 5h16q5 0 5-5V1z" fill="#f2fbff" stroke="none" />
      <path
        d="M2 9q4.3-4 8.7 0t8.6 0 8.7 0v16q0 5-5 5H7q-5 0-5-5z"
        fill={waterOf(network)}
        stroke="none"
      />
      <path d="M0 1h2v24q0 5 5 5h16q5 0 5-5V1h2" fill="none" />
      {marked ? at(15, 19, beads(network)) : <path d="M8 15v8" stroke="#fff" opacity={0.7} />}
    </>
  );
}

export function brickWidth(brick: number): number {
  return 18 + 13 * emblemsOf(brick).length;
}

export function brickArt(brick: number, width: number, studs: number[], fresh = false) {
  const emblems = emblemsOf(brick);
  const fill = fresh ? INK : cycle(COLOURS, brick * 3 + 1);
  return (
    <>
      {studs.map((x) => (
        <rect key={x} x={x - 6} y={-STUD} width={12} height={STUD + 3} rx={2} fill={fill} />
      ))}
      <rect width={width} height={BRICK} rx={fresh ? 11 : 3} fill={fill} />
      {emblems.map((emblem, index) =>
        at(
          width / 2 + 13 * (index - (emblems.length - 1) / 2),
          BRICK / 2,
          <path d={EMBLEMS[emblem]} fill={fresh ? "#ffd257" : INK} stroke="none" />,
        ),
      )}
    </>
  );
}

/** A brick with nothing on its studs, as it lies in the tray. */
export function looseBrick(brick: number, studs: number, spot?: string): Drawing {
  const width = Math.max(brickWidth(brick), studs * 20 + 4);
  const places = Array.from({ length: studs }, (_, stud) => (width * (stud + 0.5)) / studs);
  const name = `${stackName({ brick, on: [] })}${studs ? ", with room on top" : ""}`;
  const art = (
    <Spot spot={spot} name={name} width={width} height={BRICK + STUD}>
      {at(0, STUD, brickArt(brick, width, places))}
    </Spot>
  );
  return { width, height: BRICK + STUD, art };
}

export function moved(fuel: Fuel, x: number, y: number): Fuel["tanks"] {
  return fuel.tanks.map((tank) => ({ ...tank, x: tank.x + x, y: tank.y + y }));
}

/** Stacks side by side. `middles` are where each stands. */
export function stacksDrawing(stacks: Stack[], gap: number, spotAt?: SpotAt, path: number[] = []) {
  const parts = stacks.map((stack, place) => stackDrawing(stack, spotAt, [...path, place]));
  const row = inRow(parts, gap);
  const left = (place: number) => row.lefts[place] ?? 0;
  return {
    ...row,
    middles: parts.map((part, place) => left(place) + part.width / 2),
    widths: parts.map((part) => part.width),
    tanks: parts.flatMap((part, place) => moved(part, left(place), row.height - part.height)),
  };
}

export function stackDrawing(stack: Stack, spotAt?: SpotAt, path: number[] = []): Fuel {
  if ("next" in stack) return { ...gapDrawing(TANK, stack.next), tanks: [] };
  const spot = spotAt?.(path);
  const name = spot ? stackName(stack) : "";
  if ("tank" in stack) {
    const art = (
      <Spot spot={spot} name={name} width={TANK} height={TANK}>
        {tankArt(stack.tank, stack.marked ?? false)}
      </Spot>
    );
    return { width: TANK, height: TANK, art, tanks: [{ network: stack.tank, x: TANK / 2, y: 0 }] };
  }
  const above = stacksDrawing(stack.on, 4, spotAt, path);
  const width = Math.max(brickWidth(stack.brick), above.width + 4);
  const left = (width - above.width) / 2;
  const top = stack.on.length ? above.height + STUD : 0;
  const studs = above.middles.map((x) => x + left);
  const art = (
    <>
      {at(
        0,
        top,
        <Spot spot={spot} name={name} width={width} height={BRICK}>
          {brickArt(stack.brick, width, studs, stack.fresh)}
        </Spot>,
      )}
      {at(left, 0, above.art)}
    </>
  );
  return { width, height: top + BRICK, art, tanks: moved(above, left, 0) };
}
