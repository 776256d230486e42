/** One level, of any of the three games. */
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ApiError } from "../../shared/api";
import { reducedMotion, useWindowEvent } from "../../shared/hooks";
import { sentence } from "../../shared/widgets";
import { MarksContext, pieceOf } from "../art/spot";
import { buildingBoard } from "../building/board";
import { Notice } from "../lobby/notice";
import { matingBoard } from "../mating/board";
import { herdOf } from "../mating/herd";
import type { Play, View } from "../types";
import type { Board, Setting } from "./board";
import { useCasting } from "./casting";
import { Bar, type Tool, Tools, useShortcuts } from "./controls";
import { Finger } from "./finger";
import { fit } from "./fit";
import { useHand } from "./hand";
import { Help } from "./help";
import { nudge, useHints } from "./hints";
import { spotElement } from "./places";
import { useProposals } from "./proposals";
import { isMove, useSession } from "./session";
import { sound } from "./sound";
import { pieceElement, Stage } from "./stage";
import { Tricks } from "./tricks";
import { Wall } from "./wall";
import { cheerFor, type Surroundings, Won } from "./won";
import "./dialogs.css";
import "./play.css";
import "./spots.css";
import "./tricks.css";

function boardOf(view: View, setting: Setting): Board {
  if (view.game === "deduction") return buildingBoard(view, setting);
  return matingBoard(herdOf(view), setting);
}

interface Props {
  first: Play;
  around: Surroundings;
}

export function PlayScreen({ first, around }: Props) {
  const session = useSession(first);
  const { remark } = session;
  if (!(remark instanceof ApiError && remark.status === 404)) {
    return <Room session={session} around={around} />;
  }
  return (
    <Notice title="This room is gone" onward={first.source === "crowd" ? around.onward : undefined}>
      It has been taken away while you were in it.
    </Notice>
  );
}

interface RoomProps {
  session: ReturnType<typeof useSession>;
  around: Surroundings;
}

