"""The truth of a certificate's claim by brute force, from its JSON and with none of our code."""

from itertools import product
from random import Random

_MOST_MODELS = 1500
# Each frame lists, for each world, the worlds that it sees.
_FRAMES = ([{0}], [{0, 1}, {1}], [{0, 1, 2}, {1}, {2}], [{0, 1, 2}, {1, 2}, {2}])


def value(term, model, scope):
    if isinstance(term, str):
        return scope[term]
    name, *args = term
    return model.value(name, tuple(value(arg, model, scope) for arg in args))


def holds(formula, model, scope, world=0):
    """Kripke's semantics with constant domains, which for one world is Tarski's."""
    if isinstance(formula, bool):
        return formula
    word, first, *rest = formula
    if word == "atom":
        args = tuple(value(arg, model, scope) for arg in first[1:])
        is_equation = first[0] == "=" and len(args) == 2
        return args[0] == args[1] if is_equation else model.fact(first[0], args, world)
    if word in ("forall", "exists"):
        cases = (holds(rest[0], model, {**scope, first: x}, world) for x in range(model.size))
        return all(cases) if word == "forall" else any(cases)
    if word in ("and", "or"):
        parts = (holds(part, model, scope, world) for part in (first, *rest))
        return all(parts) if word == "and" else any(parts)
    later = [
        (holds(first, model, scope, w), bool(rest) and holds(rest[0], model, scope, w))
        for w in model.frame[world]
    ]
    return all(one == other if word == "iff" else other or not one for one, other in later)


class Stated:
    """The model that a certificate states."""

    def __init__(self, evidence):
        worlds = evidence.get("worlds")
        self.size = 1 if worlds else evidence["size"]
        self.frame = [set(world["later"]) for world in worlds] if worlds else [{0}]
        self._evidence = evidence

    def value(self, name, args):
        values = [
            v for n, at, v in self._evidence.get("values", ()) if (n, tuple(at)) == (name, args)
        ]
        return values[-1] if values else 0

    def fact(self, name, args, world):
        if "worlds" in self._evidence:
            return [name, len(args)] in self._evidence["worlds"][world]["true"]
        return [name, list(args)] in self._evidence["facts"]


class Drawn:
    """A model that is made up as it is asked about."""

    def __init__(self, random, frames):
        self.size, self.frame = random.randint(1, 3), random.choice(frames)
        self._random, self._values, self._facts = random, {}, {}

    def value(self, name, args):
        return self._values.setdefault((name, args), self._random.randrange(self.size))

    def fact(self, name, args, world):
        if (name, args) not in self._facts:
            starts = [seen for seen in self.frame if self._random.random() < 0.5]
            self._facts[name, args] = set().union(*starts)
        return world in self._facts[name, args]


def question(problem):
    """The premises and the conclusion."""
    if "statements" not in problem:
        return [formula for _, formula in problem["premises"]], problem["conclusion"]
    goals = [s["formula"] for s in problem["statements"] if s["role"] == "conjecture"]
    premises = [s["formula"] for s in problem["statements"] if s["role"] != "conjecture"]
    return premises, ["and", goals[0], *goals[1:]] if goals else False


def separates(model, problem):
    premises, conclusion = question(problem)
    return all(holds(each, model, {}) for each in premises) and not holds(conclusion, model, {})


def has_countermodel(problem, *, classical=True):
    random, frames = Random(0), _FRAMES[:1] if classical else _FRAMES
    return any(separates(Drawn(random, frames), problem) for _ in range(_MOST_MODELS))


def is_satisfiable(clauses):
    atoms = sorted({abs(literal) for clause in clauses for literal in clause})
    assignments = product(*((atom, -atom) for atom in atoms))
    return any(all(set(true) & set(clause) for clause in clauses) for true in assignments)


def is_true(document, claim):
    """Whether brute force agrees with the claim that was accepted for this certificate."""
    kind, problem, evidence = document["kind"], document["problem"], document["evidence"]
    if kind in ("catabot-refutation", "catabot-model"):
        return is_satisfiable(problem["clauses"]) == (kind == "catabot-model")
    if kind.endswith("model"):
        model = Stated(evidence)
        one_world = len(model.frame) == 1
        return separates(model, problem) and (one_world or "without the classical rule" in claim)
    return not has_countermodel(problem, classical="intuitionistic natural" not in claim)
