/** The bridge: a deduction goes out as a catabot level, and the win comes back as its proof. */
import { player, saveFile } from "../shared/api";
import { GraphView } from "../shared/graph";
import { useAction, useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Await, Failure, plural } from "../shared/widgets";
import { Board } from "./board";
import { save, saved } from "./saved";
import { type Cell, keyOf } from "./types";

export function ProveButton(body: { text: string; cell: Cell; last_step?: boolean }) {
  const { run, busy, error } = useAction();
  async function go() {
    const { id } = await player.post("/api/sweeper/proofs", { body });
    save("proof", { play: id, from: location.hash });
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
  const origin = saved("proof");
  const back = origin?.play === path.id ? origin.from : "#/play";
  return (
    <Await of={loaded}>
      {({ view, position, cell, colour, claim, clauses, proof }) => (
        <>
          <div class="layout">
            <section class="stack table">
              <div class="row spread heading">
                <h1>
                  {proof ? "Proved" : "To prove"}: {claim}
                </h1>
                <a class="button" href={back}>
                  <Icon name="back" /> Back to the board
                </a>
              </div>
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
                    <button type="button" onClick={() => saveFile("position.txt", position)}>
                      <Icon name="download" /> Position
                    </button>
                    <p class="muted small">
                      Anyone can check it with{" "}
                      <code>playproof verify deduction.json --against position.txt</code>.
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
