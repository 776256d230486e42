/** One draft: its editor, and beside it the panels that work on its last correct text. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { owner } from "../shared/api";
import { useWindowEvent } from "../shared/hooks";
import { Tabs } from "../shared/widgets";
import type { Outline, Program } from "./api";
import { Balance } from "./balance";
import { type Draft, draftOf, keepDraft, keyOf, readDraft } from "./drafts";
import { Editor, type Place } from "./editor";
import { type Example, FileBar } from "./files";
import { History, type Line } from "./history";
import { useLatest } from "./hooks";
import { Invariants } from "./invariants";
import { Play } from "./play";
import { Playtests } from "./playtests";
import { Problems } from "./problems";
import { SignIn } from "./signin";
import { Trouble } from "./words";

const PANELS = [
  ["rules", "Rules"],
  ["play", "Play"],
  ["balance", "Balance"],
  ["invariants", "Invariants"],
  ["playtest", "Playtest"],
] as const;
type Panel = (typeof PANELS)[number][0];

const REPLAY_DELAY = 200;

/** A play to show as soon as a draft opens. */
export interface Arrival {
  line: Line;
  trace: number;
}

interface Props {
  opened: Draft;
  arrival?: Arrival;
  examples: Example[];
  allowed: boolean;
  onSignIn: () => void;
  onOpen: (draft: Draft, arrival?: Arrival) => void;
}

function useDraft(opened: Draft) {
  const [draft, setDraft] = useState(opened);
  const [safe, setSafe] = useState(() => keepDraft(opened));
  useWindowEvent("storage", () => {
    const stored = readDraft(draft.id);
    if (stored && stored.changed > draft.changed) setDraft(stored);
  });
  useWindowEvent("beforeunload", (event) => safe || event.preventDefault());
  function change(part: Partial<Draft>) {
    const next = { ...draft, ...part, changed: Date.now() };
    if (next.text === draft.text && next.name === draft.name) return;
    setDraft(next);
    setSafe(keepDraft(next));
  }
  return { draft, change, safe };
}

export function Workbench({ opened, arrival, examples, allowed, onSignIn, onOpen }: Props) {
  const { draft, change, safe } = useDraft(opened);
  const [panel, setPanel] = useState<Panel>("play");
  const [place, setPlace] = useState<Place>();
  const [wantedTrace, setTrace] = useState(arrival?.trace ?? 1);
  const [history] = useState(() => {
    const history = new History(keyOf(opened.id, "play"));
    if (arrival) history.load(arrival.line);
    return history;
  });

  const check = useLatest(
    allowed ? draft.text : null,
    (source) => owner.post("/api/studio/check", { body: { source } }),
    0,
  );
  const correct = useRef<{ source: string; outline: Outline }>(null);
  if (check.answer?.outline?.traces.length && check.question !== undefined) {
    correct.current = { source: check.question, outline: check.answer.outline };
  }
  const { source, outline } = correct.current ?? {};
  const trace = Math.min(wantedTrace, outline?.traces.length ?? 1);
  const name = draft.name.trim() || "program.cep";
  const program = useMemo(() => source && { source, name, trace }, [source, name, trace]);
  useEffect(() => {
    if (!program) return;
    // Replaying after every key would take the processor from checking the next one.
    const timer = setTimeout(() => history.use(program), history.view ? REPLAY_DELAY : 0);
    return () => clearTimeout(timer);
  }, [program]);

  function show(place: Place) {
    // On a narrow screen the editor is a panel of its own.
    if (matchMedia("(max-width: 899px)").matches) setPanel("rules");
    setPlace(place);
  }

  function replay(line: Line, rules?: Program) {
    if (rules && (rules.source !== source || rules.trace !== trace)) {
      return onOpen(draftOf(rules.name, rules.source), { line, trace: rules.trace });
    }
    history.load(line);
    setPanel("play");
  }

  const beside = panel === "rules" ? "play" : panel;
  // Typing must not wait for the panels to be drawn again.
  const panels = useMemo(() => {
    if (!program || !outline) return null;
    const common = { draft: draft.id, program, outline, onReplay: replay };
    return (
      <>
        <div class="panel" hidden={beside !== "play"}>
          <Play history={history} interactive={outline.interactive.length > 0} onShow={show} />
        </div>
        <div class="panel" hidden={beside !== "balance"}>
          <Balance {...common} />
        </div>
        <div class="panel" hidden={beside !== "invariants"}>
          <Invariants {...common} shown={beside === "invariants"} />
        </div>
        <div class="panel" hidden={beside !== "playtest"}>
          <Playtests {...common} shown={beside === "playtest"} />
        </div>
      </>
    );
  }, [program, beside]);

  const names = [
    ...(check.answer?.names ?? []),
    ...(outline?.stages ?? []).map((name) => ({ name, kind: "stage" })),
    ...(outline?.contexts ?? []).map((name) => ({ name, kind: "context" })),
  ];
  const faulty = check.answer !== undefined && check.question !== source;
  return (
    <div class={`studio showing-${panel}`}>
      <h1 class="unseen">Studio</h1>
      <div class="bar switch">
        <Tabs label="Panel" options={PANELS} value={panel} onChange={setPanel} />
        {outline && outline.traces.length > 1 && (
          <select
            aria-label="The trace to start from"
            value={trace}
            onChange={(event) => setTrace(Number(event.currentTarget.value))}
          >
            {outline.traces.map((stage, index) => (
              <option key={index} value={index + 1}>
                Trace {index + 1}: {stage}
              </option>
            ))}
          </select>
        )}
        {faulty && program && <span class="badge warn">Using the last rules that could run</span>}
      </div>
      <section class="rules" aria-label="Editor">
        <FileBar
          draft={draft}
          examples={examples}
          onRename={(name) => change({ name })}
          onOpen={onOpen}
        />
        {!safe && (
          <p class="failure" role="alert">
            This browser cannot keep the draft. Save it, or delete old drafts under Open.
          </p>
        )}
        <Editor
          text={draft.text}
          onChange={(text) => change({ text })}
          names={names}
          checked={check.answer}
          checkedText={check.question}
          place={place}
        />
        {check.answer && <Problems diagnostics={check.answer.diagnostics} onShow={show} />}
        {check.error && (
          <div class="row alert">
            <Trouble error={check.error} />
            <button type="button" onClick={check.retry}>
              Try again
            </button>
          </div>
        )}
      </section>
      <div class="beside">
        {!allowed && <SignIn onDone={onSignIn} />}
        {allowed && panels}
        {!program && (faulty || check.error) && (
          <p class="empty">
            Play begins once the rules have no errors, and a <code>#trace</code> to start from.
          </p>
        )}
      </div>
    </div>
  );
}
