"""The sweeper's claims on random puzzles, each against brute force."""

import json
import re
from dataclasses import replace

from playproof import sweeper
from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.play.chance import Chance
from playproof.proof.certificate import Certificate
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Inference
from playproof.sweeper.evidence import evidence_for
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.tiers import within
from playproof.verify import verify
from tests.sweeper import puzzles

_FACT = re.compile(r"\(([0-9]+),([0-9]+)\) is ((?:a mine|safe|red|blue|yellow|green|, | or )+)")
_SIGNS = ["?", "~r", "~by", ".", "x", "r", "b", "y", "0", "1", "2", "3", "r1", "b2", "r>e", ".>s"]


def assert_true(certificate, claim):
    """Judge a claim by its words, on the problem as the reader of users' files takes it."""
    puzzle = sweeper.parse(certificate.problem["text"].text())
    assert "\n" not in claim
    if claim.endswith("without a guess"):
        assert puzzles.needs_no_guess(puzzle), claim
        return "needs no guess"
    position = puzzle.position() if isinstance(puzzle, sweeper.Board) else puzzle
    grid, used = position.grid, puzzles.colours_used(position)
    if claim.endswith("has no solution"):
        assert not any(used), claim
        return "no solution"
    if found := re.search(r"\(([0-9]+),([0-9]+)\) is not forced: it can be (.*)", claim):
        possible = grid.names(used[grid.tile((int(found[1]), int(found[2])))])
        assert all(word.removeprefix("a ") in possible for word in found[3].split(" or ")), claim
        return "not forced"
    for row, column, words in _FACT.findall(claim):
        assert all(name in words for name in grid.names(used[grid.tile((int(row), int(column)))]))
    for step in certificate.evidence.value["steps"]:
        for row, column, name in step["remove"]:
            assert name not in grid.names(used[grid.tile((row, column))]), claim
    return "forced"


def checked(certificate):
    verdict = verify(certificate)
    assert verdict.valid, verdict.reason
    return assert_true(certificate, verdict.claim)


def by_resolution(position):
    """A certificate that refutes one colour from all the clues, whatever tier would do."""
    used, budget = puzzles.colours_used(position), Budget(None)
    reasoner, steps = Reasoner(position, budget), []
    lost = [(tile, mask & ~used[tile]) for tile, mask in enumerate(position.candidates)]
    for tile, mask in [(tile, mask) for tile, mask in lost if mask][:1]:
        step = Inference("complete", {tile: mask}, tuple(range(len(position.clues))))
        steps.append(evidence_for(step, reasoner, budget))
    problem = {"text": sweeper.dumps(position).decode()}
    return Certificate.make("sweeper-deduction", problem, {"steps": steps})


def any_certificate(seed):
    """Of each kind in turn: a tier's steps, a refutation, two solutions, or a board's grade."""
    chance, position = Chance(seed, "kind"), puzzles.random_position(seed)
    kind = chance.below(4)
    if kind == 0:
        return sweeper.grade(puzzles.random_board(seed)).certificate()
    if kind == 1:
        return by_resolution(position)
    covered = [tile for tile, mask in enumerate(position.candidates) if IS_OPEN[mask]]
    if kind == 2 and covered:
        two = sweeper.ambiguity(position, position.grid.cell(chance.choice(covered)))
        if two:
            return two.certificate()
    return sweeper.solve(position).certificate()


def certificate(seed):
    return checked(any_certificate(seed))


def forced(seed):
    """No tier rules out a colour that a solution uses, and `complete` rules out all the others."""
    position = puzzles.random_position(seed)
    used, lowest = puzzles.colours_used(position), None
    for tier, found in sweeper.analyse(position).items():
        assert not (found.contradictory and any(used))
        assert all(true & ~left == 0 for true, left in zip(used, found.candidates, strict=True))
        exact = found.candidates == used if any(used) else found.contradictory
        lowest = lowest or (tier if exact else None)
    assert exact
    return f"all found at {lowest}" if any(used) else "no solution"


