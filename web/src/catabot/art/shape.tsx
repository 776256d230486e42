/** The bodies of the building game. Each part encloses its own parts, so nesting can be seen. */
import { type Block, blockDrawing, headDrawing, nameOf } from "./block";
import { at, type Drawing, gapDrawing, gapName } from "./drawing";
import { beads, type SpotAt, type Stack, waterOf } from "./fuel";
import { INK } from "./looks";
import { Spot } from "./spot";

export type Shape =
  | { kind: "couple" | "fork" | "mouth"; parts: [Shape, Shape] }
  | { kind: "open" | "sealed"; network: number; parts: [Shape] }
  | { kind: "block"; look: number; parts: Stack[] }
  | { kind: "same"; parts: Stack[] }
  | { kind: "head"; parts: [] }
  | { kind: "gap"; next: boolean; parts: [] };

const PAD = 8;
const FRAMES = { open: "funnel", sealed: "lock" };

function blockOf(shape: Extract<Shape, { kind: "block" | "same" }>): Block {
  const balance = shape.kind === "same";
  return { kind: balance ? 0 : shape.look, tip: "foot", fuel: shape.parts, balance };
}

export function shapeName(shape: Shape): string {
  switch (shape.kind) {
    case "head":
      return "bare head";
    case "gap":
      return gapName(shape.next);
    case "block":
    case "same":
      return nameOf(blockOf(shape));
    case "open":
    case "sealed":
      return `${FRAMES[shape.kind]} for tank ${shape.network + 1}, around ${shapeName(shape.parts[0])}`;
    case "mouth":
      return `mouth that eats ${shapeName(shape.parts[0])}, whose egg holds ${shapeName(shape.parts[1])}`;
    default:
      return `${shape.kind} of first ${shape.parts.map(shapeName).join(", and second ")}`;
  }
}

function couple(left: Drawing, right: Drawing): Drawing {
  const height = Math.max(left.height, right.height) + 2 * PAD;
  const second = left.width + 2 * PAD + 14;
  const wagon = (part: Drawing) => (
    <>
      <rect width={part.width + 2 * PAD} height={height} rx={7} fill="#ffe2b8" />
      {[14, part.width + 2 * PAD - 14].map((x) => (
        <circle key={x} cx={x} cy={height + 1} r={5.5} fill="#e8883a" />
      ))}
      {at(PAD, height - PAD - part.height, part.art)}
    </>
  );
  const link = { x: second - 19, y: height / 2 - 6, width: 24, height: 12, rx: 6, fill: "none" };
  const art = (
    <>
      {wagon(left)}
      {at(second, 0, wagon(right))}
      <rect {...link} stroke-width={6.5} />
      <rect {...link} stroke-width={3} stroke="#ffb45e" />
    </>
  );
  return { width: second + right.width + 2 * PAD, height: height + 7, art };
}

function fork(upper: Drawing, lower: Drawing): Drawing {
  const width = 40 + Math.max(upper.width, lower.width) + PAD;
  const first = upper.height + PAD + 5;
  const second = first + lower.height + PAD + 8;
  const prongs = `M${width - 4} ${first}H38q-14 0-14 14V${second - 14}q0 14 14 14H${width - 4}`;
  const path = `${prongs}M24 ${(first + second) / 2}H4`;
  const art = (
    <>
      <rect x={24} width={width - 24} height={second} rx={14} fill="#ece4ff" stroke-width={1.2} />
      <path d={path} fill="none" stroke-width={10} />
      <path d={path} fill="none" stroke-width={6} stroke="#9a7cf0" />
      {at(36, PAD, upper.art)}
      {at(36, first + PAD + 3, lower.art)}
    </>
  );
  return { width: width + 2, height: second + 5, art };
}

function egg(inside: Drawing): Drawing {
  const [width, height] = [inside.width + 26, inside.height + 30];
  const [across, down, base] = [Math.min(width / 2, 44), Math.min(height * 0.62, 58), 30];
  const outline =
    `M0 ${down}a${across} ${down} 0 0 1 ${across} ${-down}H${width - across}` +
    `a${across} ${down} 0 0 1 ${across} ${down}V${height - base}q0 ${base} ${-base - 4} ${base}` +
    `H${base + 4}Q0 ${height} 0 ${height - base}z`;
  const art = (
    <>
      <path d={outline} fill="#fffbee" />
      <path d={`M${width / 2 - 8} 9h.1m10-3h.1m8 5h.1`} stroke="#e0c48a" stroke-width={4} />
      {at(13, 19, inside.art)}
    </>
  );
  return { width, height, art };
}

