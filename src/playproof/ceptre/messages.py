"""The wording of every fault that the checker of programs can find.

The kernel names a fault by a code, and loads this module only when it has one to report. A message
is a template over the fault's details and `text`, the words at fault, or else a function of those.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any
from unicodedata import name as character_name

from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.base.words import counted, did_you_mean

_MAX_GUESSES = 30  # at what unknown names mean; each compares with every known name
_ADD_TRACE = "add `#trace _ STAGE CONTEXT.` to name the first stage and the starting facts"
_GIVE_A_VALUE = "add a premise that gives `{name}` a value, or one of the form `{name} : TYPE`"
_REORDER = "put the premise that gives the argument its value before this call"

#: Each code's message and hint. A hint gives way to a guess from the detail `known`.
TEMPLATES = {
    # Words and phrases
    "long numeral": ("a numeral has at most {limit} digits", ""),
    "unclosed": ("this string is not closed on its line", ""),
    "unknown escape": ("unknown escape `{text}`", r"the escapes are \n \t \" and \\"),
    "open block": ("this `{{` is never closed", "add a `}}`"),
    "missing period": ("a period is missing here", "add `.`"),
    "no such include": (
        "there is no file `{path}`",
        "a path starts from the including file's folder",
    ),
    "deep include": ("`#include` nests at most {limit} deep", ""),
    # Declarations
    "bad declaration": (
        "this cannot be declared",
        "declare one name at a time, with the types of its arguments: `at who room : pred.`",
    ),
    "type with arguments": ("a type takes no arguments", ""),
    "type used early": ("`{text}` is used before it is declared", "move the type up"),
    "used early": (
        "`{text}` is used before it is declared",
        "move its declaration up from {first}",
    ),
    "declared twice": ("`{text}` is already declared", "the first declaration is at {first}"),
    "named twice": ("there is already a {what} named `{text}`", "the first is at {first}"),
    "qui declared": ("`qui` is built in, and cannot be declared", ""),
    "capital constant": (
        "in a rule, `{text}` is a variable and matches anything",
        "name it `{better}`",
    ),
    "bad builtin": ("`#builtin` takes NAT, NAT_ZERO, NAT_SUCC or INT, and then a name", ""),
    "builtin twice": ("`{text}` is already `{first}`", ""),
    "builtin before NAT": ("`#builtin NAT` must come before `{text}`", ""),
    "INT with other values": (
        "as INT, `{text}` holds whole numbers and nothing else",
        "declare a type of its own for INT, with no constructors",
    ),
    # Terms
    "not a term": ("this is not a term", ""),
    "deep term": ("a term with variables nests at most {limit} deep", ""),
    "not numeric": (
        "this works on numbers, but here it meets a `{kind}`",
        "numbers are a `#builtin NAT` or INT type, or a type with only a zero and a successor",
    ),
    "numeral of wrong type": (
        "a numeral is not a `{kind}`",
        "`#builtin NAT {kind}.` makes numerals of that type",
    ),
    "string of wrong type": ("a string is not a `{kind}`", ""),
    "constructor of wrong type": (
        "`{text}` is a `{was}`, but a `{kind}` is needed",
        "check the order of the arguments",
    ),
    "variable of two types": (
        "`{text}` is a `{was}`, but here a `{kind}`",
        "it is a `{was}` at {first}, column {column}",
    ),
    "unbound on the right": ("`{text}` occurs on the right, but no premise gives it a value", ""),
    "unbound in option": ("`{text}` is in an option, but no premise gives it a value", ""),
    "unbound in payoff": ("`{text}` is in the payoff, but its pattern gives it no value", ""),
    "unbound in secret": ("`{text}` follows `to`, but is not in the secret fact", ""),
    "unbound in legend": (
        "`{text}` is a variable, but a legend has only X and Y",
        "X is the character's column and Y its row, both from 0",
    ),
    "unbound in tile": ("`{text}` is not in the tile's fact", ""),
    "variable in fact": ("`{text}` is a variable, but a fact has none", ""),
    # Rules and clauses
    "bad label": (
        "a rule or a clause has one name",
        "a declaration ends in `: pred.`, `: bwd.`, `: type.` or the name of a type",
    ),
    "not an item": ("this is not a declaration, a rule or a clause", ""),
    "not a rule": (
        "only rules can stand here",
        "a rule is written with `-o`; declarations and clauses go outside the braces",
    ),
    "clause with options": ("a clause takes no options", ""),
    "clause of a fact": (
        "`{text}` is not `bwd`, so it has no clauses",
        "a rule is written with `-o`, and a starting fact goes in a context",
    ),
    "option twice": ("`{text}` is given twice", ""),
    "unknown option": (
        "unknown option `{text}`",
        "the options are `priority`, `weight`, `by`, `caption`, `column`, `row`, `from-column`, "
        "`from-row` and `direction`",
    ),
    "bad priority": ("a priority is a whole number, such as 2 or -1", ""),
    "endless players": (
        "the players must be the values of a finite type, which `{kind}` is not",
        "declare one, as in `player : type = ann | bob.`",
    ),
    "never known": ("`{name}` is never known here", _GIVE_A_VALUE),
    "action as premise": ("`{name}` is an action, so it can only be a conclusion", ""),
    "sensor in pattern": ("a pattern cannot read a sensor", ""),
    "kept call": ("`$` is for facts, and `{name}` is `{kind}`", "drop it"),
    "stage as premise": (
        "`{word}` can only be a plain premise of a link",
        "a link is written outside the stages: `qui * stage a -o stage b.`",
    ),
    "endless range": (
        "`{text}` has endless values, or more than {limit:,}, so a variable cannot range over it",
        "for numbers, write `K in 1..6`",
    ),
    "bad interval": ("this is written `K in LOW..HIGH`", ""),
    "deep negation": ("negations nest at most {limit} deep", ""),
    "call as conclusion": (
        "`{text}` is `{kind}`, so no rule can make it",
        "declare `{text}` as `pred` if rules should make it",
    ),
    "bad every": (
        "`every` holds one rule, which holds no other `every`",
        "write `every {{ premises -o conclusions }}`",
    ),
    "bad narration": ('narration is `"TEXT"` or `"TEXT" to PLAYER`', "is a `*` missing?"),
    "used once": ("`{text}` is used only once", "write `_` if any value will do"),
    # Stages and links
    "link to unknown stage": ("unknown stage `{text}`", "it counts as one with no rules"),
    "rule in no stage": (
        "this rule is in no stage, so it never fires",
        "move it into a stage, or make it a link: `qui * stage a * ... -o stage b.`",
    ),
    "link never fires": ("this link never fires: there is one `stage` and one `qui`", ""),
    "link with two targets": ("a link leads to one stage", "write a link for each"),
    "link with by": (
        "a link is always chance's move, so it takes no `by`",
        "let a rule inside the stage make the choice, and the link act on what it leaves",
    ),
    "unreachable stage": (
        "no link leads from the start to the stage `{text}`",
        "add a link such as `qui * stage {start} -o stage {text}.`",
    ),
    "nothing to run": ("there is no `#trace`, so nothing to run", _ADD_TRACE),
    "no trace": ("there is no `#trace`, so nothing can be run", _ADD_TRACE),
    "later trace": ("only the first `#trace` runs by default", "`--trace {number}` runs this one"),
    # Contexts, signatures and strategies
    "context named as predicate": ("`{text}` is already the name of a predicate", ""),
    "persistent context": (
        "`{name}` is a context, and `!` marks one fact",
        "put `!` on the facts inside `{name}`",
    ),
    "huge context": ("a context holds at most {limit:,} facts", ""),
    "loose fact": ("`{name}` takes {wanted}, which `{fact}` has not", ""),
    "no legend": (
        "a text here is a row of a picture, and the program has no legend",
        'say what each character stands for, as in `#legend "@" : man X Y.`',
    ),
    "bad legend": ("a legend entry stands for facts and nothing else", ""),
    "not in the legend": (
        "no legend says what `{character}`, in column {column} of this row, stands for",
        'add `#legend "{character}" : FACTS.`, with `()` if it stands for nothing',
    ),
    "bad generative rule": ("a generative rule rewrites one nonterminal, which is a name", ""),
    "predicate as nonterminal": (
        "`{text}` is a predicate, so it cannot be a nonterminal",
        "give the nonterminal a name that is not declared",
    ),
    "two seeds": ("a signature has one seed", "join its parts with `*`"),
    "empty signature": ("the signature `{text}` is empty", ""),
    "bad strategy item": (
        "a strategy names the rule that it restricts",
        "write `name : premises -o conclusions.`, or `~name.` to forbid a rule",
    ),
    "unknown rule": ("no stage has a rule `{text}`", ""),
    # Players and boards
    "bad secret": ("a secret is a fact of the state, with variables but no calculations", ""),
    "one player only": (
        "no rule has `by`, so `{player}` is the only player",
        "say whose each rule is, as in `move [by P] : turn P * ...`",
    ),
    "idle interactive": (
        "this program has `by`, so `#interactive` has no effect and `{rule}` is chance's move",
        "give `{rule}` a `by` if a player should choose it",
    ),
    "display": ("{message}", "{hint}"),
    # During play
    "huge number": ("this number has grown to more than {limit:,} bits", ""),
    "long interval": ("this interval holds more than {limit:,} numbers", ""),
}

_STRAY_HINTS = {
    ";": "an item ends with a period",
    "&": "join premises with `*`",
    "|": "write one rule for each alternative",
    "#": "a comment starts with `%`",
    "'": 'a string takes double quotes: "like this"',
}
_DIRECTIVES = {
    "#trace": ("LIMIT STAGE CONTEXT", "the limit is `_` or a numeral"),
    "#interactive": ("STAGE", ""),
    "#never": ("PATTERN", ""),
    "#payoff": ("PLAYER = VALUE : PATTERN", ""),
    "#secret": ("FACT", "`#secret FACT to PLAYER.` lets one player see it"),
    "#legend": ('"C" : FACTS', "C is one character; in the facts, X is its column and Y its row"),
}

Words = tuple[str, str]


def diagnostics(source: Source, faults: Sequence[Any], max_errors: int) -> list[Diagnostic]:
    """The kernel's `Fault`s in words, errors first and then by position."""
    found: dict[tuple[int, str], Diagnostic] = {}
    errors, alike = 0, Counter[tuple[str, str]]()
    for number, (severity, code, where, details) in enumerate(faults):
        alike[severity, code] += 1
        if alike[severity, code] > max_errors:
            continue
        fault = SimpleNamespace(**details, text=where.text, source=source, where=where)
        fault.guess = did_you_mean if number < _MAX_GUESSES else lambda *_: ""
        message, hint = FUNCTIONS[code](fault) if code in FUNCTIONS else _filled_in(code, fault)
        if severity == "error" and (errors := errors + 1) == max_errors:
            hint = f"checking stopped here, after {max_errors} errors"
        elif alike[severity, code] == max_errors:
            hint = f"only the first {max_errors} of this kind are listed"
        found[where.at, message] = source.diagnostic(
            where.at, message, length=where.end - where.at, hint=hint, severity=severity
        )
    return [found[key] for key in sorted(found, key=lambda key: (found[key].severity, key[0]))]


