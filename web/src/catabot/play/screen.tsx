/** One level, of any of the three games. */
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { reducedMotion, useStored, useWindowEvent } from "../../shared/hooks";
import { Icon, type IconName } from "../../shared/icons";

import { MarksContext, pieceOf } from "../art/spot";
import { buildingBoard } from "../building/board";
import { matingBoard } from "../mating/board";
import { herdOf } from "../mating/herd";
import type { Play, Trick, View } from "../types";
import type { Board, Setting } from "./board";
import { Finger } from "./finger";
import { fit } from "./fit";
import { steer, useHand } from "./hand";
import { Help } from "./help";
import { nudge, useHints } from "./hints";
import { spotElement } from "./places";
import { isMove, useSession } from "./session";
import { sound } from "./sound";
import { pieceElement, Stage } from "./stage";
import { type Casting, castingAdvice, Example, Tricks } from "./tricks";
import { Wall } from "./wall";
import { type Surroundings, Won } from "./won";
import "./dialogs.css";
import "./play.css";
import "./spots.css";
import "./tricks.css";

function boardOf(view: View, setting: Setting): Board {
  if (view.game === "deduction") return buildingBoard(view, setting);
  return matingBoard(herdOf(view), setting);
}

interface ToolProps {
  icon: IconName;
  name: string;
  keys?: string;
  disabled?: boolean;
  onClick: () => void;
}

function Tool({ icon, name, keys, ...rest }: ToolProps) {
  return (
    <button type="button" title={keys && `${name} (${keys})`} aria-keyshortcuts={keys} {...rest}>
      <Icon name={icon} />
      <span>{name}</span>
    </button>
  );
}

