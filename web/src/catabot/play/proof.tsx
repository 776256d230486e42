/** The proof that a win is, with a key from its names to the pieces. */
import { player, saveFile } from "../../shared/api";
import { ProofViewer } from "../../shared/graph";
import { useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import type { Schemas } from "../../shared/schema";
import { Await } from "../../shared/widgets";
import { type Block, blockDrawing, nameOf } from "../art/block";
import { Picture } from "../art/drawing";
import { looseBrick, stackName } from "../art/fuel";
import { hasStacks } from "../building/parts";
import { atomsOf } from "../mating/herd";
import type { Play, View } from "../types";

const READINGS = {
  mating:
    "A catabot says that at least one of its blocks holds: a plug as it is, and a socket denied.",
  building:
    "A couple is “and”, a fork “or”, a mouth “if, then”, a funnel “for all”, and a lock “there is”.",
};

function Meaning({ view, entry }: { view: View; entry: Schemas["LegendEntry"] }) {
  const { name, piece, look, arity } = entry;
  const kind = view.game === "propositional" ? atomsOf(view).indexOf(look) : look;
  const block: Block = { kind, tip: view.game === "deduction" ? "foot" : "plug", fuel: [] };
  const [drawing, label] =
    piece === "brick"
      ? [looseBrick(look, arity), stackName({ brick: look, on: [] })]
      : [blockDrawing(block), nameOf(block)];
  return (
    <li>
      <span role="img" aria-label={label}>
        <Picture of={drawing} />
      </span>
      <bdi>{name}</bdi>
    </li>
  );
}

export function Proof({ play: { id, view } }: { play: Play }) {
  const proof = useLoad(() => player.get("/api/plays/{id}/proof", { path: { id } }), [id]);
  // A workshop always has a spare brick, even where no block can carry one.
  const hasBricks = view.game !== "deduction" || hasStacks(view);
  const download = (words: string, file: string, content: string) =>
    content && (
      <button type="button" onClick={() => saveFile(file, content)}>
        <Icon name="download" />
        {words}
      </button>
    );
  return (
    <Await of={proof}>
      {({ graph, text, certificate, latex, legend }) => (
        <>
          <p>
            Every piece was a statement of logic, and each of your moves drew a conclusion. These
            are the ones that your win rests on.{" "}
            {READINGS[view.game === "deduction" ? "building" : "mating"]} A bare head is “false”.
          </p>
          <ul class="legend" aria-label="What the names stand for">
            {legend
              .filter(({ piece }) => hasBricks || piece === "block")
              .map((entry) => (
                <Meaning key={`${entry.piece}${entry.look}`} view={view} entry={entry} />
              ))}
          </ul>
          <ProofViewer graph={graph} text={text} />
          <p class="row">
            {download("Certificate", "proof.json", certificate)}
            {download("LaTeX", "proof.tex", latex)}
          </p>
        </>
      )}
    </Await>
  );
}
