"""Ceptre in the terminal."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby

from playproof.base.errors import IllegalMove, printable
from playproof.base.words import counted
from playproof.ceptre.kernel.position import QUIESCE
from playproof.ceptre.session import Session, Step
from playproof.ceptre.world import State
from playproof.play.terminal import Command, Screen

_MENU = 40  # moves listed unasked
_FACTS = 24  # facts of one predicate shown unasked
_WIDTH = 100


def show_state(facts: Iterable[str], *, new: Iterable[str] = (), most: int | None = None) -> str:
    """One paragraph for each predicate. Copies are counted, and new facts are starred."""

    def predicate(fact: str) -> str:
        return fact.lstrip("!").partition(" ")[0]

    counts, starred = Counter(facts), set(new)
    lines: list[str] = []
    bare = [fact for fact in counts if " " not in fact]
    others = groupby(sorted((fact for fact in counts if " " in fact), key=predicate), predicate)
    for group in filter(None, [bare, *(list(members) for _, members in others)]):
        if most is not None and len(group) > most:
            group.sort(key=lambda fact: fact not in starred)
        shown = [
            "*" * (fact in starred) + fact + f" ×{counts[fact]}" * (counts[fact] > 1)
            for fact in group[:most]
        ]
        if len(shown) < len(group):
            shown.append(f"and {len(group) - len(shown)} more")
        # No-break spaces keep each fact on one line.
        text = ", ".join(fact.replace(" ", "\u00a0") for fact in shown)
        wrapped = textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
        lines += (
            "  " * (1 + bool(i)) + line.replace("\u00a0", " ") for i, line in enumerate(wrapped)
        )
    return "\n".join(lines) or "  (no facts)"


def show_step(number: int, step: Step, *, changes: bool = True) -> str:
    marks = [*(f"-{fact}" for fact in step.removed), *(f"+{fact}" for fact in step.added)]
    lines = [f"{number:>4}. {step.label}" + f"   [{', '.join(marks)}]" * bool(marks and changes)]
    lines += (f"      {line}" for line in step.narration)
    lines += (f"      > {action}" for action in step.actions)
    return printable("\n".join(lines))


class CeptreScreen(Screen[State]):
    """`view` is `steps` to see every step and its changes, `story` for the narration alone, or
    `quiet`. `causes` answers `why FACT`."""

    move_help = "Type a move's number, its label, or enough of its label to tell it apart."

    def __init__(
        self,
        session: Session,
        *,
        auto: bool = False,
        view: str = "steps",
        causes: Callable[[Session, str], str] | None = None,
    ) -> None:
        super().__init__(session.play)
        self.narration: list[str] = []
        self._session = session
        self._auto = auto
        self._view = view
        self._causes = causes
        self._moved: int | None = None
        self._seen: Counter[str] | None = None

    def advance(self, say: Callable[[str], None]) -> None:
        session = self._session
        if self._moved == len(self.play):
            self._report(session.perform(), say)
        self._moved = None
        for step in session.advancing(auto=self._auto):
            self._report(step, say)

    def _report(self, step: Step, say: Callable[[str], None]) -> None:
        self.narration += step.narration
        if self._view == "steps" and step.label != QUIESCE:
            say(show_step(self._session.steps, step))
        elif self._view == "story" or step.actions:
            for line in (*step.narration, *(f"> {action}" for action in step.actions)):
                say(printable(line))

    def finished(self) -> bool:
        return self._session.ended is not None

    def show(self) -> str:
        if self.finished():
            return ""
        session, facts = self._session, Counter(self._session.state)
        new = facts - (facts if self._seen is None else self._seen)
        self._seen = facts
        state = show_state(facts.elements(), new=new, most=_FACTS)
        heading = f"Stage {session.stage}, after {counted(session.steps, 'step')}:"
        return printable(f"\n{heading}\n{state}\n\n{self._menu('')}")

    def _menu(self, words: str) -> str:
        moves = list(enumerate(self._session.moves(), 1))
        shown = [pair for pair in moves if set(words.split()) <= set(pair[1].label.split())]
        most = None if words else _MENU
        lines = [f"{0:>4}: {QUIESCE}"] if not words else []
        lines += (f"{n:>4}: {m.label}" + f"  ×{m.weight}" * (m.weight > 1) for n, m in shown[:most])
        if most is not None and len(shown) > most:
            rules = ", ".join(dict.fromkeys(move.label.split()[0] for _, move in shown))
            lines.append(f"      and {len(shown) - most} more: `moves WORD` lists any of {rules}")
        return "\n".join(lines) or f"No move has `{words}`."

    def interpret(self, line: str) -> str:
        move = self._choose(line)
        self._moved = len(self.play) + 1
        return move

    def _choose(self, line: str) -> str:
        labels = [QUIESCE, *(move.label for move in self._session.moves())]
        line = " ".join(line.split())
        if line.isascii() and line.isdigit():
            if len(line) > 9 or int(line) >= len(labels):
                raise IllegalMove(f"Choose a number from 0 to {len(labels) - 1}")
            return labels[int(line)]
        if line in labels or f"({line})" in labels:
            return line if line in labels else QUIESCE
        close = [label for label in labels if label.startswith(line + " ")]
        close = close or [label for label in labels if label.startswith(line)]
        if len(close) == 1:
            return close[0]
        if close:
            raise IllegalMove(f"{len(close)} moves begin so, such as `{close[0]}` and `{close[1]}`")
        raise IllegalMove(printable(self._session.why_not(line).rstrip(".")))

    def commands(self) -> Mapping[str, Command]:
        commands = {
            "moves": Command("moves [WORDS]", "list the moves that have these words", self._moves),
            "facts": Command(
                "facts [PATTERN]", "list all facts, or a pattern's matches", self._facts
            ),
            "why": Command(
                "why RULE|FACT", "why a rule cannot fire, or why a fact holds", self._why
            ),
            "random": Command("random", "let chance make this move", self._random),
        }
        rules = {rule.name for rule in self._session.world.setting.program.rules}
        return {word: command for word, command in commands.items() if word not in rules}

    def _moves(self, words: str) -> str:
        return printable(self._menu(words or " "))

    def _facts(self, pattern: str) -> str:
        if not pattern:
            return printable(show_state(self._session.state))
        rows = self._session.query(pattern)
        lines = (", ".join(f"{name} = {value}" for name, value in row.items()) for row in rows)
        return printable("\n".join(f"  {line or 'yes'}" for line in lines) or "  no match")

    def _why(self, question: str) -> str:
        question = question.removeprefix("not ")
        program, word = self._session.world.setting.program, question.lstrip("!").partition(" ")[0]
        is_rule = any(rule.name == word for rule in program.rules)
        if (
            self._causes
            and word in program.signature.predicates
            and (not is_rule or question in self._session.state)
        ):
            return printable(self._causes(self._session, question))
        return printable(self._session.why_not(question)) if question else "Name a rule or a fact."

    def _random(self, _: str) -> str:
        lines: list[str] = []
        self._report(self._session.step(), lines.append)
        return "\n".join(lines)
