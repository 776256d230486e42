/** The bridge: a deduction goes out as a catabot level, and the win comes back as its proof. */
import { player, saveFile } from "../shared/api";
import { GraphView } from "../shared/graph";
import { useAction, useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Await, Failure, plural } from "../shared/widgets";
import { Board } from "./board";
import { type Cell, keyOf } from "./types";

export function ProveButton({ text, cell }: { text: string; cell: Cell }) {
  const { run, busy, error } = useAction();
  async function go() {
    const { id } = await player.post("/api/sweeper/proofs", { body: { text, cell } });
    location.assign(`/catabot#/play/${id}`);
  }
  return (
    <>
      <button type="button" disabled={busy} onClick={() => run(go)}>
        <Icon name="spark" /> Prove it with catabots
      </button>
      <Failure error={error} />
    </>
  );
}

export function ProofScreen({ id }: { id: string }) {
  const path = { id: Number(id) };
  const loaded = useLoad(() => player.get("/api/sweeper/proofs/{id}", { path }), [id]);
  return (
    <Await of={loaded}>
      {({ view, cell, colour, claim, clauses, proof }) => (
        <>
          <div class="layout">
            <section class="stack table">
              <h1>
                {proof ? "Proved" : "To prove"}: {claim}
              </h1>
              <Board
                view={view}
                label="Position"
                notes={new Map([[keyOf(cell), { ghost: colour, frame: "settled", words: claim }]])}
                spare={380}
              />
            </section>
            <aside class="stack">
              <section class={proof ? "card stack won" : "card stack"}>
                <p>
                  The {plural(clauses, "catabot")} say that the clues hold and yet this tile is
                  something else. A win shows that this cannot be.
                </p>
                {proof ? (
                  <>
                    <p>
                      Your win in {plural(proof.matings, "mating")} is now a certificate, and the
                      checker accepts it: <b>{proof.verdict}</b>.
                    </p>
                    <button
                      type="button"
                      class="primary"
                      onClick={() => saveFile("deduction.json", proof.certificate)}
                    >
                      <Icon name="download" /> Certificate
                    </button>
                    <p class="muted small">
                      Anyone can check it with <code>playproof verify deduction.json</code>.
                    </p>
                  </>
                ) : (
                  <a class="button primary" href={`/catabot#/play/${path.id}`}>
                    Play the level
                  </a>
                )}
              </section>
            </aside>
          </div>
          {proof && <GraphView graph={proof.graph} label="The proof" />}
        </>
      )}
    </Await>
  );
}
