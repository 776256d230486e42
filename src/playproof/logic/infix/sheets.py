"""Cut a text into entries, each one formula with its role, and gather those into exercises."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.source import Source
from playproof.logic.infix.labels import Line, Role, labelled, role_of
from playproof.logic.infix.prefixes import NARROW, WIDE, with_standard_prefixes
from playproof.logic.infix.signs import BAR, CLOSERS, CONNECTIVES, TURNSTILES, Token, scan

_WANT_MORE = (*CONNECTIVES, *TURNSTILES, "~", "-", "·", ":", NARROW, WIDE)
_SEPARATORS = (",", ";", "/", *TURNSTILES)
_REMARKS = ("premise", "prem", "pr", "assumption", "given", "hyp")
_MORE_TEXT = re.compile(r"\s*\S")
_BLANK_LINE = re.compile(r"\n\s*\n")
_HOW_TO_PART = "start each exercise with a heading such as `Exercise 2`"


class Entry(NamedTuple):
    """The tokens of one formula, not yet parsed."""

    role: Role
    tokens: list[Token]
    first: Token  #: where the entry begins, its role or turnstile included
    end: Token  #: what follows the formula
    line: int  #: counted from 0, with a formula that runs over several lines on one
    label: str | None  #: the number of that line
    turnstile: str = ""

    @property
    def is_goal(self) -> bool:
        return self.role.kind in ("goal", "claim")


class Exercise(NamedTuple):
    label: str
    entries: list[Entry]


def exercises_in(source: Source) -> list[Exercise]:
    lines = labelled(scan(source), source)
    rewritten = with_standard_prefixes([line.tokens for line in lines], source)
    lines = [line._replace(tokens=tokens) for line, tokens in zip(lines, rewritten, strict=True)]
    exercises = []
    for heading, block in _blocks(_whole_lines(lines, source), source):
        parts = _parted(block, source)
        for part in parts:
            # The `1.` of a first premise is no name, but it then repeats, and is dropped as such.
            own = "" if heading and len(parts) == 1 else part[0].label
            exercises.append(Exercise(".".join(filter(None, (heading, own))), part))
    return exercises


def _whole_lines(lines: list[Line], source: Source) -> list[Line]:
    """Join the lines over which a formula runs."""
    whole, opened = list[Line](), list[Token]()
    for line in lines:
        before = whole[-1].tokens if whole else []
        if opened and (line.label is not None or line.tokens[0].word in TURNSTILES):
            break
        continues = line.label is None and line.tokens[0].word in (*CONNECTIVES, "·")
        wanted = bool(before) and before[-1].word in _WANT_MORE and line.label is None
        if before and before[-1].word == ":" and not line.is_heading:  # a role above a list
            wanted = True
        if opened or wanted or (before and continues):
            before.extend(line.tokens)
        elif whole and not before and line.label is None and not whole[-1].is_heading:
            before.extend(line.tokens)  # the number had a line to itself
        else:
            whole.append(line)
        for token in list(line.tokens):
            if token.word in CLOSERS:
                opened.append(token)
            elif token.word in CLOSERS.values() and opened:
                opened.pop()
    if opened:
        raise opened[-1].error(source, f"this `{opened[-1].word}` is never closed")
    return whole


def _blocks(lines: list[Line], source: Source) -> Iterator[tuple[str | None, list[Entry]]]:
    """The entries under each heading. A bar stands before a conclusion, or between exercises."""
    heading, entries, bar = None, list[Entry](), None
    for number, line in enumerate(lines):
        check_time()
        is_bar = [token.word for token in line.tokens] == [BAR]
        if line.is_heading or (is_bar and entries and entries[-1].is_goal):
            if entries:
                yield heading, entries
            heading, entries, bar = line.label if line.is_heading else None, [], None
        if is_bar:
            bar = line.tokens[0] if entries else None
            continue
        tokens, label = line.tokens, None if line.is_heading else line.label
        if (
            bar
            and tokens
            and tokens[0].word not in TURNSTILES
            and not role_of(tokens, source).length
        ):
            tokens = [bar._replace(word="|-"), *tokens]
        entries += _entries(tokens, number, label, source)
        bar = None
    if entries:
        yield heading, entries


def _entries(tokens: list[Token], line: int, label: str | None, source: Source) -> list[Entry]:
    entries, before = list[Entry](), None
    for piece, end in _pieces(_without_set_braces(_without_lead_in(tokens, source)), source):
        turnstile = before.word if before and before.word in TURNSTILES else ""
        if turnstile and piece and end.word in TURNSTILES:
            message = "this can be read two ways: as a second conclusion, or as a second exercise"
            raise end.error(source, message, "give each sequent a line of its own")
        if turnstile and piece and piece[0].word == ":":
            piece = piece[1:]
        if turnstile and not piece and end.word == ",":  # "therefore, ..."
            continue
        if len(piece) > 2 and piece[0].word.isdecimal() and piece[1].word == ".":
            piece = piece[2:]  # a numbered list within one line
        role = role_of(piece, source)
        if before and before.word == "," and entries and not role.length:
            if entries[-1].role.kind == "constants":
                role = Role("constants")
            elif entries[-1].is_goal and piece:
                message = "a list after the conclusion can be read in several ways"
                hint = "join conclusions with `&` or `|`, and put premises before the conclusion"
                raise before.error(source, message, hint)
        if piece or turnstile:
            first = before if before and turnstile else piece[0]
            role = role._replace(kind="goal") if turnstile else role
            formula = _without_remark(piece[role.length :])
            entries.append(Entry(role, formula, first, end, line, label, turnstile))
        elif end.word not in (*TURNSTILES, "\n", ""):
            raise end.error(source, f"expected a formula, found `{end.written(source)}`")
        before = end
    return entries


def _without_lead_in(tokens: list[Token], source: Source) -> list[Token]:
    """In `Prove: A ⊢ B` the label is for the whole sequent, and `A` is a premise."""
    role = role_of(tokens, source)
    if role.kind in ("goal", "claim", "lemma"):
        rest = tokens[role.length :]
        words = (token.word for token in _with_slashes_read(rest, source))
        if any(word in TURNSTILES for word in takewhile(";".__ne__, words)):
            return rest
    return tokens


def _pieces(tokens: list[Token], source: Source) -> Iterator[tuple[list[Token], Token]]:
    """The stretches between a line's separators, each with the token that ends it."""
    tokens = _with_slashes_read(tokens, source)
    piece, depth = list[Token](), 0
    for token in tokens:
        depth += (token.word in CLOSERS) - (token.word in CLOSERS.values())
        if depth == 0 and token.word in _SEPARATORS:
            yield piece, token
            piece = []
        else:
            piece.append(token)
    if tokens:
        offset = tokens[-1].end
        yield piece, Token("\n" if _MORE_TEXT.match(source.text, offset) else "", offset, offset)


