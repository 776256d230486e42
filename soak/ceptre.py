"""Trials of Ceptre's claims about invariants, on random programs.

Most start from a play that really reaches a pattern, and then ask one method alone to prove that no
play does. Inside `prove` a search would find the play first, and so hide an unsound method.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import count, islice
from random import Random

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.bridges import from_rules
from playproof.ceptre import World, prove
from playproof.ceptre.analysis.induction.formulas import (
    Case,
    Copy,
    Matcher,
    Relation,
    Vocabulary,
    any_of,
)
from playproof.ceptre.analysis.induction.houdini import prove_by_induction
from playproof.ceptre.analysis.refining import NetProof, Refiner
from playproof.ceptre.analysis.signatures import check_preservation
from playproof.ceptre.analysis.smt import decide
from playproof.ceptre.analysis.verdicts import certify
from playproof.ceptre.frontend.storing import certify_run
from playproof.ceptre.kernel import runs
from playproof.ceptre.kernel.boxes import Transition, holds_marking
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.exhaustion import reachable, successors
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.net import Net
from playproof.ceptre.kernel.places import Places, stage_fact
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.steps import pieces
from playproof.ceptre.kernel.terms import Fact
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import find_model
from playproof.verify import verify
from tests.ceptre.forging import altered
from tests.ceptre.programs import Writer, random_denial, random_pattern
from tests.ceptre.violations import (
    MOST_FACTS,
    moves_after_sensing,
    random_abstraction,
    random_play,
    random_setting,
    violation,
)

_SECONDS = 2  # for one method on one program
_ALTERATIONS = 4  # of each certificate
_STATES = 40  # that brute force visits


def net_allows_the_play(seed: int) -> str:
    """Under a random abstraction, each step is a transition and each match lies in a box.

    Then no certificate that denies such a match can pass with that abstraction, whatever it holds.
    """
    setting, random = random_setting(seed), Random(seed)
    abstraction, program = random_abstraction(setting, random), setting.program
    net, places = Net(setting, abstraction), Places(program.signature, abstraction)
    texts = [random_pattern(seed), *(random_denial(seed, number) for number in range(6))]
    patterns = [(p, net.boxes(p)) for p in (check_pattern(program, text, "-") for text in texts)]
    play = random_play(setting, random)
    for position, _ in play:
        old = places.marking(_facts(position))
        assert old.keys() <= net.places.keys(), "a state has a fact with no place"
        if sum(copies for _, copies in position.facts) > MOST_FACTS:
            break
        for pattern, boxes in patterns:
            if position.witness(pattern):
                assert any(holds_marking(box, old) for box in boxes), (
                    f"`{pattern.text}` is in no box"
                )
        moves = moves_after_sensing(position.copy(), random)
        for move in random.sample(moves, min(len(moves), 3)):
            after = position.copy()
            after.fire(move)
            if old != (new := places.marking(_facts(after))):
                own = [each for each in net.transitions.all if each.rule is move.rule]
                repeats = len(list(pieces(setting, move.rule))) > 1
                assert _leads(own, old, new, repeats), f"`{move.label}` is no transition"
    return "every step a transition" if len(play) > 1 else "no step to make"


def _facts(position: Position) -> list[Fact]:
    stage = stage_fact(position.stage, position.phase.replace("quiet", "playing"))
    return [stage, *(fact for fact, copies in position.facts for _ in range(copies))]


def _leads(
    transitions: Sequence[Transition], old: Counter[Fact], new: Counter[Fact], repeats: bool
) -> bool:
    """Whether one transition, or with `repeats` several, lead from a marking to another."""
    order, seen = count(), set()
    waiting = [(0, 0, old)]
    while waiting and len(seen) < 20_000:
        _, _, marking = heapq.heappop(waiting)
        for transition in transitions:
            if holds_marking(transition.guard, marking):
                after = _changed(marking, transition.change)
                if after == new:
                    return True
                if repeats and (key := frozenset(after.items())) not in seen:
                    seen.add(key)
                    distance = (after - new).total() + (new - after).total()
                    heapq.heappush(waiting, (distance, next(order), after))
    return False


def _changed(marking: Counter[Fact], change: Mapping[Fact, int]) -> Counter[Fact]:
    after = marking.copy()
    after.update(change)
    assert min(after.values(), default=0) >= 0, "a transition takes what its guard does not need"
    return +after


def counts_prove_no_violation(seed: int) -> str:
    setting, _, pattern = violation(seed)
    try:
        with Budget(_SECONDS):
            found = Refiner(setting).prove(pattern)
    except LimitReached:
        return "violated, and the nets grew too large"
    assert not isinstance(found, NetProof), f"`{pattern.text}` was proved"
    return "violated, not proved"


def induction_proves_no_violation(seed: int) -> str:
    setting, _, pattern = violation(seed)
    try:
        with Budget(_SECONDS):
            found = prove_by_induction(setting, pattern)
    except LimitReached:
        return "violated, and refused or out of time"
    assert found.escape is not None, f"`{pattern.text}` was proved"
    return "violated, not proved"


def formulas_bracket_the_matches(seed: int) -> str:
    """In a real state, a loose formula holds if there is a match, and a strict one only if."""
    import z3

    setting, play, pattern = violation(seed)
    words, position = Vocabulary(setting), Random(seed).choice(play)[0]
    rules = [] if setting.clauses.sensors else setting.program.rules
    # The state is written as a change from the empty one, as the state after a step is.
    changes = [
        Copy(Relation(fact.predicate, fact.persistent), tuple(map(words.code, fact.arguments)), 1)
        for fact in _facts(position)
    ]
    wrong = []
    for query in (pattern, *(rule.query for rule in rules)):
        matches = position.witness(query) is not None
        cases = Matcher(words, changes).cases(query.premises, Case(query.variables, matches))
        formula = any_of(case.formula() for case in cases)
        wrong.append(f"(not {formula})" if matches else formula)
    empty = (
        f"(define-fun {words.function(relation)} ({_parameters(len(kinds))}) Int 0)"
        for relation, kinds in words.types.items()
    )
    solver = z3.SimpleSolver()
    solver.from_string(f"{' '.join(empty)} (assert {any_of(wrong)})")
    answer = decide(solver, _SECONDS)
    assert answer != "sat", "a formula disagrees with the kernel"
    return "agree" if answer == "unsat" else "out of time"


def _parameters(arity: int) -> str:
    return " ".join(f"(p{number} Int)" for number in range(arity))


def inductive_signatures_hold(seed: int) -> str:
    finite = (n for n in count(seed * 100) if set(Writer(n, rich=True).kinds) <= {"who", "box"})
    setting = random_setting(next(finite), claims=True)
    [grammar] = setting.program.grammars
    try:
        with Budget(_SECONDS):
            play = random_play(setting, Random(seed), steps=5)
            broken = not all(derives(grammar, position.facts) for position, _ in play)
            inductive = check_preservation(setting, grammar).escape is None
    except LimitReached:
        return "out of time"
    assert not (broken and inductive), "a signature that a play leaves was proved"
    if broken:
        return "violated, not proved"
    return "proved" if inductive else "not inductive"


def _with_pattern(seed: int) -> Setting:
    program = random_setting(seed, sensors=False).program
    return Setting(program, never=[random_pattern(seed)])


def _nearest(setting: Setting) -> tuple[list[Position], bool]:
    """The nearest positions, and whether they are all that there are."""
    found = []
    for position, _ in islice(reachable(setting, quiesce=True), _STATES):
        found.append(position)
        if sum(copies for _, copies in position.facts) > MOST_FACTS:
            return found, False
    return found, len(found) < _STATES


def verdicts_agree_with_brute_force(seed: int) -> str:
    setting = _with_pattern(seed)
    positions, complete = _nearest(setting)
    broken = any(position.broken() for position in positions)
    if not (broken or complete):
        return "too many states"
    proof = prove(World(setting))
    assert proof.verdict == ("violated" if broken else "proved")
    assert proof.certificate is not None
    assert verify(proof.certificate).valid
    return proof.verdict


def altered_certificates_are_refused_or_true(seed: int) -> str:
    random = Random(seed)
    certificate = _valid_certificate(seed, random)
    accepted = [_accepted_and_true(altered(certificate, random)) for _ in range(_ALTERATIONS)]
    return f"{certificate.kind}, " + ("all still true" if all(accepted) else "some refused")


def _accepted_and_true(certificate: Certificate) -> bool:
    """False if the checker does not accept it. Raises AssertionError if it should not have."""
    try:
        with Budget(_SECONDS):
            verdict = verify(certificate)
    except PlayproofError:
        return False
    if verdict.valid:
        setting = Setting.restore(certificate.problem)
        if certificate.kind == runs.KIND:
            _check_play(setting, certificate)
        else:
            assert not any(position.broken() for position in _nearest(setting)[0]), verdict.claim
    return verdict.valid


def _valid_certificate(seed: int, random: Random) -> Certificate:
    """A play, a proof by exhaustion or a proof by counts that is not trivial."""
    for attempt in count(seed * 1000):
        setting = _with_pattern(attempt)
        [claim] = setting.invariants
        if seed % 4 == 0:
            play = random_play(setting, random)
            moves = [move.label if move else QUIESCE for _, move in play[1:]]
            if play[-1][0].broken():
                return certify_run(play[-1][0], moves, "violated", claim.name)
        elif seed % 4 == 1:
            positions, complete = _nearest(setting)
            if complete and not any(position.broken() for position in positions):
                return certify(setting, [(claim, len(positions))])
        elif not setting.start().broken():
            try:
                with Budget(_SECONDS):
                    found = Refiner(setting).prove(claim.pattern)
            except LimitReached:
                continue
            if isinstance(found, NetProof) and any(found.counts):
                return certify(setting, [(claim, found)])
    raise AssertionError


def _check_play(setting: Setting, certificate: Certificate) -> None:
    """Follow the play by listing every move, where the checker looks each one up by its label."""
    evidence, position = certificate.evidence, setting.start()
    for label in evidence["moves"].texts():
        position = {move: after for move, _, after in successors(position, quiesce=True)}[label]
    assert setting.program.signature.show_facts(position.facts) == sorted(evidence["state"].texts())
    assert evidence["ended"].text() != "violated" or position.broken()
    assert evidence["ended"].text() != "quiescent" or not position.moves()


def clauses_allow_the_play(seed: int) -> str:
    setting, play, pattern = violation(seed)
    first = next(number for number, (position, _) in enumerate(play) if position.witness(pattern))
    steps = sum(move is not None for _, move in play[: first + 1])
    if setting.clauses.sensors or steps > 4:
        return "sensors, or a long play"
    try:
        problem = from_rules(World(setting), pattern.text, steps, budget=300_000)
    except LimitReached:
        return "over the budget"
    model = find_model(problem.cnf.clauses, Budget(None))
    assert model is not None, f"`{pattern.text}` was proved for {steps} steps"
    assert verify(problem.counterexample(model).certificate).valid
    return "violated, not proved"


TRIALS: dict[str, Callable[[int], str]] = {
    "net": net_allows_the_play,
    "counts": counts_prove_no_violation,
    "induction": induction_proves_no_violation,
    "formulas": formulas_bracket_the_matches,
    "signatures": inductive_signatures_hold,
    "verdicts": verdicts_agree_with_brute_force,
    "altered": altered_certificates_are_refused_or_true,
    "from-rules": clauses_allow_the_play,
}
