"""Certificates that no play ever breaks an invariant.

A proof by counts is about the program's net. A proof by exhaustion gives only a number of states,
and the checker visits them all. Each checker is loaded only if a proof needs it.
"""

from playproof.base.errors import InvalidCertificate, LimitReached
from playproof.base.stored import Field
from playproof.ceptre.kernel.claims import program_name, quoted
from playproof.ceptre.kernel.loading import restore_setting
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.proof.certificate import Certificate

KIND = "ceptre-invariant"
MAX_POSITIONS = 2_000_000


def check_invariants(certificate: Certificate) -> str:
    """The claim that the proofs support. Raises InvalidCertificate if one of them fails."""
    setting, proofs = restore_setting(certificate.problem), certificate.evidence["proofs"].items()
    if not proofs:
        raise InvalidCertificate("it holds no proof")
    clauses = []
    for proof in proofs:
        subject = _subject(setting, proof)
        try:
            if isinstance(subject, Grammar) or proof.get("positions"):
                _check_exhaustion(setting, subject, proof["positions"].integer())
            else:
                _check_counts(setting, subject, proof)
        except InvalidCertificate as error:
            raise InvalidCertificate(f"{quoted(subject.name)}: {error}") from None
        if isinstance(subject, Grammar):
            clauses.append(f"the signature {quoted(subject.name)} does not derive")
        else:
            clauses.append(f"matches {quoted(subject.pattern.text)}")
    claim = f"no play of {program_name(setting)} ever reaches a state that "
    claim += ", or that ".join(clauses)
    if setting.trace_number != 1:
        claim += f", starting from trace {setting.trace_number}"
    if fewer := setting.program.interactive - setting.interactive:
        claim += f", if no player ends the stage {' or '.join(sorted(fewer))} early"
    return claim


def namesakes(setting: Setting, name: str) -> list[Invariant | Grammar]:
    """What goes by a name. There may be several, as a pattern without one goes by its text."""
    known: list[Invariant | Grammar] = [*setting.invariants, *setting.program.grammars]
    return [each for each in known if each.name == name]


def _subject(setting: Setting, proof: Field) -> Invariant | Grammar:
    name, stored = proof["name"].text(), proof.get("namesake")
    named, rank = namesakes(setting, name), stored.integer() if stored else 0
    if not 0 <= rank < len(named):
        raise InvalidCertificate(f"the program has no invariant {quoted(name)}")
    return named[rank]


def _check_counts(setting: Setting, invariant: Invariant, proof: Field) -> None:
    from playproof.ceptre.kernel.counts import check_counts, read_abstraction, read_counts
    from playproof.ceptre.kernel.net import Net

    net, signature = Net(setting, read_abstraction(proof)), setting.program.signature
    check_counts(net, read_counts(proof, net, signature), invariant.pattern, signature)


def _check_exhaustion(setting: Setting, subject: Invariant | Grammar, positions: int) -> None:
    from playproof.ceptre.kernel.exhaustion import reachable
    from playproof.ceptre.kernel.grammars import derives

    if setting.clauses.sensors:
        raise InvalidCertificate("the plays of a program with sensors cannot be exhausted")
    if positions > MAX_POSITIONS:
        raise LimitReached(f"the checker visits at most {MAX_POSITIONS:,} states")
    seen = 0
    for seen, (position, _) in enumerate(reachable(setting, quiesce=True), 1):
        if seen > positions:
            break
        if isinstance(subject, Grammar):
            broken = not derives(subject, position.facts)
        else:
            broken = position.witness(subject.pattern) is not None
        if broken:
            raise InvalidCertificate(f"position {seen} of the search violates it")
    if seen != positions:
        raise InvalidCertificate(f"there are not exactly {positions} positions")
