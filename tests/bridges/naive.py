"""The specification of `from_rules`: the kernel's own search, one step at a time."""

from playproof.base.budget import Budget
from playproof.bridges import from_rules
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.exhaustion import identity, successors
from playproof.ceptre.kernel.position import QUIESCE
from playproof.solvers.refutation import find_model
from playproof.verify import verify


def layers(world, depth, most):
    """The positions that take 0, 1, 2... steps to reach, while there are at most so many."""
    layer, seen = [world.setting.start()], {identity(world.setting.start())}
    for _ in range(depth + 1):
        later = []
        for position in layer:
            for label, _, after in successors(position, quiesce=True):
                if identity(after) not in seen:
                    seen.add(identity(after))
                    (layer if label == QUIESCE else later).append(after)
        yield layer
        if len(seen) > most:
            return
        layer = later


def distance(world, found, pattern):
    query = check_pattern(world.setting.program, pattern)
    hits = (n for n, layer in enumerate(found) if any(p.witness(query) is not None for p in layer))
    return next(hits, None)


def reaches(world, pattern, depth):
    """What the clauses say. A counterexample is also replayed by the checker."""
    problem = from_rules(world, pattern, depth)
    model = find_model(problem.cnf.clauses, Budget(None))
    if model is not None:
        play = problem.counterexample(model)
        assert play.steps == sum(move != QUIESCE for move in play.moves) <= depth
        verdict = verify(play.certificate)
        assert verdict.valid, verdict.reason
        assert "reaches a state that matches" in verdict.claim
    return model is not None


def exact_pattern(world, position):
    """A pattern for all copies of some state's facts, and no further copy of any."""
    show = world.setting.program.signature.show_fact
    parts = [f"stage {position.stage}"]
    for fact, copies in position.facts:
        if not fact.persistent:
            parts += [show(fact)] * copies
            if not position.facts.count(fact._replace(persistent=True)):
                parts.append(f"~({' * '.join([show(fact)] * (copies + 1))})")
    return " * ".join(parts)


def compare(world, found, pattern):
    """The clauses must have a model at the pattern's distance, and none one step short of it."""
    steps = distance(world, found, pattern)
    if steps is None:
        assert not reaches(world, pattern, len(found) - 1), pattern
    else:
        assert reaches(world, pattern, steps), pattern
        assert reaches(world, pattern, len(found) - 1), pattern
        assert steps == 0 or not reaches(world, pattern, steps - 1), pattern
    return steps
