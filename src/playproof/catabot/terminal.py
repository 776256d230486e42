"""What terminal play offers in all the games: hints, the legal moves and derived rules."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.excerpts import printable
from playproof.base.stored import read_json
from playproof.base.words import counted
from playproof.base.writing import write_file
from playproof.catabot.actions import Desk
from playproof.catabot.derived import DerivedRule, dump_rules, load_rules
from playproof.catabot.games import kind_named
from playproof.catabot.machine import hint
from playproof.catabot.protocols import AnyGame
from playproof.catabot.words import number, piece
from playproof.play.history import Play
from playproof.play.terminal import Command, Screen

_MOVES_SHOWN = 40
_HINT_SECONDS = 4.0


class RuleBook:
    """A player's derived rules. With a file, they outlast the session."""

    def __init__(self, path: str | None = None) -> None:
        self._path = path
        stored = load_rules(read_json(path)) if path and os.path.exists(path) else []
        self.rules = {rule.name: rule for rule in stored}

    def add(self, rule: DerivedRule) -> None:
        if self._path:
            write_file(self._path, dump_rules({**self.rules, rule.name: rule}.values()))
        self.rules[rule.name] = rule


class PlayScreen(Screen[Any]):
    """A game's own screen, with the shared commands. `known` is a winning play, for hints."""

    def __init__(self, play: Play[Any], book: RuleBook, known: Sequence[str] = ()) -> None:
        super().__init__(play)
        self._game = cast(AnyGame, play.game)
        self._screen = kind_named(play.game.kind).screen(play)
        self._book = book
        self._known = known
        self._hinted: tuple[object, list[str]] = (None, [])  # a state, and what is left to say
        self.move_help = self._screen.move_help

    def show(self) -> str:
        return self._screen.show()

    def interpret(self, line: str) -> str:
        return self._screen.interpret(line)

    def commands(self) -> Mapping[str, Command]:
        shared = [
            ("moves", "list the legal moves", self._moves),
            ("hint", "a nudge; ask again for more", self._hint),
            ("rule NAME N", "save your last N moves as a rule", self._rule),
            ("use NAME I...", "make a rule's moves on these pieces", self._use),
            ("rules", "list your rules", self._rules),
        ]
        return {
            **self._screen.commands(),
            **{usage.split()[0]: Command(usage, what, _calm(run)) for usage, what, run in shared},
        }

    def _moves(self, _: str) -> str:
        state = self.play.state
        moves = self._game.view(state)["moves"] or self._game.moves(state)
        more = ["and more"] if len(moves) > _MOVES_SHOWN else []
        return "\n".join([*moves[:_MOVES_SHOWN], *more]) or "There is no move."

    def _hint(self, _: str) -> str:
        if self._hinted[0] is not self.play.state:
            found = hint(self._game, self.play.history, known=self._known, seconds=_HINT_SECONDS)
            self._known = found.line
            first = f"{found.words[0]} You can win in {counted(found.steps, 'more step')}."
            self._hinted = self.play.state, [first, *found.words[1:]]
        words = self._hinted[1]
        return words.pop(0) if len(words) > 1 else words[0]

    def _rule(self, rest: str) -> str:
        if len(words := rest.split()) != 2:
            raise IllegalMove("write `rule NAME N`, to save your last N moves")
        first = len(self.play) - number(words[1], "run of moves")
        if first < 0:
            raise IllegalMove(f"you have made only {counted(len(self.play), 'move')}")
        state, moves = self.play.state_after(first), self.play.history[first:]
        rule = DerivedRule.record(words[0], self._game, state, moves)
        self._book.add(rule)
        return f"Saved. {_described(rule)}"

    def _use(self, rest: str) -> str:
        name, *words = rest.split() or [""]
        if name not in self._book.rules:
            raise IllegalMove(f"you have no rule `{name[:40]}`; `rules` lists them")
        pieces = [piece(word, self._game.pieces(self.play.state), "piece") for word in words]
        moves = self._book.rules[name].expand(self._game, self.play.state, pieces)
        Desk(self.play).use(moves)
        return "; ".join(moves)

    def _rules(self, _: str) -> str:
        rules = [rule for rule in self._book.rules.values() if rule.game == self._game.kind]
        return "\n".join(map(_described, rules)) or "You have no rules for this game yet."


def _described(rule: DerivedRule) -> str:
    inputs = [f"I{slot + 1}" for slot in range(rule.arity)]
    moves = (
        pattern.filled([inputs[slot] if slot < rule.arity else "_" for slot in pattern.slots])
        for pattern in rule.patterns
    )
    return printable(f"`use {' '.join([rule.name, *inputs])}` makes: {'; '.join(moves)}")


def _calm(run: Callable[[str], str]) -> Callable[[str], str]:
    """A command that fails says why, and the play goes on."""

    def guarded(rest: str) -> str:
        try:
            return run(rest)
        except PlayproofError as error:
            return printable(str(error))

    return guarded
