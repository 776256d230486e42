/** The panels beside the editor. All stay mounted, so that work goes on in those out of sight. */
import type { ComponentChildren } from "preact";
import type { Outline, Program } from "./api";
import { Balance } from "./balance";
import { BestPlay, useBestPlay } from "./best";
import type { History } from "./history";
import { Invariants } from "./invariants";
import type { Place } from "./places";
import { Play } from "./play";
import type { Line } from "./plays";
import { SoftLocks } from "./softlocks";
import { Tuning } from "./tuning";

export const PANELS = [
  ["rules", "Rules"],
  ["play", "Play"],
  ["best", "Best play"],
  ["locks", "Soft-locks"],
  ["balance", "Balance"],
  ["tuning", "Tuning"],
  ["invariants", "Invariants"],
  ["playtest", "Playtest"],
] as const;
export type Panel = (typeof PANELS)[number][0];

interface Props {
  shown: Panel;
  draft: string;
  program: Program;
  outline: Outline;
  history: History;
  onPanel: (panel: Panel) => void;
  onShow: (place: Place) => void;
  onReplay: (line: Line, program?: Program) => void;
}

/** Those that need rules which can run. */
export function Panels({ shown, history, onPanel, onShow, ...common }: Props) {
  const best = useBestPlay(history);
  const panel = (name: Panel, content: ComponentChildren) => (
    <div class="panel" hidden={shown !== name}>
      {content}
    </div>
  );
  function visit(at: number) {
    history.seek(at);
    onPanel("play");
  }
  return (
    <>
      {panel(
        "play",
        <Play history={history} outline={common.outline} advice={best.advice} onShow={onShow} />,
      )}
      {panel("best", <BestPlay {...common} best={best} onVisit={visit} />)}
      {panel("locks", <SoftLocks {...common} />)}
      {panel("balance", <Balance {...common} />)}
      {panel("tuning", <Tuning {...common} />)}
      {panel("invariants", <Invariants {...common} shown={shown === "invariants"} />)}
    </>
  );
}