function mouth(food: Drawing, laid: Drawing): Drawing {
  const shell = egg(laid);
  const [jaw, eye] = [9, 11];
  const depth = food.width + 2 * PAD + 4;
  const height = Math.max(food.height + 2 * (jaw + 10), shell.height + 12);
  const width = depth + shell.width + 14;
  const gape = height - 2 * jaw;
  const count = Math.floor((depth - 14) / 12);
  const teeth = (y: number, way: number) => `M3 ${y}${`l6 ${7 * way}l6 ${-7 * way}`.repeat(count)}`;
  const throat = `H${depth - 14}q14 0 14 14v${gape - 28}q0 14-14 14H4`;
  const hide =
    `M4 ${jaw}${throat}a4.5 4.5 0 0 0 0 ${jaw}H${width - 30}q30 0 30-30V30q0-30-30-30H4` +
    `a4.5 4.5 0 0 0 0 ${jaw}z`;
  const art = at(
    0,
    eye,
    <>
      <path d={`M4 ${jaw}${throat}z`} fill="#ffd9de" stroke="none" />
      <path d={teeth(jaw, 1) + teeth(height - jaw, -1)} fill="#fff" stroke-width={1.4} />
      <path d={hide} fill="#7fd47a" />
      <circle cx={depth - 6} cy={-2} r={9} fill="#fff" />
      <circle cx={depth - 9} cy={-1} r={3} fill={INK} />
      {at(PAD + 2, (height - food.height) / 2, food.art)}
      {at(depth + 7, (height - shell.height) / 2, shell.art)}
    </>,
  );
  return { width, height: height + eye, art };
}

function frame(inside: Drawing, network: number, sealed: boolean): Drawing {
  const [width, height, top] = [inside.width + 22, inside.height + 26, 24];
  const water = waterOf(network);
  const box = { y: top, width, height, rx: sealed ? 3 : 14 };
  const art = (
    <>
      {sealed ? (
        <>
          <rect {...box} fill="#e3e4ee" stroke-width={7} />
          <rect {...box} fill="none" stroke={water} stroke-width={3} />
          <path d="M23 12V9a8 8 0 0 1 16 0v3" fill="none" stroke-width={3.5} />
          <rect x={17} y={11} width={28} height={23} rx={4} fill={water} />
        </>
      ) : (
        <>
          <rect {...box} fill="#eaf8ff" stroke-dasharray="7 6" />
          <path d="M10 2h42L36 26v8H26v-8z" fill={water} />
        </>
      )}
      {at(31, sealed ? 22.5 : 12, beads(network))}
      {at(11, top + 15, inside.art)}
    </>
  );
  return { width, height: top + height + 2, art };
}

/** `spotAt` says which parts can be picked, by their paths from the whole shape. */
export function shapeDrawing(shape: Shape, spotAt?: SpotAt): Drawing {
  function part(inner: Shape, place: number): Drawing {
    const { art, ...size } = shapeDrawing(inner, (path) => spotAt?.([place, ...path]));
    const spot = spotAt?.([place]);
    const picked = (
      <Spot spot={spot} name={spot ? shapeName(inner) : ""} {...size}>
        {art}
      </Spot>
    );
    return { ...size, art: picked };
  }
  switch (shape.kind) {
    case "head":
      return headDrawing("calm");
    case "gap":
      return gapDrawing(44, shape.next);
    case "block":
    case "same":
      return blockDrawing(blockOf(shape), undefined, spotAt);
    case "open":
    case "sealed":
      return frame(part(shape.parts[0], 0), shape.network, shape.kind === "sealed");
    default: {
      const draw = { couple, fork, mouth }[shape.kind];
      return draw(part(shape.parts[0], 0), part(shape.parts[1], 1));
    }
  }
}
