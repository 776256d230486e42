"""Problems from files and from text. The readers themselves are in `playproof.logic`."""

from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.logic.clauses import Literal
from playproof.logic.cnf import Cnf as Cnf
from playproof.logic.display import how_read as how_read
from playproof.logic.formulas import FALSE, Or, chain
from playproof.logic.inputs import ReadingWarning as ReadingWarning
from playproof.logic.inputs import parse_problem as parse_problem
from playproof.logic.inputs import parse_problems as parse_problems
from playproof.logic.inputs import read_problem as read_problem
from playproof.logic.inputs import read_problems as read_problems
from playproof.logic.problems import Problem


def as_sequent(problem: Cnf | Problem | Sequent, *, classical: bool = True) -> Sequent:
    """A problem for natural deduction. Where it has no conjecture, the conclusion is `false`.

    Without `classical`, a proof may not argue by contradiction.
    """
    if isinstance(problem, Sequent):
        return problem._replace(classical=classical)
    if isinstance(problem, Cnf):
        premises = tuple(
            (f"c{number}", chain(Or, [Literal(lit > 0, f"p{abs(lit)}").formula for lit in clause]))
            for number, clause in enumerate(problem.clauses, 1)
        )
        return Sequent(premises, FALSE, classical)
    premises = tuple((statement.name, statement.formula) for statement in problem.premises)
    lemmas = tuple((statement.name, statement.formula) for statement in problem.lemmas)
    return Sequent(premises, problem.conjecture or FALSE, classical, lemmas)