def _filled_in(code: str, fault: SimpleNamespace) -> Words:
    details = dict(vars(fault))
    if isinstance(details.get("first"), int):
        line, details["column"] = fault.source.locate(fault.first)
        details["first"] = f"line {line}"
        here, there = (fault.source.diagnostic(at, "").file for at in (fault.where.at, fault.first))
        if here != there:
            details["first"] += f" of {there}"
    message, hint = (template.format_map(details) for template in TEMPLATES[code])
    if code.startswith("unbound") and ("-" in fault.text or "/" in fault.text):
        return message, "for arithmetic, put spaces around the sign: `(A - 1)`"
    known = (name for names in details.get("known", ()) for name in names)
    return message, fault.guess(fault.text, known) or hint


def _stray(fault: SimpleNamespace) -> Words:
    char = fault.text
    shown = f"`{char}`" if char.isprintable() else f"U+{ord(char):04X}"
    if not char.isascii():
        shown += f" ({character_name(char, 'unnamed').lower()})"
    return f"{shown} has no meaning here", _STRAY_HINTS.get(char, "")


def _unexpected(fault: SimpleNamespace) -> Words:
    kind, opener = fault.token.kind, getattr(fault, "opener", None)
    if kind == "|":
        return _stray(fault)
    hint = ""
    if kind == "=" and not fault.wanted.startswith("`:`"):
        hint = "equality is written `==`"
    elif opener is not None:
        line, column = fault.source.locate(opener.at)
        hint = f"the `{opener.kind}` at line {line}, column {column} is still open"
    elif kind == "}" and hasattr(fault, "before") and fault.before.kind == ",":
        hint = "remove the comma"
    found = "the end of the text" if kind == "end" else f"`{fault.token.text}`"
    return f"expected {fault.wanted}, but found {found}", hint