def _leaves(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from _leaves(item)


def _alter(document, chance):
    if chance.below(3) == 0:
        words = re.split(r"( +|\n)", document["problem"]["text"])
        place = 2 * chance.below((len(words) + 1) // 2)
        others = chance.choice([_SIGNS, words[::2], [words[place] + "!", words[place][:-1]]])
        words[place] = chance.choice(others)
        document["problem"]["text"] = "".join(words)
        return
    holder, key = chance.choice(list(_leaves(document["evidence"])))
    value = holder[key]
    if isinstance(value, str):
        holder[key] = chance.choice(["safe", "mine", "red", "blue", "yellow", "green"])
    elif isinstance(value, int):
        holder[key] = chance.choice([value + 1, value - 1, -value, 0, chance.below(12)])
    elif isinstance(holder, list) and chance.below(2):
        holder.insert(chance.below(len(holder)), value)
    else:
        del holder[key]


def altered(seed):
    """An altered certificate is refused, or its claim is true."""
    text, chance, outcome = any_certificate(seed).dumps(), Chance(seed, "alter"), "all refused"
    for _ in range(10):
        document = json.loads(text)
        try:
            for _ in range(1 + chance.below(2)):
                _alter(document, chance)
            changed = Certificate.parse(json.dumps(document))
            verdict = verify(changed)
            puzzle = sweeper.parse(document["problem"]["text"])
        except PlayproofError:
            continue
        except ValueError:
            assert not document["evidence"]  # there was nothing left to alter
            continue
        if verdict.valid and puzzles.is_small(puzzle):
            assert_true(changed, verdict.claim)
            outcome = "some still true"
    return outcome


def assert_complete(position, step):
    """What a step cites forces what it concludes, and each line of its words follows too."""
    grid, cited = position.grid, puzzles.cited_position(position, step)
    _assert_follows(cited, cited.candidates, step.clues, step.left)
    assert bool(step.words) == (step.tier != "basic")
    assert step.sum or step.tier in ("basic", "complete")
    known = [cited.candidates]
    for line in step.words:
        del known[line.depth + 1 :]
        clues = [step.clues[place] for place in line.clues]
        if line.kind == "clash":
            _assert_follows(cited, known[-1], clues, {(0, 0): ()})
        elif line.kind == "then":
            _assert_follows(cited, known[-1], clues, line.left)
        after = bytearray(known[-1])
        for cell, names in line.left.items():
            after[grid.tile(cell)] = sum(1 << grid.colour(name) for name in names)
        if line.kind in ("suppose", "case"):
            known.append(bytes(after))
        else:
            known[-1] = bytes(after)
    if step.words and all(step.left.values()):
        assert all(grid.names(known[0][grid.tile(c)]) == left for c, left in step.left.items())


def _assert_follows(position, known, clues, left):
    part = position.painted_as(known)
    object.__setattr__(part, "clues", tuple(clues))
    found = sweeper.solve(part, seconds=30)
    assert found.contradictory or all(
        set(position.grid.names(found.candidates[position.grid.tile(cell)])) <= set(names)
        for cell, names in left.items()
    )


def explanation(seed):
    position = puzzles.random_position(seed)
    steps = sweeper.solve(position).explanations
    for step in steps:
        assert_complete(position, step)
    return "up to " + max((step.tier for step in steps), key=sweeper.TIERS.index, default="none")


def odds(seed):
    position = puzzles.random_position(seed)
    if not position.grid.classic:
        return "not classic"
    solutions, found = list(position.solutions()), sweeper.probabilities(position)
    assert (found is None) == (not solutions)
    for cell, chance in (found or {}).items():
        assert chance * len(solutions) == sum(s[position.grid.tile(cell)] for s in solutions)
    return "exact" if solutions else "no solution"


def assert_as_ordered(board, tier, rules=()):
    """The general engine grades it, the checker replays it, and no rule is decoration."""
    graded = sweeper.grade(board)
    assert tier in graded.tiers
    assert verify(graded.certificate()).claim.endswith("can be solved without a guess")
    for rule in rules:
        without = replace(board, clues=tuple(c for c in board.clues if c.rule.name != rule))
        assert not Reasoner(without, Budget(None)).run(within(tier)).finished, rule
    return graded


def generated(seed):
    chance = Chance(seed, "order")
    tier, colours = chance.choice(sweeper.TIERS), chance.choice([None, None, 2, 3, 4])
    rules = chance.sample(sweeper.extra_rules(), chance.below(3))
    paper = chance.below(6) == 0
    side = 9 if colours is None else 7
    order = {"colours": colours} if colours else {"mines": 18 + chance.below(6)}
    boards = sweeper.generate(side, side, **order, rules=rules, tier=tier, paper=paper, seed=seed)
    try:
        board = next(boards)
    except LimitReached:
        return "not found in time"
    assert_as_ordered(board, tier, rules)
    return tier


TRIALS = {
    "forced": forced,
    "certificate": certificate,
    "altered": altered,
    "explanation": explanation,
    "odds": odds,
    "generated": generated,
}
