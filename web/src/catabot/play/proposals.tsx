/** Proposing a lemma (a wish) or a split into cases, by picking blocks in the room. */
import { useState } from "preact/hooks";
import { player } from "../../shared/api";
import type { Block } from "../art/block";
import { blockSpot, catabotDrawing, catabotName } from "../art/catabot";
import { Picture } from "../art/drawing";
import { herdOf } from "../mating/herd";
import type { FuelBlock, FuelView, PlainView, Play } from "../types";
import type { Errand } from "./errand";
import { sound } from "./sound";

type Form = "lemma" | "cases";

const WORDS: Record<Form, { start: string; advice: string; send: string; sent: string }> = {
  lemma: {
    start: "Wish for a catabot",
    advice: "Which catabot would help, if you had it? Pick its blocks, from any in the room.",
    send: "Send the wish",
    sent: "Your wish is sent. If it can be bred, other players will get a room for it.",
  },
  cases: {
    start: "Split on a block",
    advice: "Pick one block. The work is split in two: one half gets its plug, and one its socket.",
    send: "Send the split",
    sent: "Your split is sent. Other players will get rooms for its two halves.",
  },
};

const placeOf = (spot: string) => spot.split(".").map(Number) as [number, number];

function hasTank(view: FuelView, piece: number, index: number): boolean {
  const among = (stacks: FuelBlock["fuel"]): boolean =>
    stacks.some((stack) => "tank" in stack || among(stack.on));
  return among(view.catabots[piece]?.blocks[index]?.fuel ?? []);
}

/** The picked blocks as one catabot. Tanks stay piped only if they came from the same one. */
function fuelBlocks(view: FuelView, picked: string[]): FuelBlock[] {
  const networks: string[] = [];
  function renumbered(stacks: FuelBlock["fuel"], piece: number): FuelBlock["fuel"] {
    return stacks.map((stack) => {
      if ("on" in stack) return { ...stack, on: renumbered(stack.on, piece) };
      const network = `${piece} ${stack.tank}`;
      if (!networks.includes(network)) networks.push(network);
      return { tank: networks.indexOf(network) };
    });
  }
  return picked.map(placeOf).map(([piece, index]) => {
    const block = view.catabots[piece]?.blocks[index] as FuelBlock;
    return { ...block, fuel: renumbered(block.fuel, piece) };
  });
}

/** The picked blocks, as the server takes them and as they are drawn. */
function assembled(view: PlainView | FuelView, picked: string[]) {
  const { catabots } = herdOf(view);
  const drawn = picked.map(placeOf).map(([piece, index]) => catabots[piece]?.[index] as Block);
  if (view.game === "propositional") {
    const sent = picked.map(placeOf).map(([piece, index]) => view.catabots[piece]?.[index] ?? 0);
    return { sent, drawn };
  }
  const sent = fuelBlocks(view, picked);
  return { sent, drawn: drawn.map((block, at) => ({ ...block, fuel: sent[at]?.fuel ?? [] })) };
}

function Preview({ blocks }: { blocks: Block[] }) {
  return (
    <span class="sample" role="img" aria-label={catabotName(blocks)}>
      <Picture of={catabotDrawing(blocks)} />
    </span>
  );
}

const opposite = (block: Block): Block => ({
  ...block,
  tip: block.tip === "plug" ? "socket" : "plug",
});

/** `report` is given the outcome of sending: words of thanks, or the refusal. */
export function useProposals(play: Play, report: (outcome: string | Error | undefined) => void) {
  const [draft, setDraft] = useState<{ form: Form; picked: string[]; version: number }>();
  const [sending, setSending] = useState(false);
  const { view, version, id } = play;
  if (!play.open || view.game === "deduction") return {};

  function begin(form: Form) {
    report(undefined);
    setDraft({ form, picked: [], version });
  }

  const starters = (
    <div class="row proposing">
      {(["lemma", "cases"] as const).map((form) => (
        <button type="button" key={form} onClick={() => begin(form)}>
          {WORDS[form].start}
        </button>
      ))}
    </div>
  );
  if (draft?.version !== version) return { starters };
  const { form, picked } = draft;
  const { sent, drawn } = assembled(view, picked);

  async function send() {
    setSending(true);
    try {
      const body = form === "lemma" ? { lemma: sent } : { cases: sent[0] };
      await player.post("/api/plays/{id}/proposals", { path: { id }, body });
      setDraft(undefined);
      report(WORDS[form].sent);
    } catch (refusal) {
      report(refusal as Error);
    } finally {
      setSending(false);
    }
  }

  const errand: Errand = {
    pick(spot) {
      const [piece, index] = placeOf(spot);
      if (index === undefined || Number.isNaN(piece)) {
        return report(new Error("Pick a block, and not a head."));
      }
      const block = blockSpot(piece, index);
      if (form === "cases" && view.game === "first-order" && hasTank(view, piece, index)) {
        return report(new Error("A split needs a block that carries no tank."));
      }
      const others = form === "lemma" ? picked.filter((each) => each !== block) : [];
      sound("pick");
      report(undefined);
      setDraft({ form, version, picked: picked.includes(block) ? others : [...others, block] });
    },
    picked,
    advice: WORDS[form].advice,
    panel: (
      <div class="casting draft">
        <div class="example">
          <Preview blocks={drawn} />
          {form === "cases" && drawn.length > 0 && <Preview blocks={drawn.map(opposite)} />}
        </div>
        <button type="button" class="primary" disabled={sending || !picked.length} onClick={send}>
          {WORDS[form].send}
        </button>
      </div>
    ),
    cancel: () => setDraft(undefined),
  };
  return { starters, errand };
}
