"""A play with the reference's menus, final report and files, and with the corrected semantics."""

import re
import sys
from collections import Counter
from itertools import islice
from typing import TextIO

from playproof.base.errors import LimitReached
from playproof.base.excerpts import printable
from playproof.base.writing import write_file
from playproof.ceptre.kernel.labels import moves_named
from playproof.ceptre.kernel.moves import Firing, fire, label_of, outcome, weight_of
from playproof.ceptre.kernel.patterns import Values
from playproof.ceptre.kernel.position import QUIESCE, Position
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.search import Match
from playproof.ceptre.reference.derivations import Proof, ProofSearch
from playproof.ceptre.reference.transcript import Instance, Transcript
from playproof.ceptre.session import Session, Step
from playproof.ceptre.world import World

MAX_MENU = 200_000


class Runner:
    """Writes `log.txt` to `log`, and `ceptre.json` and `trace.dot` to the working directory."""

    def __init__(self, world: World, seed: int | None, log: TextIO) -> None:
        self._setting = world.setting
        self._transcript = Transcript(world.setting)
        self._log = log
        self._published = 0
        sensors = dict.fromkeys(world.setting.clauses.sensors, self._read_line)
        self.session = Session(world, seed=seed, hooks=sensors)

    def run(self) -> None:
        session = self.session
        try:
            while True:
                for step in session.advancing():
                    self._enter(step, None)
                if session.ended or not self._ask():
                    break
        finally:
            self._publish()
        if session.ended == "quiescent" and session.play.state.position().phase != "halted":
            self._transcript.quiesce()
        print(printable(self._transcript.report()), end="")
        write_file("trace.dot", self._transcript.dot())

    def _publish(self) -> None:
        """A front end reads the files when it sees a prompt, so only then must they be current."""
        self._log.flush()
        if self._published < len(self._transcript.entries):
            self._published = len(self._transcript.entries)
            write_file("ceptre.json", self._transcript.latest())
        sys.stdout.flush()

    def _read_line(self) -> str | None:
        self._publish()
        line = sys.stdin.readline()
        return line.rstrip("\r\n") if line else None

    def _proofs(self, position: Position, rule: Rule, values: Values) -> list[tuple[Match, Proof]]:
        found = ProofSearch(position).proofs(rule.query.premises, values)
        return [(match, proof) for match, proof in found if weight_of(rule, match)]

    def _ask(self) -> bool:
        """Show the menu, and make the chosen move. False at the end of input."""
        menu = self._menu(self.session.play.state.position())
        self._publish()
        print(f"\n0: {QUIESCE}")
        for number, instance in enumerate(menu, 1):
            words = " ".join((instance.rule.name, *self._transcript.values(instance)))
            print(
                printable(
                    f"{number}: ({words})" if instance.rule.query.shown else f"{number}: {words}"
                )
            )
        while True:
            print("?- ", end="")
            if (line := self._read_line()) is None:
                return False
            typed = re.match(r"\s*\+?0*([0-9]{1,9})(?![0-9])", line)
            if typed and int(typed[1]) <= len(menu):
                break
            print("\nInvalid index! Try again.")
        if int(typed[1]) == 0:
            self.session.step(QUIESCE)
        else:
            instance = menu[int(typed[1]) - 1]
            self._enter(self.session.step(self._move_of(instance).label), instance)
        return True

    def _menu(self, position: Position) -> list[Instance]:
        menu: list[Instance] = []
        for tier in position.tiers():
            for rule in reversed(tier):
                matches = self._proofs(position, rule, [None] * len(rule.query.variables))
                found = (i for pair in matches for i in self._transcript.instances(rule, *pair))
                menu += sorted(islice(found, MAX_MENU + 1), key=Instance.order)
                if len(menu) > MAX_MENU:
                    raise LimitReached(
                        f"the menu has over {MAX_MENU:,} entries; `playproof run` merges equal ones"
                    )
            if menu:
                break
        return menu

    def _move_of(self, instance: Instance) -> Firing:
        rule, match = instance.rule, instance.match
        position, setting = self.session.play.state.position(), self._setting
        made = outcome(rule, fire(rule, match, setting.clauses, position.facts, position.readings))
        moves = moves_named(position, label_of(rule, match.values, setting.program.signature))
        return next(move for move in moves if outcome(move.rule, move.effect) == made)

    def _enter(self, step: Step, instance: Instance | None) -> None:
        play = self.session.play
        firing = play.state.firing
        assert firing is not None
        before = play.state_after(len(play) - 1).position()
        if instance is None:
            consumed = Counter(firing.effect.consumed)
            fitting = []
            for match, proof in self._proofs(before, firing.rule, firing.values):
                taken = Counter(use.fact for use in match.uses if use.consumed)
                if taken <= consumed:
                    fitting.append((taken.total(), match, proof))
            _, match, proof = max(fitting, key=lambda option: option[0])
            instance = next(self._transcript.instances(firing.rule, match, proof))
        effect = fire(
            instance.rule, instance.match, self._setting.clauses, before.facts, before.readings
        )
        self._log.write(self._transcript.log(self._transcript.enter(instance, effect)))
        for line in (*step.narration, *step.actions):
            print(printable(line))
