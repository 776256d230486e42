/** A problem that the machine could not finish: how far it has come, and who helped. */

import { useLoad } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Await, Figures, plural } from "../shared/widgets";
import { type Column, Section, Table } from "./parts";
import { Closed, type Problem, percent } from "./problems";
import { staff } from "./staff";

type Standing = Schemas["OpenStanding"];

interface Props {
  problem: Problem;
  standing: Standing;
}

const COLUMNS: Column<Schemas["Helper"]>[] = [
  ["Player", ({ name }) => <bdi>{name}</bdi>],
  ["Steps", ({ steps }) => steps, "number"],
  ["With hints", ({ hinted_steps }) => hinted_steps, "number"],
  ["Proposal used", ({ proposed }) => (proposed ? "Yes" : null)],
];

const machineTime = ({ seconds }: Standing) => `${Math.ceil(seconds).toLocaleString("en")} s`;

export function OpenFigures({ problem, standing }: Props) {
  const { share_closed, pool, pool_limit, proposals, searches } = standing;
  return (
    <>
      <Closed share={share_closed} />
      <Figures
        items={[
          ["Cases closed", percent(share_closed)],
          [`Clauses in the pool, of ${pool_limit.toLocaleString("en")}`, pool],
          ["Open proposals", proposals],
          ["Players", problem.players],
          ["Levels won", problem.solved],
          ["Searches", searches],
          ["Time searched", machineTime(standing)],
        ]}
      />
      <p class="muted">
        The machine’s first search found no proof. Every clause that a player derives is checked and
        offered to a pool, and the machine searches again whenever the pool changes. The share of
        closed cases does not predict the time left: the last cases can be the hardest.
      </p>
    </>
  );
}

function aloneVerdict({ problem, standing }: Props): string {
  const time = `the same total time (${machineTime(standing)})`;
  if (standing.alone === null) {
    return problem.busy
      ? `The machine is now trying alone, for ${time}.`
      : "The machine could not be tried alone.";
  }
  return standing.alone
    ? `The machine alone also found a proof in ${time}, so it did not need the players.`
    : `The machine alone found no proof in ${time}.`;
}

export function Credit(props: Props) {
  const { id, steps } = props.problem;
  const loaded = useLoad(() => staff.get("/api/problems/{id}/credit", { path: { id } }), [id]);
  return (
    <Section title="Whose work the proof uses">
      <p>
        Players made {plural(steps.players, "step")} of the proof, and the machine {steps.machine}.{" "}
        {aloneVerdict(props)}
      </p>
      <Await of={loaded}>
        {({ players }) =>
          players.length > 0 && <Table label="Credit" columns={COLUMNS} rows={players} />
        }
      </Await>
    </Section>
  );
}
