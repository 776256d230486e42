"""Certificates that no play ever breaks an invariant.

A proof by counts is about the program's net. A proof by exhaustion gives only a number of states,
and the checker visits them all. Each checker is loaded only if a proof needs it.
"""

from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Field
from playproof.ceptre.kernel.claims import program_name, quoted
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.proof.certificate import Certificate

KIND = "ceptre-invariant"


def check_invariants(certificate: Certificate) -> str:
    """The claim that the proofs support. Raises InvalidCertificate if one of them fails."""
    problem = Problem.restore(certificate.problem, extras=("generative",))
    proofs = certificate.evidence["proofs"].items()
    if not proofs:
        raise InvalidCertificate("it holds no proof")
    clauses = []
    visits: dict[int, list[Invariant | Grammar]] = {}  # by the number of positions
    for proof in proofs:
        subject = _subject(problem, proof)
        if isinstance(subject, Grammar) or proof.get("positions"):
            visits.setdefault(proof["positions"].integer(), []).append(subject)
        else:
            from playproof.ceptre.kernel.counts import check_stored_counts

            try:
                check_stored_counts(problem, subject.pattern, proof)
            except InvalidCertificate as error:
                raise InvalidCertificate(f"{quoted(subject.name)}: {error}") from None
        if isinstance(subject, Grammar):
            clauses.append(f"the signature {quoted(subject.name)} does not derive")
        else:
            clauses.append(f"matches {quoted(subject.pattern.text)}")
    for positions, subjects in visits.items():
        from playproof.ceptre.kernel.exhaustion import check_exhaustion

        check_exhaustion(problem, subjects, positions)
    claim = f"no play of {program_name(problem)} ever reaches a state that "
    claim += ", or that ".join(clauses)
    if problem.trace_number != 1:
        claim += f", starting from trace {problem.trace_number}"
    if fewer := problem.program.interactive - problem.interactive:
        claim += f", if no player ends the stage {' or '.join(sorted(fewer))} early"
    return claim


def namesakes(problem: Problem, name: str) -> list[Invariant | Grammar]:
    """What goes by a name. There may be several, as a pattern without one goes by its text."""
    known: list[Invariant | Grammar] = [*problem.invariants, *problem.program.grammars]
    return [each for each in known if each.name == name]


def _subject(problem: Problem, proof: Field) -> Invariant | Grammar:
    name, stored = proof["name"].text(), proof.get("namesake")
    named, rank = namesakes(problem, name), stored.integer() if stored else 0
    if not 0 <= rank < len(named):
        raise InvalidCertificate(f"the program has no invariant {quoted(name)}")
    return named[rank]