def _with_slashes_read(tokens: list[Token], source: Source) -> list[Token]:
    """`a/b` divides. In `A / B // C` one slash parts premises, and in `A / B` it concludes."""
    read = list(tokens)
    for index, (left, token) in enumerate(pairwise(tokens), 1):
        after = source.text[token.end : token.end + 1]
        tight = left.end == token.start and (after.islower() or after.isdigit())
        if token.word == "/" and tight and not left.word[0].isupper():
            read[index] = token._replace(word="÷")
    slashes = [index for index, token in enumerate(read) if token.word == "/"]
    if slashes and not any(token.word in TURNSTILES for token in read):
        if len(slashes) > 1:
            message = "this `/` can be read two ways: as parting premises, or as `therefore`"
            raise read[slashes[-1]].error(source, message, "write `//` before the conclusion")
        read[slashes[0]] = read[slashes[0]]._replace(word="|-")
    return read


def _without_set_braces(tokens: list[Token]) -> list[Token]:
    """`{A, B} |- C` as `A, B |- C`."""
    words = [token.word for token in tokens]
    if words[:2] == ["∅", "|-"]:
        return tokens[1:]
    depth = 0
    for index, word in enumerate(words if words[:1] == ["{"] else []):
        depth += (word in CLOSERS) - (word in CLOSERS.values())
        if depth == 0:
            is_set = word == "}" and words[index + 1 : index + 2] in ([], ["|-"])
            return [*tokens[1:index], *tokens[index + 1 :]] if is_set else tokens
    return tokens


def _without_remark(tokens: list[Token]) -> list[Token]:
    """A formula without its full stop, and without a `Premise` beside it."""
    if len(tokens) > 1 and tokens[-1].word == ".":
        tokens = tokens[:-1]
    if len(tokens) > 1 and tokens[-1].word.lower() in _REMARKS:
        last = tokens[-2].word
        if last != "v" and (last[-1].isalnum() or last in CLOSERS.values()):
            return tokens[:-1]
    return tokens