def _unknown_name(fault: SimpleNamespace) -> Words:
    name, what, signature = fault.text, fault.what, fault.signature
    tables = {
        "type": signature.types,
        "constructor": signature.constructors,
        "predicate": signature.predicates,
    }
    for actual, table in tables.items():
        if name in table:
            return f"`{name}` is a {actual}, but a {what} is needed here", ""
    if re.fullmatch("-[0-9]+", name) and what == "constructor":
        message = (
            f"`{name}` is not a `{fault.kind}`" if fault.kind else f"`{name}` has no type here"
        )
        return message, "negative numbers need a signed type: `int : type.  #builtin INT int.`"
    if name in ("min", "max", "abs") and what == "constructor":
        return f"`{name}` takes {'1 number' if name == 'abs' else '2 numbers'}", ""
    known: Iterable[str] = [each.name for each in signature.members(fault.kind)] or tables[what]
    if what == "predicate":
        known = (*known, *getattr(fault, "contexts", ()))
    hint = fault.guess(name, known)
    if what == "type" and not hint:
        hint = fault.guess(name, ("type", "pred", "bwd"))
    if name.endswith("-o") or name.startswith("-o"):
        hint = "`-o` needs a space on each side"
    elif name[0] in "-/" and name[1:].isdigit():
        hint = f"for arithmetic, put a space after `{name[0]}`"
    elif not hint:
        ending = {"predicate": "pred", "type": "type"}.get(what, "TYPE")
        hint = f"declare it above, as in `{name} : {ending}.`"
    return f"unknown {what} `{name}`", hint


