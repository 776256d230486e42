"""One exercise as a problem. A text that can be read two ways is an error, and never a guess."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product

from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source
from playproof.base.words import counted, listed
from playproof.logic.formulas import EQUALS, Formula, Iff
from playproof.logic.infix.grammar import Parser
from playproof.logic.infix.sheets import Entry
from playproof.logic.infix.signs import CLOSERS, QUANTIFIERS, SUFFIX, Token, is_name
from playproof.logic.infix.words import Binder, Use, compact_words, letters_of
from playproof.logic.problems import Names, Problem, Statement

#: Signs that are a connective in some books and belong to terms in others, with a hint for each.
_DOUBLE_SIGNS = {
    "·": ("&", "*", "as `and` or as a product", "write `&` or `*`"),
    ">": ("->", ">", "as `implies` or as `greater than`", "write `->`, or `<` turned round"),
}
_VARIABLE_LOOKING = re.compile(rf"[xyzXYZ]{SUFFIX}")
_SOMETIMES_A_VARIABLE = re.compile(rf"[uvw]{SUFFIX}")
#: Books disagree on these letters: `Vx` is `all x` in some, and `some x` in others.
_QUANTIFIER_LOOKING = re.compile(r"[UVΛΠΣ]([w-z])(?:\w[w-z])*[A-Z][a-z]{0,2}\1[a-z]{0,2}")
_TRUTH_LOOKING = {"TRUE": "⊤", "1": "⊤", "FALSE": "⊥", "0": "⊥"}


def read_exercise(
    entries: Sequence[Entry], source: Source, name: str, *, variables: Iterable[str] = ()
) -> Problem:
    """The problem that some entries state. The names in `variables` are free variables in it."""
    declared = {token.word for e in entries if e.role.kind == "constants" for token in e.tokens}
    entries = [entry for entry in entries if entry.role.kind != "constants"]
    if not entries:
        raise source.error(0, "there is no formula in this problem")
    for entry in entries:
        _refuse_full_stop(entry.tokens, source)
    parser, formulas = _only_reading(entries, source, list(variables))
    warnings = [
        *parser.warnings,
        *_free_variables(parser, entries, declared),
        *_idle_quantifiers(parser),
        *_uninterpreted(parser),
        *_truth_values(parser),
    ]
    for entry in entries:
        if entry.role.doubt:
            message = f"`{entry.role.name}` is read as the name of a premise"
            warnings.append(entry.first.warning(source, message, entry.role.doubt))
    statements, lemmas = _statements(entries, formulas, source)
    warnings.sort(key=lambda warning: (warning.line, warning.column))
    return Problem(name, statements, lemmas, tuple(warnings), "infix")


def _statements(
    entries: Sequence[Entry], formulas: list[Formula], source: Source
) -> tuple[tuple[Statement, ...], tuple[Statement, ...]]:
    """The premises with the conjectures, and the lemmas."""
    statements, lemmas, names = list[Statement](), list[Statement](), Names()
    for index, (entry, formula) in enumerate(zip(entries, formulas, strict=True)):
        kind = "conjecture" if entry.is_goal else entry.role.kind
        if entry.turnstile == "-||-":
            beside = [each for each in entries[:index] if each.line == entry.line]
            if len(beside) != 1 or beside[0].role.kind != "premise":
                message = f"`{entry.first.written(source)}` needs one formula on each side"
                raise entry.first.error(source, message, "join the formulas of a side with `&`")
            formula = Iff(statements.pop().formula, formula)
        name = names.like(entry.role.name) if entry.role.name else names.numbered(kind)
        statement = Statement(name, "axiom" if kind == "premise" else "conjecture", formula)
        (lemmas if kind == "lemma" else statements).append(statement)
    return tuple(statements), tuple(lemmas)


def _refuse_full_stop(tokens: Sequence[Token], source: Source) -> None:
    """Outside brackets, the dot of `A. B` might end a premise."""
    depth = 0
    for before, token in pairwise(tokens):
        depth += (before.word in CLOSERS) - (before.word in CLOSERS.values())
        spaced_after = source.text[token.end : token.end + 1].isspace()
        if token.word == "." and depth == 0 and before.end == token.start and spaced_after:
            message = "this dot can be read two ways: as a full stop, or as `and`"
            raise token.error(source, message, "put `,` between premises, or write `&`")


def _only_reading(
    entries: Sequence[Entry], source: Source, variables: list[str]
) -> tuple[Parser, list[Formula]]:
    """Try each meaning of the double signs. Exactly one must make sense."""
    tokens = [token for entry in entries for token in entry.tokens]
    signs = {token.word: token for token in reversed(tokens) if token.word in _DOUBLE_SIGNS}
    readings, faults = [], []
    for choice in product(*(_meanings(sign, tokens) for sign in signs)):
        meanings = dict(zip(signs, choice, strict=True))
        try:
            readings.append((meanings, _parse(entries, meanings, source, variables)))
        except InputError as fault:
            faults.append(fault)
    if not readings:  # the reading that got furthest is most likely the one that was meant
        raise max(faults, key=lambda fault: fault.diagnostics[0][3:5])
    for sign, token in signs.items():
        if len({meanings[sign] for meanings, _ in readings}) > 1:
            _, _, ways, hint = _DOUBLE_SIGNS[sign]
            raise token.error(
                source, f"`{token.written(source)}` can be read two ways: {ways}", hint
            )
    return readings[0][1]


def _meanings(sign: str, tokens: Sequence[Token]) -> tuple[str, ...]:
    """Beside a capital that no quantifier binds, a double sign is a connective."""
    pairs = [(left.word, right.word) for left, right in pairwise(tokens)]
    bound = {right for left, right in pairs if left in QUANTIFIERS}
    neighbours = {word for pair in pairs if sign in pair for word in pair} - bound
    return _DOUBLE_SIGNS[sign][: 1 if any(word[0].isupper() for word in neighbours) else 2]


def _parse(
    entries: Sequence[Entry], meanings: dict[str, str], source: Source, variables: list[str]
) -> tuple[Parser, list[Formula]]:
    def read(compact: set[str]) -> tuple[Parser, list[Formula]]:
        parser, formulas = Parser(source, compact, variables), []
        for entry in entries:
            tokens = [
                token._replace(word=meanings[token.word]) if token.word in meanings else token
                for token in entry.tokens
            ]
            formulas.append(parser.read(tokens, entry.end))
        return parser, formulas

    parser, formulas = read(set())
    if compact := compact_words(parser.uses, source):
        parser, formulas = read(compact)
    _refuse_clashes(parser.uses, source)
    _refuse_hidden_arguments(parser.uses, source)
    _refuse_hidden_quantifiers(parser.uses, source)
    if parser.dashes and any(u.kind == "function" and u.token.word in "+-*÷" for u in parser.uses):
        message = "this `-` can be read two ways: as `not`, or as a minus sign"
        raise parser.dashes[0].error(source, message, "write `~` for `not`, and `(-x)` for minus")
    return parser, formulas


def _refuse_clashes(uses: Sequence[Use], source: Source) -> None:
    firsts: dict[str, Use] = {}
    for use in uses:
        first = firsts.setdefault(use.token.word, use)
        if (first.kind, first.arity) != (use.kind, use.arity) and use.token.word != "-":
            line = source.locate(first.token.start)[0]
            message = f"`{use.token.word}` is {_kind(use)} here, but {_kind(first)} on line {line}"
            raise use.token.error(source, message)


def _kind(use: Use) -> str:
    if use.arity:
        return f"a {use.kind} of {counted(use.arity, 'argument')}"
    return "a proposition" if use.kind == "predicate" else "a constant"


def _refuse_hidden_arguments(uses: Sequence[Use], source: Source) -> None:
    """`fx`, `catx` and `x'` may each apply a symbol to a bound variable."""
    for use in (each for each in uses if each.bound and not each.arity):
        name, letters = use.token.word, letters_of(use.token.word)
        args: list[str] = []
        while len(letters) > 1 and letters[-1] in use.bound:
            args.insert(0, letters.pop())
        if name.rstrip("'²³") in use.bound:
            applied = f"s({name[:-1]})"
        elif args and name.endswith("".join(args)):
            if len(letters) > 1 and letters[0] in use.bound and letters[1][0].isupper():
                args.insert(0, letters.pop(0))  # as in `xLovesy`
            elif len(letters) > 1 and all(use.bound[arg].used for arg in args):
                continue
            applied = f"{''.join(letters)}({', '.join(args)})"
        else:
            continue
        message = f"`{name}` can be read two ways: as one name, or as something like `{applied}`"
        raise use.token.error(source, message, "put arguments in brackets, or choose another name")


def _refuse_hidden_quantifiers(uses: Sequence[Use], source: Source) -> None:
    for token in (use.token for use in uses if use.kind == "predicate" and not use.arity):
        if _QUANTIFIER_LOOKING.fullmatch(token.word):
            message = f"`{token.word}` can be read two ways: as one name, or with a quantifier"
            raise token.error(source, message, "write `∀x` or `Ax`, and `∃x` or `Ex`")


def _free_variables(
    parser: Parser, entries: Sequence[Entry], declared: set[str]
) -> Iterator[Diagnostic]:
    """In a goal, a free variable and a constant come to the same. In a premise they do not."""
    source, binders = parser.source, dict[str, list[Binder]]()
    for binder in parser.binders:
        narrow = binders.setdefault(binder.name, [])
        if binder.could_reach:
            narrow.append(binder)
    goals = [range(e.first.start, e.end.start) for e in entries if e.role.kind != "premise"]
    if any(entry.turnstile == "-||-" for entry in entries):
        goals = []
    warned = set()
    for token, kind, arity, _ in parser.uses:
        name = token.word
        if kind != "function" or arity or name in declared:
            continue
        if any(token.start in binder.could_reach for binder in binders.get(name, ())):
            message = (
                f"this can be read two ways: the quantifier on `{name}` may or may not reach it"
            )
            hint = (
                f"put brackets round all that it governs, as in `∀{name} (F({name}) → G({name}))`"
            )
            raise token.error(source, message, hint)
        if _VARIABLE_LOOKING.fullmatch(name) or (
            name in binders and _SOMETIMES_A_VARIABLE.fullmatch(name)
        ):
            hint = f"for a variable, write `forall {name}.` before the whole formula"
            hint += f"; for a constant, add the line `constants: {name}`"
            if not any(token.start in goal for goal in goals):
                message = f"no quantifier binds `{name}` here, so it can be read two ways"
                raise token.error(source, f"{message}: as everything, or as one thing", hint)
            if name not in warned:
                warned.add(name)
                message = f"no quantifier binds `{name}` here, so it is a constant"
                yield token.warning(source, message, hint)


def _idle_quantifiers(parser: Parser) -> Iterator[Diagnostic]:
    for binder in parser.binders:
        if not binder.used:
            message = f"`{binder.name}` never occurs in what this quantifier governs"
            hint = "check the variable and the brackets; as it stands, the quantifier says nothing"
            yield binder.token.warning(parser.source, message, hint)


def _truth_values(parser: Parser) -> Iterator[Diagnostic]:
    propositions = (use.token for use in parser.uses if use.kind == "predicate" and not use.arity)
    tokens = {token.word: token for token in reversed(list(propositions))}
    numbered = any(word.isdecimal() and word not in _TRUTH_LOOKING for word in tokens)
    for word, sign in _TRUTH_LOOKING.items():
        if word in tokens and not numbered:
            message = f"`{word}` is read as an ordinary proposition"
            yield tokens[word].warning(parser.source, message, f"write `{sign}` for a truth value")


def _uninterpreted(parser: Parser) -> Iterator[Diagnostic]:
    signs = [use.token for use in parser.uses if not is_name(use.token.word)]
    signs = [token for token in signs if token.word != EQUALS]
    if signs:
        names = listed(dict.fromkeys(f"`{token.word}`" for token in signs))
        message = f"nothing is known of {names} but what the premises say"
        yield signs[0].warning(parser.source, message, "add the laws that you need as premises")
