"""Ceptre in the terminal."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from playproof.base.errors import IllegalMove
from playproof.base.excerpts import printable
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.parts import all_conclusions
from playproof.ceptre.kernel.players import owner, visible
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Narration
from playproof.ceptre.menus import TextMenu, caption_with_cells
from playproof.ceptre.printing import predicate_of, show_board, show_state
from playproof.ceptre.session import Session, query_position
from playproof.ceptre.states import State
from playproof.ceptre.views import heard, seen_step
from playproof.ceptre.world import World
from playproof.play.terminal import Command, Screen

_FACTS = 24  # facts of one predicate shown unasked

Say = Callable[[str], None]


class Seating(NamedTuple):
    """Who plays, and what they are shown.

    `people` are the players at the keyboard. With none, the screen is a spectator's and shows
    everything, as it does with `reveal`. `computer` gives the label of the next move, or None if
    that is not the computer's. `hand_over` waits until the named player has the keyboard.
    """

    people: Sequence[str]
    auto: bool = False
    reveal: bool = False
    computer: Callable[[Session], str | None] | None = None
    hand_over: Callable[[str], None] = lambda _: None


def show_view(
    world: World,
    view: Mapping[str, Json],
    *,
    coloured: bool = False,
    new: Sequence[str] = (),
    most: int | None = None,
) -> str:
    """The board, if there is one, and the facts that it does not show."""
    drawn = _drawn(world)
    facts = [fact for fact in view["state"] if predicate_of(fact) not in drawn]
    parts = [show_board(view["board"], coloured=coloured)] if view["board"] else []
    if facts or not parts:
        parts.append(printable(show_state(facts, new=new, most=most)))
    return "\n".join(parts)


def _drawn(world: World) -> set[str]:
    return {tile["predicate"] for tile in world.appearance["tiles"]}


class CeptreScreen(Screen[State]):
    """`detail` is `steps` to see every step and its changes, `story` for the narration alone, or
    `quiet`. `causes` answers `why FACT`."""

    move_help = (
        "Type a move's number, or enough of its name to tell it apart. On a board, type the\n"
        "cells in its brackets, or its direction: up, down, left, right, or w, s, a, d."
    )

    def __init__(
        self,
        session: Session,
        seating: Seating,
        *,
        detail: str = "steps",
        coloured: bool = False,
        causes: Callable[[Session, str], str] | None = None,
    ) -> None:
        super().__init__(session.play)
        #: The lines of narration that have reached the screen's viewers.
        self.narration: list[str] = []
        self._session, self._world, self._seating = session, session.world, seating
        self._detail, self._coloured, self._causes = detail, coloured, causes
        program = self._program = session.world.setting.program
        made = (part for rule in program.rules for part in all_conclusions(rule))
        whispers = any(isinstance(part, Narration) and part.to is not None for part in made)
        #: Whether the screen shows one player's view, and not the whole state.
        self.private = bool((program.secrets or whispers) and seating.people and not seating.reveal)
        self._hot_seat = self.private and len(seating.people) > 1
        self._viewer = seating.people[0] if self.private else None
        self._seated = False
        #: In a hot seat, how many moves of the play each player has been told of.
        self._told = dict.fromkeys(seating.people, len(self.play))
        self._drawn = _drawn(self._world)
        self._moved: int | None = None
        self._seen: dict[str | None, Counter[str]] = {}

    def advance(self, say: Say) -> None:
        session, seating = self._session, self._seating
        self._told = {name: min(count, len(self.play)) for name, count in self._told.items()}
        if self._moved == len(self.play):
            session.perform()
            self._announce(say)
        self._moved = None
        while True:
            if seating.computer is None:
                for _ in session.advancing(auto=seating.auto):
                    self._announce(say)
                break
            if not self._automatic_step(seating.computer):
                break
            self._announce(say)
        if self._hot_seat:
            self._change_seats(say)

    def _automatic_step(self, computer: Callable[[Session], str | None]) -> bool:
        """Let the computer, or else chance, move once. False if a person must, or nobody can."""
        session = self._session
        if session.ended:
            return False
        label = computer(session) or session.chance_move(auto=self._seating.auto)
        if label is not None:
            self.play.move(label, automatic=True)
            session.perform()
        return label is not None

    def _announce(self, say: Say) -> None:
        """Report the last move. In a hot seat it waits until its viewer has the keyboard."""
        if not self._hot_seat:
            self._report(self.play.state, self._viewer, say)

    def _change_seats(self, say: Say) -> None:
        player = self._session.player
        # Whoever has just moved learns what came of it, before the next one sits down.
        if self._seated and self._viewer is not None:
            self._catch_up(self._viewer, say)
        waiting = [player] if player else [p for p in self._seating.people if p != self._viewer]
        for name in waiting:
            if name != self._viewer or not self._seated:
                self._seating.hand_over(name)
                self._viewer, self._seated = name, True
                self._catch_up(name, say)

    def _catch_up(self, player: str, say: Say) -> None:
        for count in range(self._told[player] + 1, len(self.play) + 1):
            self._report(self.play.state_after(count), player, say)
        self._told[player] = len(self.play)

    def _report(self, state: State, viewer: str | None, say: Say) -> None:
        firing = state.firing
        if firing is None:
            return
        number = None if viewer is None else self._world.player_number(viewer)
        narration = heard(self._program, firing, number)
        self.narration += narration
        # An action is meant for the program's host, and its arguments may be secret.
        actions = [] if self.private else firing.effect.actions
        lines = [*narration, *(f"> {self._program.signature.show_fact(a)}" for a in actions)]
        if self._detail == "steps":
            heading = f"{state.steps:>4}. {self._headline(firing, number)}"
            say(printable("\n      ".join([heading, *lines])))
        elif lines and (self._detail == "story" or actions):
            say(printable("\n".join(lines)))

    def _headline(self, firing: Firing, viewer: int | None) -> str:
        step = seen_step(self._world.setting, self._world.appearance, firing, viewer)
        text = caption_with_cells(step)
        mover = owner(self._world.setting, firing)
        # Whose move it was can be a secret too.
        if len(self._world.players) > 1 and mover is not None and viewer in (None, mover):
            text = f"{self._world.players[mover]}: {text}"
        changes = [
            sign + fact
            for sign, facts in (("-", step["removed"]), ("+", step["added"]))
            for fact in facts
            if predicate_of(fact) not in self._drawn
        ]
        # A caption, or the narration of a game with players, already says what happened.
        told = step["caption"] != step["label"] or (self._program.has_by and step["narration"])
        return f"{text}   [{', '.join(changes)}]" if changes and not told else text

    def finished(self) -> bool:
        return self._session.ended is not None

    def show(self) -> str:
        if self.finished():
            return ""
        session, view = self._session, self._view()
        heading = f"Stage {session.stage}, after {counted(session.steps, 'step')}"
        if len(self._world.players) > 1:
            heading += f", {session.player} to move"
        facts: Counter[str] = Counter(view["state"])
        new = facts - self._seen.get(self._viewer, facts)
        self._seen[self._viewer] = facts
        state = show_view(self._world, view, coloured=self._coloured, new=list(new), most=_FACTS)
        return f"\n{printable(heading)}:\n{state}\n\n{self._menu().show()}"

    def _view(self) -> dict[str, Json]:
        self._session.moves()  # which reads any sensors
        return self._session.view(self._viewer)

    def _menu(self) -> TextMenu:
        may_quiesce = self._session.stage in self._world.interactive
        return TextMenu(self._view()["moves"], may_quiesce=may_quiesce)

    def interpret(self, line: str) -> str:
        move = self._menu().find(line)
        if move is None:
            is_rule = any(rule.name == line.split()[0] for rule in self._program.rules)
            if self.private or (self._drawn and not is_rule):
                raise IllegalMove(f"`{printable(line)}` is not one of your moves")
            raise IllegalMove(printable(self._session.why_not(line).rstrip(".")))
        self._moved = len(self.play) + 1
        return move

    def commands(self) -> Mapping[str, Command]:
        commands = {
            "moves": Command("moves [WORDS]", "list the moves that have these words", self._moves),
            "facts": Command("facts [PATTERN]", "list facts, or a pattern's matches", self._facts),
            "why": Command("why RULE|FACT", "why a rule cannot fire, or a fact holds", self._why),
            "random": Command("random", "let chance make this move", self._random),
        }
        rules = {rule.name for rule in self._program.rules}
        return {word: command for word, command in commands.items() if word not in rules}

    def _moves(self, words: str) -> str:
        return self._menu().show(words)

    def _facts(self, pattern: str) -> str:
        if not pattern:
            return printable(show_state(self._view()["state"]))
        position = self.play.state.position()
        if self._viewer is not None:
            facts = visible(position, self._world.player_number(self._viewer))
            position = Position(position.setting, facts, position.stage, position.phase)
        rows = query_position(position, pattern)
        lines = (", ".join(f"{name} = {value}" for name, value in row.items()) for row in rows)
        return printable("\n".join(f"  {line or 'yes'}" for line in lines) or "  no match")

    def _why(self, question: str) -> str:
        if self.private:
            return "The answer could give a secret away. With --reveal, nothing is hidden."
        question = question.removeprefix("not ")
        word = predicate_of(question)
        is_rule = any(rule.name == word for rule in self._program.rules)
        is_fact = word in self._program.signature.predicates
        if self._causes and is_fact and (not is_rule or question in self._session.state):
            return printable(self._causes(self._session, question))
        return printable(self._session.why_not(question)) if question else "Name a rule or a fact."

    def _random(self, _: str) -> str:
        lines: list[str] = []
        self._session.step()
        self._announce(lines.append)
        return "\n".join(lines)
