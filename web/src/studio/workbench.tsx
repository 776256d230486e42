/** One draft: its editor, and beside it the panels that work on its last correct text. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { owner } from "../shared/api";
import { useWindowEvent } from "../shared/hooks";
import { Tabs } from "../shared/widgets";
import type { Outline } from "./api";
import { type Draft, draftOf, keepDraft, nameOf, readDraft } from "./drafts";
import { Editor } from "./editor";
import { Export } from "./export";
import { type Example, FileBar } from "./files";
import { History } from "./history";
import { useLatest, useWatched } from "./hooks";
import { PANELS, type Panel, Panels } from "./panels";
import type { Place } from "./places";
import type { Line } from "./plays";
import { Playtests } from "./playtests";
import { Problems } from "./problems";
import { SignIn } from "./signin";
import { Trouble } from "./words";

const REPLAY_DELAY = 400;

/** A play to show as soon as a draft opens, and the draft that was open before. */
export interface Arrival {
  line: Line;
  from: Draft;
}

interface Props {
  opened: Draft;
  arrival?: Arrival;
  examples: Example[];
  allowed: boolean;
  onSignIn: () => void;
  onOpen: (draft: Draft, arrival?: Arrival) => void;
}

/** Follows what other tabs type. `rescued` is a text of theirs that this tab had not seen. */
function useDraft(opened: Draft) {
  const [draft, setDraft] = useState(() => readDraft(opened.id) ?? opened);
  const [safe, setSafe] = useState(() => keepDraft(draft));
  const [rescued, setRescued] = useState<Draft>();
  // Several keys can be typed between two renderings.
  const latest = useRef(draft);
  function take(next: Draft) {
    latest.current = next;
    setDraft(next);
  }
  useWindowEvent("storage", () => {
    const stored = readDraft(draft.id);
    if (stored && stored.changed !== latest.current.changed) take(stored);
  });
  function change(part: Partial<Draft>) {
    const before = latest.current;
    const next = { ...before, ...part, changed: Date.now() };
    if (next.text === before.text && next.name === before.name) return;
    const stored = readDraft(draft.id);
    take(next);
    setSafe(keepDraft(next));
    // A tab that was asleep has missed the news of the other's typing.
    if (stored && stored.text !== before.text) setRescued(draftOf(nameOf(stored), stored.text));
  }
  return { draft, change, safe, rescued };
}

export function Workbench({ opened, arrival, examples, allowed, onSignIn, onOpen }: Props) {
  const { draft, change, safe, rescued } = useDraft(opened);
  const [panel, setPanel] = useState<Panel>("play");
  const [place, setPlace] = useState<Place>();
  const [history] = useState(() => {
    const history = new History(opened.id);
    if (arrival) history.load(arrival.line);
    return history;
  });
  const allSafe = useWatched(history, () => history.safe) && safe;
  useWindowEvent("storage", () => history.reread());
  useWindowEvent("beforeunload", (event) => allSafe || event.preventDefault());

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
  const wantedTrace = useWatched(history, () => history.trace);
  const trace = Math.min(wantedTrace, outline?.traces.length ?? 1);
  const name = nameOf(draft);
  const program = useMemo(
    () => (source ? { source, name, trace } : undefined),
    [source, name, trace],
  );
  useEffect(() => {
    if (!source || !outline) return;
    // Replaying after every key would take the processor from checking the next one.
    const delay = history.view ? REPLAY_DELAY : 0;
    const timer = setTimeout(() => history.use({ source, name, outline }), delay);
    return () => clearTimeout(timer);
  }, [source, name]);

  function show(place: Place) {
    // On a narrow screen the editor is a panel of its own.
    if (matchMedia("(max-width: 899px)").matches) setPanel("rules");
    setPlace(place);
  }

  /** A play that was made under other `rules` opens in a draft of those. */
  function replay(line: Line, rules = program) {
    const whole = { ...line, trace: rules?.trace };
    if (rules && rules.source !== source) {
      return onOpen(draftOf(rules.name, rules.source), { line: whole, from: draft });
    }
    history.load(whole);
    setPanel("play");
  }

  const beside = panel === "rules" ? "play" : panel;
  // Typing must not wait for the panels to be drawn again.
  const panels = useMemo(() => {
    if (!program || !outline) return null;
    const given = { draft: draft.id, program, outline, history, shown: beside };
    return <Panels {...given} onPanel={setPanel} onShow={show} onReplay={replay} />;
  }, [program, beside]);

  const faulty = check.answer !== undefined && check.question !== source;
  const isCurrent = source === draft.text;
  return (
    <div class={`studio showing-${panel}`}>
      <h1 class="unseen">Studio</h1>
      <div class="bar switch">
        <Tabs label="Panel" options={PANELS} value={panel} onChange={setPanel} />
        {outline && outline.traces.length > 1 && (
          <select
            aria-label="The trace to start from"
            value={trace}
            onChange={(event) => history.startFrom(Number(event.currentTarget.value))}
          >
            {outline.traces.map((stage, index) => (
              <option key={index} value={index + 1}>
                Trace {index + 1}: {stage}
              </option>
            ))}
          </select>
        )}
        {faulty && program && <span class="badge warn">Using the last rules that could run</span>}
        {arrival && arrival.from.id !== draft.id && (
          <p class="notice row spread" role="status">
            <span>
              That play was made under other rules, so they are open here as <b>{name}</b>. Your
              draft is unchanged.
            </span>
            <button type="button" onClick={() => onOpen(arrival.from)}>
              Back to {nameOf(arrival.from)}
            </button>
          </p>
        )}
        {rescued && (
          <p class="notice" role="status">
            Another tab had changed this draft. Its text is kept as <b>{rescued.name}</b>.
          </p>
        )}
        {!allSafe && (
          <p class="failure" role="alert">
            This browser cannot keep the draft or its plays. Save it, or delete old drafts under
            Open.
          </p>
        )}
      </div>
      <section class="rules" aria-label="Editor">
        <FileBar
          draft={draft}
          examples={examples}
          onRename={(name) => change({ name })}
          onOpen={onOpen}
        >
          {allowed && <Export program={{ source: draft.text, name, trace }} onShow={show} />}
        </FileBar>
        <Editor
          text={draft.text}
          onChange={(text) => change({ text })}
          served={allowed}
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
        {allowed && beside === "playtest" && (
          <div class="panel">
            <Playtests
              program={isCurrent ? program : undefined}
              outline={outline}
              faulty={faulty}
              onReplay={replay}
            />
          </div>
        )}
        {!program && beside !== "playtest" && (faulty || check.error) && (
          <p class="empty">
            Play begins once the rules have no errors, and a <code>#trace</code> to start from.
          </p>
        )}
      </div>
    </div>
  );
}