def _unknown_stage(fault: SimpleNamespace) -> Words:
    hint = fault.guess(fault.text, fault.stages)
    if fault.stages and not hint:
        hint = "the stages are " + ", ".join(f"`{name}`" for name in sorted(fault.stages))
    return f"unknown stage `{fault.text}`", hint


def _wrong_arity(fault: SimpleNamespace) -> Words:
    hint = f"it is declared as `{' '.join((fault.text, *fault.expected))}`"
    if fault.found > len(fault.expected):
        hint += "; is a `*`, a period or a pair of parentheses missing?"
    takes = counted(len(fault.expected), "argument")
    return f"`{fault.text}` takes {takes}, but has {fault.found or 'none'} here", hint


def _builtin_of_wrong_type(fault: SimpleNamespace) -> Words:
    *arguments, result = fault.types
    wanted = " ".join((fault.text, *arguments, ":", result))
    return f"as {fault.role}, this must be declared `{wanted}.`", ""


def _misplaced(fault: SimpleNamespace) -> Words:
    inner, role = fault.inner, fault.role
    if role == "conclusion" and fault.where.kind == "$":
        return "`$` belongs on the left", "drop it"
    if inner in ("stage", "name"):
        message = "only a link can change the stage, and nothing can produce `qui`"
        return message, "write `qui * stage a -o stage b.` at top level"
    if inner in ("$", "!"):
        return "a fact takes only one of `$` and `!`", ""
    if inner == "*":
        return "`$` marks one fact, not a group", "write `$a * $b`"
    if inner in ("+", "-", "times", "/", "mod", "number"):
        hint = "a calculation goes in parentheses, as in `health P (H - 1)` or `N == (A * 2)`"
        return f"a number is not a {role}", hint
    if inner == ",":
        return f"{role}s are joined with `*`, not with commas", ""
    if inner in ("-o", "o-"):
        return "a rule cannot hold another rule", "is a period missing?"
    return f"this cannot be a {role}", ""


def _not_a_fact(fault: SimpleNamespace) -> Words:
    if fault.inner == "apply":
        return "this is not a fact", "facts, and the rows of a picture, are separated by commas"
    hint = "facts in a context are separated by commas" if fault.inner == "*" else ""
    return "this is not a fact", hint


