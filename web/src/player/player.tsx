/** One view of a play, and the means to move in it. The studio, the playtest link and an exported
 * game all use this, so it knows no server and no module. */
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Grid, type Spot, spotsOf } from "./board";
import { Facts } from "./facts";
import { useArrows, useKeptFocus, useSingleTaps } from "./input";
import { Latest, Log } from "./log";
import { Menu, Pad } from "./menu";
import { seatStyle } from "./seats";
import { type Entry, type Move, QUIESCE, type View } from "./view";
import { route, spoken, verdict } from "./words";
import "./player.css";
import "./board.css";

export interface PlayerProps {
  view: View;
  /** Gets a label, or `(quiesce)`. */
  onMove(label: string): void;
  /** The steps so far, oldest first. Without it no log is drawn. */
  log?: Entry[];
  players?: string[];
  /** The player who is called "you". Leave it out for a designer, or if people share the screen. */
  you?: string | null;
  /** The predicates that have a `#tile`, whose facts are not listed. */
  tiled?: string[];
  over?: boolean;
  mayQuiesce?: boolean;
  /** No move is taken meanwhile. */
  busy?: boolean;
  /** Said in place of whose turn it is. */
  status?: string;
  /** A word or two on some moves, by label, such as "best". */
  notes?: Record<string, string>;
  /** Hides everything until this player is at the screen. */
  handOver?: { player: string; onReady(): void } | null;
  /** Whether the game is the whole page, and so takes arrow keys wherever the focus is. */
  wholePage?: boolean;
  /** More controls, which go below the moves. */
  children?: ComponentChildren;
}

function headline({ view, over, status, you, players = [] }: PlayerProps): string {
  if (view.violated) return `The game broke its own rule “${view.violated}”`;
  if (over) return view.payoffs ? verdict(view.payoffs, you) : "The end";
  if (status) return status;
  if (view.player && (!view.turn || players.length < 2)) return "Your move";
  if (view.player && you && view.turn === you) return `Your move, ${spoken(you)}`;
  if (view.turn) return `${spoken(view.turn)} to move`;
  return view.moves.length ? "Chance moves next" : "Waiting…";
}

function Scores({ payoffs }: { payoffs: Record<string, number> }) {
  const scores = Object.entries(payoffs);
  return (
    <p class="pp-scores">
      {scores.map(([name, score]) => (
        <span key={name}>
          {scores.length > 1 ? spoken(name) : "Score"} <b>{score}</b>
        </span>
      ))}
    </p>
  );
}

function HandOver({ player, onReady }: { player: string; onReady(): void }) {
  return (
    <div class="pp-curtain">
      <p class="pp-headline" role="status">
        Pass the screen to {spoken(player)}
      </p>
      <p>Everyone else, look away.</p>
      <button type="button" class="primary" onClick={onReady}>
        I am {spoken(player)}
      </button>
    </div>
  );
}

/** A click or a key that several moves answer to, until the player has said which. */
interface Choice {
  among: string;
  picked: string | null;
  moves: Move[];
}

function Table(props: PlayerProps & { root: { current: HTMLElement | null } }) {
  const { view, log, players = [], notes = {}, over, busy } = props;
  const moves = over ? [] : view.moves;
  const among = `${view.steps} ${moves.map((move) => move.label)}`;
  const [latest, setChoice] = useState<Choice | null>(null);
  const choice = latest?.among === among ? latest : null;
  const picked = choice?.picked ?? null;
  const hasPad = useRef(false);
  if (moves.length) hasPad.current = moves.some((move) => move.direction);

  function make(move: Move) {
    if (busy) return;
    setChoice(null);
    props.onMove(move.label);
  }

  function choose(meant: Move[], cell: string | null) {
    const [only, ...others] = meant;
    if (only && !others.length) make(only);
    else if (only) setChoice({ among, picked: cell, moves: meant });
  }

  function click(spot: Spot) {
    const goesOn = (move: Move) => move.from_column != null && (move.column ?? move.row) != null;
    if (spot.name === picked && spot.isOrigin) setChoice(null);
    else if (!spot.isOrigin) choose(spot.moves, spot.moves.some(goesOn) ? picked : spot.name);
    else if (!spot.moves.some(goesOn)) choose(spot.moves, spot.name);
    else setChoice({ among, picked: spot.name, moves: spot.moves });
  }

  function steer(direction: string) {
    const going = (move: Move) => move.direction === direction;
    choose((picked && choice ? choice.moves : moves).filter(going), picked);
  }

  const isSteered = hasPad.current && !over;
  useArrows(props.root, props.wholePage ?? false, isSteered ? steer : undefined);

  const spots = view.board ? spotsOf(view.board, moves, picked) : [];
  const clickable = new Set(spots.flatMap((spot) => spot.moves));
  const onBoard = moves.filter((move) => clickable.has(move) && !move.direction);
  const listed = moves.filter((move) => !clickable.has(move) && !move.direction);
  if (props.mayQuiesce && !over) listed.push({ label: QUIESCE, caption: QUIESCE });
  const story = log && <Log log={log} players={players} />;
  const controls = (
    <div class="pp-controls">
      <fieldset class="pp-moves" aria-label="Moves" aria-busy={busy}>
        {isSteered && <Pad moves={moves} notes={notes} onSteer={steer} />}
        {choice && <Menu moves={choice.moves} notes={notes} onMove={make} />}
        {listed.length > 0 && <Menu moves={listed} notes={notes} onMove={make} />}
        {onBoard.length > 0 && !choice && (
          <details>
            <summary>Move on the board, or choose from a list</summary>
            <Menu moves={onBoard} notes={notes} onMove={make} />
          </details>
        )}
      </fieldset>
      {props.children}
    </div>
  );
  return (
    <div class={`pp-table ${view.board ? "" : "pp-boardless"}`}>
      <div class="pp-main">
        {!view.board && story}
        <div
          class={`pp-status ${over ? "pp-over" : ""}`}
          style={seatStyle(players, view.turn)}
          role="status"
        >
          <p class="pp-headline">{headline(props)}</p>
          {over && view.payoffs && <Scores payoffs={view.payoffs} />}
        </div>
        {view.board && (
          <Grid
            board={view.board}
            spots={spots}
            picked={picked}
            last={log?.findLast((entry) => route(entry))}
            notes={notes}
            onSpot={click}
            onSwipe={isSteered ? steer : undefined}
          />
        )}
        {!view.board && controls}
      </div>
      <div class="pp-side">
        {view.board && log && <Latest log={log} />}
        {view.board && controls}
        <Facts facts={view.state} players={players} tiled={props.tiled ?? []} you={props.you} />
        {view.board && story}
      </div>
    </div>
  );
}

export function Player(props: PlayerProps) {
  const root = useRef<HTMLElement>(null);
  useKeptFocus(root);
  return (
    <section class="pp" ref={root} aria-label="Game" tabIndex={-1} onClickCapture={useSingleTaps()}>
      {props.handOver ? <HandOver {...props.handOver} /> : <Table {...props} root={root} />}
    </section>
  );
}
