"""The lines of a refutation, from the problem's own formulas down to the empty clause."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playproof.catabot.first_order.board import Board, State
from playproof.catabot.first_order.moves import Move, facing
from playproof.catabot.kernel.first_order.clause_form import ClauseForm, Preparation
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.clauses import Clause, as_clause, show_clause
from playproof.logic.formulas import Formula, predicates_of
from playproof.logic.problems import Names, Problem, Statement
from playproof.logic.tptp import states_distinct_objects
from playproof.logic.tptp_output import in_ascii, tptp_clause, tptp_formula, tptp_name

# Each rule's name in TSTP, its SZS status, and its reason in a readable proof, if it is shown.
_PREPARATION = {
    "negate": ("assume_negation", "cth", "deny {}"),
    "fold": ("apply_definition", "thm", ""),
    "direction": ("split_equivalence", "thm", ""),
    "normalize": ("negation_normal_form", "thm", ""),
    "rearrange": ("rearrange", "thm", ""),
    "skolemize": ("skolemize", "esa", "Skolemise {}"),
}
_INFERENCES = {
    "drop": "instantiation",
    "pipe": "instantiation",
    "factor": "factoring",
    "mate": "resolution",
    "swap": "paramodulation",
}


class Line(NamedTuple):
    name: str
    content: Formula | Clause
    role: str
    source: str  #: its TSTP annotation
    reason: str  #: for people, with `{}` for each parent; empty for a step that is mere routine
    parents: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return show_clause(self.content) if isinstance(self.content, tuple) else str(self.content)


def proof_lines(board: Board, state: State, used: Sequence[int]) -> list[Line]:
    form = board.form
    givens = [form.givens[number] for number in used if number < len(form.givens)]
    lines = _formula_lines(form, {given.parent for given in givens})
    names = Names([s.name for s in form.problem.statements] + [s.name for s in form.preparation])
    stated = {(line.name, line.content) for line in lines if isinstance(line.content, tuple)}
    called: dict[int, str] = {}
    for number in used:
        clause, move = state.catabots[number]
        if number < len(form.givens) and (form.givens[number].parent, clause) in stated:
            called[number] = form.givens[number].parent
            continue
        called[number] = name = names.numbered("c")
        if move:
            parents = tuple(called[parent] for parent in move.parents)
            source = _inference(_INFERENCES[move.verb], "thm", parents)
            lines.append(Line(name, clause, "plain", source, _reason(board, state, move), parents))
        elif number < len(form.givens):
            parents = (form.givens[number].parent,)
            source = _inference("clausify", "thm", parents)
            lines.append(Line(name, clause, "plain", source, "clause of {}", parents))
        else:
            law = board.axioms[clause]
            lines.append(Line(name, clause, "axiom", f"introduced(tautology, [{law}])", law))
    return lines


def _formula_lines(form: ClauseForm, needed: set[str]) -> list[Line]:
    for step in reversed(form.preparation):
        if step.name in needed:
            needed.update(step.parents)
    statements = [each for each in form.problem.statements if each.name in needed]
    return [
        *(_statement_line(statement, form.problem) for statement in statements),
        *(_preparation_line(step) for step in form.preparation if step.name in needed),
    ]


def _statement_line(statement: Statement, problem: Problem) -> Line:
    name, role, formula = statement
    clause = None if role == "conjecture" else as_clause(formula)
    kind = "premise" if role == "axiom" else role.replace("_", " ")
    unlabelled = name.removeprefix(kind).isdecimal() and name.startswith(kind)
    reason = kind if unlabelled else f"{kind} {name}"
    source = _source(statement, problem)
    return Line(name, formula if clause is None else clause, role, source, _literally(reason))


def _source(statement: Statement, problem: Problem) -> str:
    """Cite a name only where the file has it. Other notations need not name their formulas."""
    if states_distinct_objects(statement):
        return "introduced(tautology, [distinct_objects])"
    file = _quoted(problem.name.partition(", exercise ")[0] or "level")
    return f"file({file})" if problem.notation else f"file({file}, {tptp_name(statement.name)})"


def _preparation_line(step: Preparation) -> Line:
    if step.rule == "define":
        symbol = tptp_name(predicates_of(step.formula)[0].name)
        source = f"introduced(definition, [new_symbols(definition, [{symbol}])])"
        return Line(step.name, step.formula, "definition", source, "definition")
    rule, status, reason = _PREPARATION[step.rule]
    role = "negated_conjecture" if step.rule == "negate" else "plain"
    source = _inference(rule, status, step.parents, step.symbols)
    return Line(step.name, step.formula, role, source, reason, step.parents)


def _inference(rule: str, status: str, parents: Iterable[str], symbols: Sequence[str] = ()) -> str:
    new = f", new_symbols(skolem, [{', '.join(map(tptp_name, symbols))}])" if symbols else ""
    return f"inference({rule}, [status({status}){new}], [{', '.join(map(tptp_name, parents))}])"


def _reason(board: Board, state: State, move: Move) -> str:
    parents, (first, second, *_) = state.parents(move), move.details
    match move.verb:
        case "mate":
            return "resolve {}, {} on " + _literally(str(parents[0][first]._replace(positive=True)))
        case "swap":
            return "by {}, replace " + _literally(str(facing(move, parents)[1][0])) + " in {}"
        case "factor":
            return "factor {}"
    names = variables_of(parents[0])
    if move.verb == "pipe":
        return "instance of {}: " + f"{names[second]} is {names[first]}"
    name, arity = board.tray[second]
    brick = f"{name}(...)" if arity else name
    return "instance of {}: " + _literally(f"{names[first]} is {brick}")


def _literally(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _quoted(name: str) -> str:
    written = tptp_name(name)
    return written if written.startswith("'") else f"'{written}'"


def readable(lines: Iterable[Line]) -> list[Line]:
    """The lines worth reading, named 1, 2, 3... and citing each other past the routine ones."""
    kept: list[Line] = []
    cited: dict[str, tuple[str, ...]] = {}
    for line in lines:
        parents = tuple(number for parent in line.parents for number in cited[parent])
        if not line.reason:
            cited[line.name] = parents
            continue
        reason = line.reason
        if reason.endswith("{}") and reason.count("{}") == 1:
            reason += ", {}" * (len(parents) - 1)
        cited[line.name] = (str(len(kept) + 1),)
        kept.append(line._replace(name=cited[line.name][0], reason=reason, parents=parents))
    return kept


def tstp(lines: Sequence[Line], problem: Problem) -> str:
    name = in_ascii(" ".join((problem.name or "level").split()))
    status = "Unsatisfiable"
    if problem.conjectures:
        uses_conjecture = any(line.role == "conjecture" for line in lines)
        status = "Theorem" if uses_conjecture else "ContradictoryAxioms"
    text = [f"% SZS status {status} for {name}", f"% SZS output start CNFRefutation for {name}"]
    for line in lines:
        if isinstance(line.content, tuple):
            language, content = "cnf", tptp_clause(line.content)
        else:
            language, content = "fof", tptp_formula(line.content)
        text.append(f"{language}({tptp_name(line.name)}, {line.role}, {content}, {line.source}).")
    return "\n".join([*text, f"% SZS output end CNFRefutation for {name}\n"])
