"""The checker of a play's certificate, which replays it move by move."""

from collections.abc import Iterator, Sequence
from typing import Literal

from playproof.base.errors import IllegalMove, InvalidCertificate, PlayproofError
from playproof.base.words import counted
from playproof.ceptre.kernel.claims import program_name, quoted
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.sensing import NeedsReading
from playproof.proof.certificate import Certificate

KIND = "ceptre-run"

Ended = Literal["quiescent", "limit", "quit", "violated"]


def replay(position: Position, moves: Sequence[str]) -> Iterator[Firing | None]:
    """Make each move, and yield after it."""
    for number, move in enumerate(moves, 1):
        try:
            yield apply_move(position, move)
        except IllegalMove as error:
            raise InvalidCertificate(f"step {number} (`{move}`) is illegal: {error}") from None


def open_run(certificate: Certificate) -> tuple[Position, list[str]]:
    """The start and the moves."""
    if certificate.kind != KIND:
        raise PlayproofError(f"a `{certificate.kind}` certificate is not a play of a program")
    return Setting.restore(certificate.problem).start(), certificate.evidence["moves"].texts()


def check_run(certificate: Certificate) -> str:
    position, moves = open_run(certificate)
    evidence, setting = certificate.evidence, position.setting
    steps = sum(firing is not None for firing in replay(position, moves))
    after = f"after step {len(moves)}, the last,"
    if position.stage != evidence["stage"].text():
        raise InvalidCertificate(f"{after} the stage is `{position.stage}`, not the one recorded")
    state = setting.program.signature.show_facts(position.facts)
    if state != sorted(evidence["state"].texts()):
        raise InvalidCertificate(f"{after} the state is not the one recorded")
    ending = _ending(position, certificate, after)
    claim = f"{program_name(setting)} has a play of {counted(steps, 'step')} that {ending}"
    if setting.trace_number != 1:
        claim += f", starting from trace {setting.trace_number}"
    if extra := setting.interactive - setting.program.interactive:
        claim += f", if a player may end the stage {' or '.join(sorted(extra))} early"
    if any(move.startswith("? ") for move in moves):
        claim += ", given the recorded readings of its sensors"
    return claim


def _ending(position: Position, certificate: Certificate, after: str) -> str:
    ended = certificate.evidence["ended"]
    if ended.text() == "violated":
        return _violation(position, certificate.evidence["violated"].text(), after)
    if ended.text() in ("limit", "quit"):
        return f"reaches the recorded state, in stage {position.stage}"
    if ended.text() != "quiescent":
        raise ended.error("must be quiescent, limit, quit or violated")
    try:
        rule = position.enabled(position.tiers())
    except NeedsReading as need:
        raise InvalidCertificate(f"{after} the sensor `{need.sensor}` is unread") from None
    if rule is not None:
        raise InvalidCertificate(f"{after} the play is not over: `{rule.name}` can fire")
    return f"ends, with no move left, in the recorded state in stage {position.stage}"


def _violation(position: Position, name: str, after: str) -> str:
    for invariant in position.setting.invariants:
        if invariant.name == name and position.witness(invariant.pattern) is not None:
            return f"reaches a state that matches {quoted(invariant.pattern.text)}"
    from playproof.ceptre.kernel.grammars import derives

    for grammar in position.setting.program.grammars:
        if grammar.name == name and not derives(grammar, position.facts):
            return f"reaches a state that the signature {quoted(name)} does not derive"
    raise InvalidCertificate(f"{after} the state does not violate `{name}`")
