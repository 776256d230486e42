"""In the reference, a `bwd` atom that is written inside `#trace` is a fact that proves itself."""

from playproof.ceptre.kernel.patterns import Var
from playproof.ceptre.kernel.program import Atom, Clause, Program, Variable
from playproof.ceptre.kernel.sensing import is_sensor


def prove_from_facts(program: Program) -> Program:
    """The program with a clause `p X <- p X` for each such predicate, whose subgoal is the fact."""
    clauses = dict(program.clauses)
    places = {fact.predicate: trace.place for trace in program.traces for fact in trace.facts}
    for name, place in places.items():
        declaration = program.signature.predicates.get(name)
        if declaration and declaration.kind == "bwd" and not is_sensor(program.signature, name):
            variables = tuple(Variable("_", kind) for kind in declaration.arguments)
            head = tuple(map(Var, range(len(variables))))
            clause = Clause(name, name, head, (Atom(name, head, "", place),), variables, place)
            clauses[name] = (*clauses.get(name, ()), clause)
    return program._replace(clauses=clauses)