function Room({ session: { play, after, act, remark, setRemark }, around }: RoomProps) {
  const { view } = play;
  const { hint, ask, canAsk, thinking } = useHints(play, setRemark);
  const [dialog, setDialog] = useState<"help" | "tricks" | "won">();
  const layer = useRef<HTMLDivElement>(null);
  const acting = useRef<Stage>(null);
  const floor = useRef<HTMLElement>(null);

  const casting = useCasting(play, (trick, pieces) => act("use", { rule: trick.id, pieces }));
  const proposals = useProposals(play, setRemark);
  const errand = casting.errand ?? proposals.errand;

  const opening = play.can_undo || view.won ? null : play.opening;
  const shownMove = hint ? hint.move : opening;
  const board = useMemo(() => {
    const needed = hint?.pieces ?? [];
    const hidden = play.hidden.filter((piece) => !needed.includes(piece));
    return boardOf(view, { hidden, hinted: shownMove, needed, formulas: play.formulas });
  }, [play, hint]);
  const move = (made: string) => act("moves", { move: made });
  const hand = useHand(board, play.version, view.won, move, errand?.pick);
  const guide = shownMove && !errand ? board.pointing(shownMove) : undefined;
  const pointed = guide?.spots[hand.held === guide.spots[0] ? 1 : 0];
  const ringed = guide ? [] : (hint?.pieces ?? []).filter(board.isDrawn);
  const marks = { ...hand, hinted: errand?.picked ?? ringed.map(String) };

  const refit = () => fit(floor.current as HTMLElement);
  useLayoutEffect(refit, [board, errand?.advice]);
  useWindowEvent("resize", refit);

  useLayoutEffect(() => {
    const stage = new Stage(layer.current as HTMLElement);
    acting.current = stage;
    const moved = isMove(after) || after === "redo";
    if (moved || view.game === "deduction") {
      for (const piece of board.watched) pieceElement(piece)?.scrollIntoView({ block: "nearest" });
    }
    // Keep the keyboard's place, if what it was on has gone.
    if (after && document.activeElement === document.body) {
      (spotElement(board.watched[0] ?? -1) ?? floor.current)?.focus({ preventScroll: true });
    }
    setDialog(undefined);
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

  // Whoever picks up the next piece has seen enough of the last move, and of what was said of it.
  useLayoutEffect(() => {
    if (hand.held === null) return;
    acting.current?.clear();
    setRemark(undefined);
  }, [hand.held]);

  useLayoutEffect(() => {
    pieceElement(ringed[0] ?? -1)?.scrollIntoView({ block: "nearest" });
  }, [hint]);

  const heldPiece = pieceOf(hand.held ?? "");
  const canHide = !Number.isNaN(heldPiece) && board.canHide(heldPiece);
  const hide = () => canHide && act("hide", { piece: heldPiece });
  const show = () => play.hidden.length && act("show");
  const tools: Tool[] = [
    { icon: "undo", name: "Undo", key: "Z", disabled: !play.can_undo, use: () => act("undo") },
    { icon: "redo", name: "Redo", key: "Y", disabled: !play.can_redo, use: () => act("redo") },
    { icon: "reset", name: "Reset", key: "R", disabled: !play.can_undo, use: () => act("reset") },
    play.hidden.length > 0 && !canHide
      ? { icon: "show", name: `Show ${play.hidden.length}`, key: "S", use: show }
      : { icon: "hide", name: "Hide", key: "X", disabled: !canHide, use: hide },
    { icon: "spark", name: "Tricks", key: "T", use: () => setDialog("tricks") },
  ];
  if (play.hints) tools.push({ icon: "hint", name: "Hint", key: "H", disabled: !canAsk, use: ask });
  if (around.skip && !view.won) tools.push({ icon: "next", name: "Skip", use: around.skip });
  useShortcuts({
    z: () => act("undo"),
    y: () => act("redo"),
    r: () => act("reset"),
    h: ask,
    x: hide,
    s: show,
    t: () => setDialog("tricks"),
    escape: errand?.cancel ?? hand.release,
    "?": () => setDialog("help"),
  });

  function advice(): string {
    if (errand) return errand.advice;
    if (view.won) return cheerFor(view).advice;
    if (thinking) return "Thinking…";
    // The warning about a star stays in sight whatever else is said.
    if (hint && !guide) return nudge(hint, play, ringed.length > 0);
    if (hand.objection) return "";
    return hand.held === null && guide ? guide.words : board.advice(hand.held);
  }

  const close = () => setDialog(undefined);
  const fault = hand.objection ?? (remark instanceof Error && sentence(remark.message));
  const { tether } = hand;
  return (
    <MarksContext.Provider value={marks}>
      <div class={`play ${view.game}`} data-play={`${play.id}.${play.version}`} {...hand.handlers}>
        <Bar play={play} around={around} onHelp={() => setDialog("help")} />
        <Wall play={play} />
        <section class="floor" ref={floor} aria-label="The room" tabIndex={-1}>
          {board.floor}
        </section>
        <div class="dock">
          <div class="advice">
            <p role="status">
              <span class="unseen">{isMove(after) && hand.held === null ? board.news : ""}</span>{" "}
              {fault && <span class="objection">{fault} </span>}
              {typeof remark === "string" ? remark : advice()}
            </p>
            {errand && (
              <button type="button" onClick={errand.cancel}>
                Cancel
              </button>
            )}
            {hint?.move && !errand && (
              <button type="button" onClick={() => move(hint.move as string)}>
                Do it for me
              </button>
            )}
            {view.won && !errand && (
              <button type="button" onClick={() => setDialog("won")}>
                Result
              </button>
            )}
          </div>
          {errand?.panel ?? board.tray(hand.held, move)}
          {!errand && proposals.starters}
          <Tools tools={tools} />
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
      {dialog === "help" && <Help kind={view.game} onClose={close} />}
      {dialog === "tricks" && (
        <Tricks
          play={play}
          onUse={(trick) => {
            close();
            setRemark(undefined);
            casting.cast(trick);
          }}
          onClose={close}
        />
      )}
      {dialog === "won" && play.result && (
        <Won
          play={play}
          result={play.result}
          around={around}
          onAgain={around.afresh ?? (() => act("reset"))}
          onClose={close}
        />
      )}
    </MarksContext.Provider>
  );
}