export function PlayScreen({ first, around }: { first: Play; around: Surroundings }) {
  const { play, after, act, error, setError } = useSession(first);
  const { view } = play;
  const { hint, ask, canAsk, thinking } = useHints(play, setError);
  const [dialog, setDialog] = useState<"help" | "tricks" | "won">();
  const [casting, setCasting] = useState<Casting>();
  const [audible, setAudible] = useStored("sound", true);
  const layer = useRef<HTMLDivElement>(null);
  const acting = useRef<Stage>(null);
  const floor = useRef<HTMLElement>(null);

  const opening = play.can_undo || view.won ? null : play.opening;
  const shownMove = hint ? hint.move : opening;
  const level = play.source === "campaign" ? play.number : null;
  const board = useMemo(() => {
    const hidden = play.hidden.filter((piece) => !hint?.pieces.includes(piece));
    return boardOf(view, { hidden, hinted: shownMove, needed: hint?.pieces ?? [], level });
  }, [play, hint]);
  const move = (made: string) => act("moves", { move: made });
  const hand = useHand(board, play.version, view.won, move, casting && collect);
  const guide = shownMove && !casting ? board.pointing(shownMove) : undefined;
  const pointed = guide?.spots[hand.held === guide.spots[0] ? 1 : 0];
  const ringed = casting?.picked ?? (guide ? undefined : hint?.pieces);
  const marks = { ...hand, hinted: ringed?.map(String) ?? [] };

  function cast(trick: Trick, picked: number[] = []) {
    const ready = picked.length === trick.pieces.length;
    hand.release();
    setDialog(undefined);
    setError(undefined);
    setCasting(ready ? undefined : { trick, picked });
    if (ready) act("use", { rule: trick.id, pieces: picked });
  }

  function collect(piece: number) {
    if (!casting || Number.isNaN(piece)) return;
    sound("pick");
    cast(casting.trick, [...casting.picked, piece]);
  }

  const refit = () => fit(floor.current as HTMLElement);
  useLayoutEffect(refit, [board, casting?.trick]);
  useWindowEvent("resize", refit);

  useLayoutEffect(() => {
    const stage = new Stage(layer.current as HTMLElement);
    acting.current = stage;
    const moved = isMove(after) || after === "redo";
    const newest = (view.game === "deduction" ? view.pieces : view.catabots).length - 1;
    if (moved) pieceElement(newest)?.scrollIntoView({ block: "nearest" });
    // Keep the keyboard's place, if what it was on has gone.
    if (after && document.activeElement === document.body) {
      (spotElement(newest) ?? floor.current)?.focus({ preventScroll: true });
    }
    setDialog(undefined);
    setCasting(undefined);
    (async () => {
      const acted = moved && !reducedMotion();
      if (moved && !view.won) sound("move");
      if (acted) await board.enact(stage);
      if (!view.won) return;
      if (moved) sound("win");
      if (acted) await stage.escape(board.winner);
      setDialog("won");
    })();
    return () => stage.clear();
  }, [play]);

  // Whoever picks up the next piece has seen enough of the last move.
  useLayoutEffect(() => {
    if (hand.held !== null) acting.current?.clear();
  }, [hand.held]);

  useLayoutEffect(() => {
    pieceElement(hint?.pieces[0] ?? -1)?.scrollIntoView({ block: "nearest" });
  }, [hint]);

  const heldPiece = pieceOf(hand.held ?? "");
  const canHide = !Number.isNaN(heldPiece) && board.canHide(heldPiece);
  const hide = () => canHide && act("hide", { piece: heldPiece });
  const shortcuts: Record<string, () => void> = {
    z: () => act("undo"),
    y: () => act("redo"),
    r: () => act("reset"),
    h: ask,
    x: hide,
    s: () => play.hidden.length && act("show"),
    t: () => setDialog("tricks"),
    escape: () => (casting ? setCasting(undefined) : hand.release()),
    "?": () => setDialog("help"),
  };
  useWindowEvent("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.altKey) return;
    const typed = event.key.toLowerCase();
    const key = typed === "z" && event.shiftKey ? "y" : typed;
    if ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key)) return;
    shortcuts[key]?.();
    if (key in shortcuts || steer(event.key)) event.preventDefault();
  });

  function advice(): string {
    if (view.won) return view.game === "deduction" ? "It is built!" : "A bare head!";
    if (casting) return castingAdvice(casting);
    if (thinking) return "Thinking…";
    if (hand.objection) return hand.objection;
    if (hand.held === null && guide) return guide.words;
    return hand.held === null && hint
      ? nudge(hint, play.hinted || play.lesson !== "")
      : board.advice(hand.held);
  }

  const { tether } = hand;
  return (
    <MarksContext.Provider value={marks}>
      <div class={`play ${view.game}`} data-play={`${play.id}.${play.version}`} {...hand.handlers}>
        <div class="bar">
          <a class="button quiet" href={around.back} aria-label="Back">
            <Icon name="back" />
          </a>
          <h1>{around.title}</h1>
          <p class={play.par !== null && view.steps > play.par ? "count over" : "count"}>
            Steps <b>{view.steps}</b>
            {play.par !== null && <span> · par {play.par}</span>}
          </p>
          <button
            type="button"
            class="quiet"
            aria-label="Sound"
            aria-pressed={audible}
            onClick={() => setAudible(!audible)}
          >
            <Icon name={audible ? "sound" : "mute"} />
          </button>
          <button type="button" class="quiet" aria-label="How to play" onClick={shortcuts["?"]}>
            <Icon name="help" />
          </button>
        </div>
        <Wall play={play} />
        <section class="floor" ref={floor} aria-label="The room" tabIndex={-1}>
          {board.floor}
        </section>
        <div class="dock">
          <div class={`advice${error || hand.objection ? " objection" : ""}`}>
            <p role="status">
              <span class="unseen">{isMove(after) && hand.held === null ? board.news : ""}</span>{" "}
              {error?.message ?? advice()}
            </p>
            {casting && (
              <button type="button" onClick={() => setCasting(undefined)}>
                Cancel
              </button>
            )}
            {hint?.move && !casting && (
              <button type="button" onClick={() => move(hint.move as string)}>
                Do it for me
              </button>
            )}
            {view.won && (
              <button type="button" onClick={() => setDialog("won")}>
                Result
              </button>
            )}
          </div>
          {casting ? (
            <div class="casting">
              <Example trick={casting.trick} picked={casting.picked.length} />
            </div>
          ) : (
            board.tray(hand.held, move)
          )}
          <div class="tools">
            <Tool
              icon="undo"
              name="Undo"
              keys="Z"
              disabled={!play.can_undo}
              onClick={() => act("undo")}
            />
            <Tool
              icon="redo"
              name="Redo"
              keys="Y"
              disabled={!play.can_redo}
              onClick={() => act("redo")}
            />
            <Tool
              icon="reset"
              name="Reset"
              keys="R"
              disabled={!play.can_undo}
              onClick={() => act("reset")}
            />
            {play.hidden.length > 0 && !canHide ? (
              <Tool
                icon="show"
                name={`Show ${play.hidden.length}`}
                keys="S"
                onClick={() => act("show")}
              />
            ) : (
              <Tool icon="hide" name="Hide" keys="X" disabled={!canHide} onClick={hide} />
            )}
            <Tool icon="spark" name="Tricks" keys="T" onClick={() => setDialog("tricks")} />
            {play.hints && (
              <Tool icon="hint" name="Hint" keys="H" disabled={!canAsk} onClick={ask} />
            )}
            {around.skip && !view.won && (
              <Tool icon="next" name="Skip" onClick={() => around.skip?.().catch(setError)} />
            )}
          </div>
        </div>
        <div class="stage" ref={layer} aria-hidden="true" />
        {tether && (
          <svg class="tether" aria-hidden="true">
            <path d={`M${tether[0].x} ${tether[0].y}L${tether[1].x} ${tether[1].y}`} />
            <circle cx={tether[1].x} cy={tether[1].y} r={9} />
          </svg>
        )}
        {pointed && !dialog && <Finger at={pointed} />}
      </div>
      {dialog === "help" && <Help kind={view.game} onClose={() => setDialog(undefined)} />}
      {dialog === "tricks" && (
        <Tricks play={play} onUse={cast} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "won" && play.result && (
        <Won
          play={play}
          result={play.result}
          around={around}
          onAgain={around.afresh ?? (() => act("reset"))}
          onClose={() => setDialog(undefined)}
        />
      )}
    </MarksContext.Provider>
  );
}
