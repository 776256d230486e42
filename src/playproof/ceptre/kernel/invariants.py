"""Certificates that no play ever matches a pattern.

A proof by counts gives linear inequalities and boxes of the program's net. The inequalities hold at
the start, and no transition raises their sums. The start is in no box, and a box can be entered
only from another, or from where an inequality fails. Every state that matches lies in such a place.
A proof by exhaustion gives only a number of states, and the checker visits them all.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate, LimitReached
from playproof.base.stored import Field, Json
from playproof.ceptre.kernel.abstraction import MAX_VALUES, Box, Net, Numbers, Unbounded
from playproof.ceptre.kernel.boxes import Inequality, Predecessors, holds_state, includes, is_empty
from playproof.ceptre.kernel.exhaustion import reachable
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.loading import restore_setting, store_setting
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.ceptre.kernel.terms import Fact
from playproof.proof.certificate import Certificate

KIND = "ceptre-invariant"
MAX_POSITIONS = 2_000_000


class Counts(NamedTuple):
    inequalities: Sequence[Inequality]
    boxes: Sequence[Box]
    numbers: Numbers = Numbers()

    def rules_out(self, box: Box) -> bool:
        return (
            is_empty(box)
            or any(inequality.excludes(box) for inequality in self.inequalities)
            or any(includes(other, box) for other in self.boxes)
        )


def certify(setting: Setting, proofs: Mapping[str, Counts | int]) -> Certificate:
    """For each invariant's name, a proof by counts or the number of positions."""

    def named(counts: Mapping[Fact, int]) -> dict[str, int]:
        return {setting.program.signature.show_fact(place): n for place, n in counts.items()}

    def stored(proof: Counts | int) -> dict[str, Json]:
        if isinstance(proof, int):
            return {"positions": proof}
        entry: dict[str, Json] = {
            "inequalities": [
                {"weights": named(i.weights), "bound": i.bound} for i in proof.inequalities
            ],
            "boxes": [{"least": named(box.least), "most": named(box.most)} for box in proof.boxes],
        }
        if arguments := [list(argument) for argument in sorted(proof.numbers.arguments)]:
            entry["numbers"] = {"arguments": arguments, "largest": proof.numbers.largest}
        return entry

    entries = [{"name": name, **stored(proof)} for name, proof in proofs.items()]
    return Certificate.make(KIND, store_setting(setting), {"proofs": entries})


def check_invariants(certificate: Certificate) -> str:
    checker = _Checker(restore_setting(certificate.problem))
    setting, proofs = checker.setting, certificate.evidence["proofs"].items()
    if not proofs:
        raise InvalidCertificate("it holds no proof")
    claim = f"no play of {setting.program.source.name} ever reaches a state that "
    claim += ", or that ".join(map(checker.check, proofs))
    if setting.trace_number != 1:
        claim += f", starting from trace {setting.trace_number}"
    if fewer := setting.program.interactive - setting.interactive:
        claim += f", if no player ends the stage {' or '.join(sorted(fewer))} early"
    return claim


class _Checker:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._nets: dict[Numbers, Net] = {}

    def check(self, proof: Field) -> str:
        name, setting = proof["name"].text(), self.setting
        known: list[Invariant | Grammar] = [*setting.invariants, *setting.program.grammars]
        claim = next((each for each in known if each.name == name), None)
        if claim is None:
            raise InvalidCertificate(f"the program has no invariant `{name}`")
        if isinstance(claim, Grammar) or proof.get("positions"):
            self._exhaust(claim, proof["positions"].integer())
        else:
            try:
                self._count(claim, proof)
            except Unbounded as error:
                raise InvalidCertificate(f"`{name}`: {error}") from None
        if isinstance(claim, Grammar):
            return f"the signature `{name}` does not derive"
        return f"matches `{claim.pattern.text}`"

    def _exhaust(self, claim: Invariant | Grammar, positions: int) -> None:
        if self.setting.clauses.sensors:
            raise InvalidCertificate("the plays of a program with sensors cannot be exhausted")
        if positions > MAX_POSITIONS:
            raise LimitReached(f"the checker visits at most {MAX_POSITIONS:,} states")
        seen = 0
        for seen, (position, _) in enumerate(reachable(self.setting, quiesce=True), 1):
            if seen > positions:
                break
            if isinstance(claim, Grammar):
                broken = not derives(claim, position.facts)
            else:
                broken = position.witness(claim.pattern) is not None
            if broken:
                raise InvalidCertificate(f"position {seen} of the search violates `{claim.name}`")
        if seen != positions:
            raise InvalidCertificate(f"`{claim.name}`: there are not exactly {positions} positions")

    def _net(self, stored: Field | None) -> Net:
        numbers = Numbers()
        if stored is not None:
            pairs = (item.items(2) for item in stored["arguments"].items())
            arguments = frozenset((name.text(), index.integer()) for name, index in pairs)
            numbers = Numbers(arguments, stored["largest"].integer())
            if not 0 <= numbers.largest <= MAX_VALUES:
                raise stored["largest"].error(f"must be from 0 to {MAX_VALUES:,}")
        if numbers not in self._nets:
            self._nets[numbers] = Net(self.setting, numbers=numbers)
        return self._nets[numbers]

    def _count(self, invariant: Invariant, proof: Field) -> None:
        net, inequalities, boxes = self._net(proof.get("numbers")), [], []
        places = {self.setting.program.signature.show_fact(place): place for place in net.places}

        def read(counts: Field, where: str) -> dict[Fact, int]:
            members = counts.members()
            for name in members.keys() - places.keys():
                raise InvalidCertificate(f"{where} counts `{name}`, which the program never has")
            return {places[name]: count.integer() for name, count in members.items()}

        for number, item in enumerate(proof["inequalities"].items(), 1):
            where = f"inequality {number} of `{invariant.name}`"
            inequality = Inequality(read(item["weights"], where), item["bound"].integer())
            if inequality.of(net.start) > inequality.bound:
                raise InvalidCertificate(f"{where} fails at the start")
            for transition in net.transitions:
                if inequality.of(transition.change) > 0:
                    raise InvalidCertificate(f"{where} is not kept by `{transition.rule.name}`")
            inequalities.append(inequality)
        for number, item in enumerate(proof["boxes"].items(), 1):
            where = f"box {number} of `{invariant.name}`"
            boxes.append(Box(read(item["least"], where), read(item["most"], where)))
            if holds_state(boxes[-1], net.start):
                raise InvalidCertificate(f"{where} holds the start")
        counts, predecessors = Counts(inequalities, boxes), Predecessors(net.transitions)
        for number, box in enumerate(boxes, 1):
            for transition, before in predecessors.of(box):
                if not counts.rules_out(before):
                    where = f"box {number} of `{invariant.name}`"
                    raise InvalidCertificate(f"{where} can be entered by `{transition.rule.name}`")
        for box in net.boxes(invariant.pattern):
            if not counts.rules_out(box):
                facts = ", ".join(map(self.setting.program.signature.show_fact, box.least))
                raise InvalidCertificate(
                    f"`{invariant.name}`: nothing rules out a state with {{{facts}}}"
                )
