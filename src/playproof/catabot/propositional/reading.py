"""A propositional proof in LRAT, DRUP or TSTP, as a play."""

import re

from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.catabot.followed import GAP, UNFOUNDED, Followed
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.proof import mating
from playproof.logic.tstp import Refutation, TstpStep
from playproof.proof.resolution import Clause
from playproof.solvers.drafts import Draft, is_tautology
from playproof.solvers.lrat import read_proof
from playproof.solvers.rup import Premises, follow

_TSTP = re.compile(r"^[ \t]*(?:cnf|fof)\s*\(", re.M)
_ATOM = re.compile(r"p[1-9][0-9]{0,9}")


def is_tstp(source: Source) -> bool:
    return _TSTP.search(source.text) is not None


def replay_proof(game: PropositionalGame, source: Source) -> Followed:
    """The matings that follow the proof. Raises InputError at a step that does not follow."""
    if is_tstp(source):
        return _replay_tstp(game, Refutation(source))
    return Followed(game, list(map(mating, read_proof(game.problem.clauses, source).steps)))


def _replay_tstp(game: PropositionalGame, proof: Refutation) -> Followed:
    """A step must follow by unit propagation: from its parents or, as a gap, from all before."""
    derivation = Draft(game.problem.clauses)
    inputs = {clause: number for number, clause in enumerate(derivation.clauses)}
    places: dict[str, int] = {}
    gaps, machine_made = list[Diagnostic](), set[int]()
    for step in proof.steps.values():
        claim = _clause(step, proof)
        if is_tautology(claim):
            continue
        if not step.parents:
            within = (number for clause, number in inputs.items() if clause <= claim)
            place = inputs[claim] if claim in inputs else next(within, None)
            if place is None:
                raise proof.error(step, UNFOUNDED)
            places[step.name] = place
            continue
        parents = [places[name] for name in step.parents if name in places]
        stated = Premises(derivation.clauses, parents).chain(claim)
        before = len(derivation.clauses)
        chain = stated or Premises(derivation.clauses, range(before)).chain(claim)
        if chain is None:
            raise proof.error(step, "cannot be derived from its parents")
        places[step.name] = follow(derivation, chain, int)
        if stated is None:
            gaps.append(proof.warning(step, GAP))
            machine_made.update(range(before, len(derivation.clauses)))
    added = machine_made.intersection(derivation.ancestry(derivation.root()))
    return Followed(game, list(map(mating, derivation.refutation())), tuple(gaps), len(added))


def _clause(step: TstpStep, proof: Refutation) -> Clause:
    clause = step.clause
    if clause is None or any(each.args or not _ATOM.fullmatch(each.predicate) for each in clause):
        raise proof.error(step, "is not a clause over p1, p2 and so on")
    return frozenset(int(each.predicate[1:]) * (1 if each.positive else -1) for each in clause)
