"""A question about a program as a problem for the crowd, and a model as a play."""

from playproof.base.stored import Json
from playproof.bridges.rules.problem import RulesProblem, from_rules
from playproof.server.studio.work.programs import Draft, checked_world, digest


def pose(draft: Draft, pattern: str, depth: int, seconds: float) -> dict[str, Json]:
    """The clauses for the claim that no play of up to `depth` steps reaches the `pattern`."""
    world = checked_world(draft._replace(never=(pattern,)))
    problem = from_rules(world, pattern, depth, seconds=seconds)
    return {
        "claim": problem.claim,
        "caveat": problem.caveat,
        "settled": problem.settled,
        "dimacs": problem.cnf.to_dimacs(),
        "bridge": problem.to_json(),
    }


def subject(bridge: Json) -> dict[str, Json]:
    """What a stored question is about, apart from its pattern and the name of its file."""
    rules = bridge["rules"]
    return {"digest": digest(rules["source"]), "trace": rules["trace"], "depth": bridge["depth"]}


def counterexample(bridge: Json, model: list[int]) -> dict[str, Json]:
    """The play that a `model` of the question's clauses stands for, with its program."""
    found = RulesProblem.from_json(bridge).counterexample(model)
    rules = {key: found.certificate.problem[key].value for key in ("source", "name", "trace")}
    return {**rules, "moves": found.moves}