def _not_part_of_a_state(fault: SimpleNamespace) -> Words:
    hint = "state it as a clause, outside the context" if fault.kind == "bwd" else ""
    return f"`{fault.text}` is `{fault.kind}`, and not part of a state", hint


def _bad_directive(fault: SimpleNamespace) -> Words:
    word = fault.text
    if word == "#include":
        if [child.kind for child in fault.where.children] != ["string"]:
            return 'this is written `#include "FILE".`', ""
        return "`#include` needs a program that is read from a file", "paste that file's text here"
    if word in _DIRECTIVES:
        usage, hint = _DIRECTIVES[word]
        return f"this is written `{word} {usage}.`", hint
    known = (*_DIRECTIVES, "#builtin", "#include", "#board", "#tile")
    return f"unknown directive `{word}`", fault.guess(word, known) or "a comment starts with `%`"


def _not_a_number(fault: SimpleNamespace) -> Words:
    name = fault.term if isinstance(fault.term, str) else f"{fault.term.functor} ..."
    return f"this needs a number, but was given `{name}`", ""


def _mode(call: Any) -> str:
    """Says which arguments of a call are unknown."""
    unknown = [str(i + 1) for i, given in enumerate(call.inputs) if not given]
    if not unknown:
        return f"`{call.predicate}` is called with every argument known"
    return f"`{call.predicate}` is called with argument {' and '.join(unknown)} unknown"


def _clause(clause: Any) -> str:
    return f"the clause `{clause.place.text if clause.name.startswith('`') else clause.name}`"


def _beginning(call: Any) -> str:
    return f"the search began with `{call.place.text}` at line {call.place.line}"


def _goals(premises: Iterable[Any]) -> Iterator[Any]:
    for premise in premises:
        yield premise
        yield from _goals(getattr(premise, "premises", ()))


def _never_known_in_call(fault: SimpleNamespace) -> Words:
    message = f"{_mode(fault.call)}, so `{fault.name}` is never known here"
    return message, _GIVE_A_VALUE.format(name=fault.name)


def _output_not_found(fault: SimpleNamespace) -> Words:
    missing = f"{_clause(fault.clause)} cannot find `{fault.clause.variables[fault.slot].name}`"
    message = f"{missing}, as {_mode(fault.call)} at line {fault.call.place.line}"
    return message, _beginning(fault.first)


def _endless_search(fault: SimpleNamespace) -> Words:
    call = fault.call
    clauses = (clause for group in fault.clauses.values() for clause in group)
    inside = next((c for c in clauses for goal in _goals(c.body) if goal.place == call.place), None)
    where = f"in {_clause(inside)}" if inside else f"on `{call.predicate}`"
    message = f"backward chaining does not end {where}: {fault.reason}"
    return message, f"{_mode(call)}; {_beginning(fault.first)}"


def _call_will_stall(fault: SimpleNamespace) -> Words:
    stall = f"at line {fault.line} `{fault.name}` is never known here"
    return f"{_mode(fault.call)}, and then {stall}", _REORDER


def _call_will_fail(fault: SimpleNamespace) -> Words:
    failure = f"the clause at line {fault.line} cannot find `{fault.name}`"
    return f"{_mode(fault.call)}, and {failure}", _REORDER


def _call_will_loop(fault: SimpleNamespace) -> Words:
    message = f"when {_mode(fault.call)}, this clause at once makes the same call, and never ends"
    return message, "put a subgoal that makes progress first"


FUNCTIONS: dict[str, Callable[[SimpleNamespace], Words]] = {
    "stray": _stray,
    "unexpected": _unexpected,
    "unknown name": _unknown_name,
    "unknown stage": _unknown_stage,
    "wrong arity": _wrong_arity,
    "builtin of wrong type": _builtin_of_wrong_type,
    "misplaced": _misplaced,
    "not a fact": _not_a_fact,
    "not part of a state": _not_part_of_a_state,
    "bad directive": _bad_directive,
    "not a number": _not_a_number,
    "never known in call": _never_known_in_call,
    "output not found": _output_not_found,
    "endless search": _endless_search,
    "call will stall": _call_will_stall,
    "call will fail": _call_will_fail,
    "call will loop": _call_will_loop,
}