def _parted(block: list[Entry], source: Source) -> list[list[Entry]]:
    """The exercises among some entries. Goals that follow one list of premises all share it."""
    block = _with_conclusion_c(block)
    _refuse_lead_in_above(block, source)
    kinds = {entry.role.kind: entry for entry in block}
    if "claim" in kinds and "goal" in kinds:
        first = kinds["claim"].first
        message = (
            f"beside a goal, `{first.word}` can be read two ways: as given, or as to be proved"
        )
        raise first.error(source, message, "write `premise:`, `lemma:` or `conjecture:`")
    if block[0].is_goal and not block[-1].is_goal and not block[0].turnstile:
        return _parted_before_goals(block)
    last_goal = max((index for index, entry in enumerate(block) if entry.is_goal), default=0)
    parts = [block[:1]]
    for index, entry in enumerate(block[1:], 1):
        if parts[-1][-1].is_goal and _starts_anew(parts[-1], entry, source):
            if index <= last_goal:
                parts.append([])
            elif len(parts) > 1 or (entry.label is not None and _is_one_line(parts[-1])):
                message = "this can be read two ways: as one more premise, or as another exercise"
                raise entry.first.error(source, message, _HOW_TO_PART)
        parts[-1].append(entry)
    if len(parts) > 1:
        _refuse_shared_premises(parts, source)
    return parts


def _refuse_lead_in_above(block: list[Entry], source: Source) -> None:
    """`Prove:` above an argument of several lines may not be about its first line alone."""
    for index, entry in enumerate(block):
        could_be_title = entry.first.word not in ("goal", "conjecture") and not entry.turnstile
        if not (entry.is_goal and could_be_title and entry.tokens):
            continue
        rest = (block[later] for later in range(index + 1, len(block)))
        goal = next((each for each in rest if each.is_goal), entry)
        if not goal.turnstile or _BLANK_LINE.search(source.text, entry.end.start, goal.first.start):
            continue
        stands_alone = "\n" in source.text[entry.first.start : entry.tokens[0].start]
        if stands_alone or (index == 0 and goal is block[1] and goal.label is None):
            message = "this can be read two ways: as one formula's label, or as a title"
            raise entry.first.error(source, message, f"leave it out, or {_HOW_TO_PART}")


def _parted_before_goals(block: list[Entry]) -> list[list[Entry]]:
    parts = [block[:1]]
    for before, entry in pairwise(block):
        if entry.is_goal and not before.is_goal:
            parts.append([])
        parts[-1].append(entry)
    return parts


def _is_one_line(entries: list[Entry]) -> bool:
    return entries[0].line == entries[-1].line


def _starts_anew(exercise: list[Entry], entry: Entry, source: Source) -> bool:
    """Whether an entry that follows a goal begins another exercise, if a goal is still to come."""
    if not entry.is_goal:
        return entry.role.kind != "lemma"
    first, last = exercise[0], exercise[-1]
    if entry.line == last.line or not (entry.turnstile or entry.label is not None):
        return False
    if _is_one_line(exercise):
        return True
    both_numbered = entry.label is not None and first.label is not None
    if both_numbered and (last.label is None or entry.label == first.label):
        return True
    apart = _BLANK_LINE.search(source.text, last.end.start, entry.first.start)
    if entry.turnstile and (apart or entry.label is not None or exercise[-2].line == last.line):
        message = "this can be read two ways: with the premises above, or as another exercise"
        raise entry.first.error(source, message, f"write `conjecture:`, or {_HOW_TO_PART}")
    return False


def _refuse_shared_premises(parts: list[list[Entry]], source: Source) -> None:
    first = parts[0]
    sequent_below = not _is_one_line(first) and first[-2].line == first[-1].line
    if first[0].label is not None and first[-1].label is None:  # one number for several lines
        return
    counts_anew = first[0].label is not None and first[0].label == parts[1][0].label
    if sequent_below and all(map(_is_one_line, parts[1:])) and not counts_anew:
        message = "this can be read two ways: as a premise of the first exercise, or of them all"
        raise first[0].first.error(source, message, _HOW_TO_PART)


def _with_conclusion_c(block: list[Entry]) -> list[Entry]:
    """After premises that are labelled `P1:`, `P2:` and so on, `C:` labels the conclusion."""
    if any(entry.is_goal for entry in block):
        return block
    read = block[:1]
    for before, entry in pairwise(block):
        concludes = entry.role.name == "C" and re.fullmatch("P[0-9]+", before.role.name)
        read.append(entry._replace(role=entry.role._replace(kind="goal")) if concludes else entry)
    return read
