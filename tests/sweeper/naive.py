"""Each tier straight from its definition, with no care for speed, and random small puzzles."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog

from playproof.play.chance import Chance
from playproof.sweeper import Board, CountRule, Grid
from playproof.sweeper.board import mine_total
from playproof.sweeper.grid import MEMBERS
from playproof.sweeper.rules import rule_named
from playproof.sweeper.tiers import within

RULES = ("count", "blocks", "chains", "dominant", "symmetry")


def random_board(seed, colours, rules, *, width=4, height=4, hidden=7):
    chance, grid = Chance(seed), Grid(width, height, colours)
    solution = bytes(chance.below(colours or 2) for _ in range(grid.size))
    clues = {}
    for name in rules:
        proposed = list(rule_named(name).propose(grid, solution, chance))
        for clue in proposed[: 4 if name == "symmetry" else 3]:
            clues.setdefault((clue.on, clue.at), clue)
    for clue in rule_named("number").propose(grid, solution, chance):
        if chance.below(4):
            clues.setdefault((clue.on, clue.at), clue)
    total = [mine_total(grid, solution.count(1))] if grid.classic and seed % 2 else []
    given = chance.sample(range(grid.size), grid.size - hidden)
    return Board(grid, solution, (*clues.values(), *total), frozenset(given))


def options(position):
    return [set(MEMBERS[mask]) for mask in position.candidates]


def ways(clue, left):
    """Every colouring of a clue's scope that satisfies it."""
    colourings = product(*(sorted(left[tile]) for tile in clue.scope))
    return [way for way in colourings if clue.rule.holds(clue, bytes(way))]


def mirrored(clue, left):
    """The pairs of tiles that an arrow makes equal, once only one partner can be its own."""
    spans = [[(clue.scope[i], clue.scope[p - i]) for i in range(p + 1)] for p in clue.partners]
    fitting = [span for span in spans if all(left[a] & left[b] for a, b in span)]
    return fitting[0] if len(fitting) == 1 else []


def unused(clue, left):
    found = ways(clue, left)
    places = enumerate(clue.scope)
    return {(t, c) for i, t in places for c in left[t] if all(way[i] != c for way in found)}


def basic(position, left):
    out = set()
    for clue in position.clues:
        if clue.rule.name == "symmetry":
            out |= {(a, c) for a, b in mirrored(clue, left) for c in left[a] - left[b]}
        else:
            out |= unused(clue, left)
    return out


def pairs(position, left):
    out = {each for clue in position.clues for each in unused(clue, left)}
    counts = [clue for clue in position.clues if isinstance(clue.rule, CountRule)]
    for two, signs in product(combinations(counts, 2), product((1, -1), repeat=2)):
        signed = list(zip(signs, two, strict=True))
        weights = [
            {c: sum(s for s, clue in signed if clue.colour == c and t in clue.scope) for c in cs}
            for t, cs in enumerate(left)
        ]
        if sum(min(w.values()) for w in weights) == sum(s * clue.number for s, clue in signed):
            out |= {(t, c) for t, w in enumerate(weights) for c in w if w[c] > min(w.values())}
    return out


def equations(position, left):
    rows = [({(t, c): 1 for c in colours}, 1) for t, colours in enumerate(left)]
    for clue in position.clues:
        if isinstance(clue.rule, CountRule):
            able = [t for t in clue.scope if clue.colour in left[t]]
            rows.append(({(t, clue.colour): 1 for t in able}, clue.number))
    return rows


def linear(position, left):
    rows = equations(position, left)
    for clue in position.clues:
        for a, b in mirrored(clue, left):
            rows += [({(a, c): 1, (b, c): -1}, 0) for c in left[a] & left[b] if a != b]
    names = [(t, c) for t, colours in enumerate(left) for c in colours]
    matrix = [[Fraction(row.get(name, 0)) for name in names] + [right] for row, right in rows]
    done = []
    for column in range(len(names)):
        if pivot := next((row for row in matrix if row[column]), None):
            matrix.remove(pivot)
            pivot = [value / pivot[column] for value in pivot]
            for row in matrix + done:
                if factor := row[column]:
                    row[:] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
            done.append(pivot)
    out = set()
    for *row, right in done:
        if sum(map(bool, row)) == 1:
            tile, colour = names[row.index(1)]
            out |= {(tile, c) for c in left[tile] if (c == colour) != right}
    return out


def below(threshold, position, left):
    """The candidates whose maximum is below the threshold. A hull is a mix of listed solutions."""
    rows = equations(position, left)
    for index, clue in enumerate(position.clues):
        if not isinstance(clue.rule, CountRule):
            found = ways(clue, left)
            for place, tile in enumerate(clue.scope):
                for colour in left[tile]:
                    mix = {(index, way): 1 for way in found if way[place] == colour}
                    rows.append((mix | {(tile, colour): -1}, 0))
    names = list({name: None for row, _ in rows for name in row})
    matrix = np.array([[row.get(name, 0) for name in names] for row, _ in rows])
    rights = [right for _, right in rows]
    out = set()
    for candidate in complete(position, left):
        cost = [-(name == candidate) for name in names]
        if -linprog(cost, A_eq=matrix, b_eq=rights).fun < threshold:
            out.add(candidate)
    return out


def complete(position, left):
    masks = bytes(sum(1 << colour for colour in colours) for colours in left)
    used = {
        each for solution in position.painted_as(masks).solutions() for each in enumerate(solution)
    }
    return {(t, c) for t, colours in enumerate(left) for c in colours} - used


RULES_OF_TIER = {
    "basic": basic,
    "pairs": pairs,
    "linear": linear,
    "lp": lambda *scene: below(1e-6, *scene),
    "rounding": lambda *scene: below(1 - 1e-6, *scene),
    "complete": complete,
}


def fixpoint(position, tier, left=None):
    """The colours that each tile of a position with a solution has left."""
    left = left or options(position)
    while out := next(filter(None, (RULES_OF_TIER[t](position, left) for t in within(tier))), None):
        left = [{c for c in colours if (t, c) not in out} for t, colours in enumerate(left)]
    return left


def left_by(deductions):
    grid, left = deductions.position.grid, options(deductions.position)
    for *cell, name in deductions.forced:
        left[grid.tile(cell)] = {grid.colour(name)}
    for *cell, name in deductions.excluded:
        left[grid.tile(cell)].remove(grid.colour(name))
    return left
