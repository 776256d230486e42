/** The rules, in pictures. */
import { Dialog } from "../../shared/widgets";
import { type Drawing, inRow, Picture } from "../art/drawing";
import { looseBrick } from "../art/fuel";
import { body, bot, brick, joined, plug, socket, tank } from "../art/samples";
import { type Shape, shapeDrawing } from "../art/shape";
import type { Kind } from "../types";

const ARROW: Drawing = {
  width: 30,
  height: 44,
  art: <path d="M2 10h24M17 1l9 9-9 9" fill="none" stroke="#5546d8" stroke-width={4} />,
};

const row = (...parts: Drawing[]) => inRow(parts, 16);
const [A, B] = [body(0), body(1)];
const framed = (kind: "open" | "sealed"): Shape => ({
  kind,
  network: 0,
  parts: [body(0, { tank: 0, marked: true })],
});
const HEAD: Shape = { kind: "head", parts: [] };
const shapes = (...all: Shape[]) => row(...all.map((shape) => shapeDrawing(shape)));

const RULES: Record<Kind, () => [string, Drawing][]> = {
  propositional: () => [
    [
      "Only a bare head fits through the door. Mate a block that has plugs with the same kind of block that has sockets, and both vanish.",
      row(bot(plug(1)), bot(socket(1)), ARROW, bot()),
    ],
    [
      "The child gets all the other blocks, one of each. Its parents stay, and can mate again.",
      row(bot(plug(0), plug(2)), bot(socket(0), plug(2)), ARROW, bot(plug(2))),
    ],
  ],
  "first-order": () => [
    [
      "As in Rescue, make a bare head. But a plug fits a socket only if their fuel is the same.",
      row(bot(plug(0, brick(1))), bot(socket(0, brick(1))), ARROW, bot()),
    ],
    [
      "A brick that is dropped into a tank appears in every tank piped to it. Dropping is free, and in later levels it happens by itself.",
      row(
        looseBrick(1, 0),
        bot(socket(0, tank(0)), plug(1, tank(0))),
        ARROW,
        bot(socket(0, brick(1)), plug(1, brick(1))),
      ),
    ],
    [
      "Pipe two tanks together, or squeeze two blocks, and blocks that become alike melt into one.",
      row(bot(plug(0, tank(0)), plug(0, tank(1))), ARROW, bot(plug(0, tank(0)))),
    ],
    [
      "A balance with plugs swaps stacks. Pick one pan, then a stack like it on any block, and the child gets what is on the other pan.",
      row(
        bot({ ...plug(0, brick(0), brick(1)), balance: true }),
        bot(plug(2, brick(0))),
        ARROW,
        bot(plug(2, brick(1))),
      ),
    ],
    [
      "A balance with sockets vanishes if its pans are the same: pick one pan, then the other. Balances also mate like other blocks, and can be turned round.",
      row(bot({ ...socket(0, brick(0), brick(0)), balance: true }), ARROW, bot()),
    ],
  ],
  deduction: () => [
    [
      "Build the blueprint with the flag. Any blueprint is built once a body like it stands in its room, or in a room around it.",
      shapes(A),
    ],
    [
      "Pick a couple, then the half to break off. To build one, pick its blueprint, then a half.",
      shapes(joined("couple", A, B)),
    ],
    [
      "Pick a mouth, then its food, and its egg hatches. If the food is missing, pick the blueprint that needs the egg. To build a mouth, pick its food: a room opens with that as your guest.",
      shapes(joined("mouth", A, B)),
    ],
    [
      "To build a fork, pick one prong. To use a fork, pick it, then a blueprint, and build that in a room for each prong.",
      shapes(joined("fork", A, B)),
    ],
    [
      "A bare head grows into any blueprint. Flip a blueprint, and a room opens whose guest eats it: a bare head there builds it.",
      shapes(HEAD),
    ],
    [
      "Pick a funnel, then a brick, which fills the tanks with the same beads. To build a funnel, build its inside for a new, black brick.",
      shapes(framed("open")),
    ],
    [
      "A lock hides one brick. To build a lock, pick the brick to hide. To use one, pick it, then a blueprint: in the room that opens, its brick is a new, black one.",
      shapes(framed("sealed")),
    ],
    [
      "Pick a balance, then a brick like the one on either pan, to swap it for the other.",
      shapes({ kind: "same", parts: [brick(0), brick(1)] }),
    ],
  ],
};

const KEYS = [
  ["Arrows", "look around"],
  ["Enter", "pick"],
  ["Esc", "let go"],
  ["Z", "undo"],
  ["Y", "redo"],
  ["R", "reset"],
  ["H", "hint"],
  ["T", "tricks"],
  ["X", "hide"],
  ["S", "show"],
];

export function Help({ kind, onClose }: { kind: Kind; onClose: () => void }) {
  return (
    <Dialog title="How to play" class="help" onClose={onClose}>
      {RULES[kind]().map(([words, drawing]) => (
        <figure key={words}>
          <Picture of={drawing} />
          <figcaption>{words}</figcaption>
        </figure>
      ))}
      <p>
        Tap one thing and then another, or drag. Win within par for three stars. Undo gives the step
        back, and hiding only clears the view. Moves that you make often can be saved as a trick.
      </p>
      <p class="row keys">
        {KEYS.map(([key, use]) => (
          <span key={key}>
            <kbd>{key}</kbd> {use}
          </span>
        ))}
      </p>
      <button type="button" class="primary" onClick={onClose}>
        Got it
      </button>
    </Dialog>
  );
}
