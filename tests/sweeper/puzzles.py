"""Random small puzzles that reach every rule and construct, and their truth by brute force."""

from dataclasses import replace
from itertools import combinations
from math import prod

from playproof import sweeper
from playproof.play.chance import Chance
from playproof.sweeper import Board, Grid, Position
from playproof.sweeper.generator.knots import SHOWN, UNCOUNTED, place_knots
from playproof.sweeper.grid import IS_OPEN, MEMBERS
from playproof.sweeper.rules import BUILT_IN
from playproof.sweeper.rules.counts import NUMBER

_MOST_HIDDEN = {None: 10, 2: 9, 3: 6, 4: 5}


def random_board(seed):
    """Any palette, shape and rules. The rules come from the table, so a new one is included."""
    chance = Chance(seed, "board")
    colours = chance.choice([None, None, 2, 3, 3, 4])
    width, height = chance.choice([(4, 4), (5, 4), (3, 5), (5, 5), (9, 1), (1, 8), (6, 2), (11, 1)])
    grid = Grid(width, height, colours)
    solution = bytes(chance.below(colours or 2) for _ in range(grid.size))
    others = [rule for rule in BUILT_IN if rule != NUMBER]
    clues, taken = [], set()
    for rule in chance.sample(others, chance.below(len(others) + 1)):
        proposed = list(rule.propose(grid, solution, chance))[: 2 + 2 * chance.below(3)]
        if rule.takes_colour == "optional":
            palette = [None, *range(len(grid.palette))]
            proposed = [
                rule.read_off(grid, solution, clue.on, clue.at, chance.choice(palette))
                for clue in proposed
            ]
        if rule.on == "board" and chance.below(2):
            proposed = [rule.read_off(grid, solution, "board", 0, chance.below(len(grid.palette)))]
        if taken.isdisjoint(clue.at for clue in proposed if clue.on == "tile"):
            taken.update(clue.at for clue in proposed if clue.on == "tile")
            clues += proposed
    sparseness = chance.choice([2, 3, 8])
    numbers = NUMBER.propose(grid, solution, chance)
    clues += [clue for clue in numbers if clue.at not in taken and chance.below(sparseness)]
    hidden = min(_MOST_HIDDEN[colours] - chance.below(2), grid.size - chance.below(2))
    given = chance.sample(range(grid.size), grid.size - hidden)
    return Board(grid, solution, tuple(clues), frozenset(given))


def knotted_position(seed):
    """Random boards seldom need the higher tiers, and a knot does."""
    chance = Chance(seed, "knot")
    grid = Grid(5, 5, chance.choice([None, 2]))
    [knot] = place_knots(chance.choice(sweeper.TIERS[2:]), grid, 1, chance)
    solution = bytes(knot.get(tile) == UNCOUNTED for tile in range(grid.size))
    shown = [tile for tile, sign in knot.items() if sign == SHOWN]
    clues = [NUMBER.read_off(grid, solution, "tile", t, grid.counted_by(0)) for t in shown]
    hidden = sorted(knot.keys() - shown)[:11]
    return Board(grid, solution, tuple(clues), frozenset(range(25)).difference(hidden)).position()


def random_position(seed):
    """What a board shows, perhaps with marks, and perhaps with a clue made false."""
    chance = Chance(seed, "position")
    if chance.below(5) == 0:
        return knotted_position(seed)
    position = random_board(seed).position()
    candidates, clues = bytearray(position.candidates), list(position.clues)
    for tile, mask in enumerate(candidates):
        while len(MEMBERS[mask]) > 2 and chance.below(4) == 0:
            mask = candidates[tile] = mask & ~(1 << chance.choice(MEMBERS[mask]))
    numbered = [i for i, c in enumerate(clues) if c.number and c.rule.name != "symmetry"]
    if numbered and chance.below(4) == 0:
        index = chance.choice(numbered)
        clues[index] = clues[index]._replace(number=clues[index].number - 1)
    return replace(position, candidates=bytes(candidates), clues=tuple(clues))


def constructs(puzzle):
    """The names of what a puzzle holds, and of its combinations."""
    grid = puzzle.grid
    names = sorted({clue.rule.name for clue in puzzle.clues})
    found = {*combinations(names, 2), *((name, grid.colours) for name in names)}
    for clue in puzzle.clues:
        found.add((clue.rule.name, clue.on, clue.colour is not None))
        if clue.rule.name == "symmetry":
            found |= {("arrow", clue.number), ("partners", min(len(clue.partners), 2))}
    lines = [(clue.on, clue.at) for clue in puzzle.clues if clue.on in ("row", "column")]
    features = {
        "one row": grid.height == 1,
        "one column": grid.width == 1,
        "two clues on a line": len(set(lines)) < len(lines),
        "marks": any(IS_OPEN[mask] and mask != grid.anything for mask in puzzle.candidates),
        "nothing painted": all(IS_OPEN[mask] for mask in puzzle.candidates),
    }
    return found | {name for name, present in features.items() if present}


def is_small(puzzle):
    return prod(len(MEMBERS[mask]) for mask in puzzle.candidates) <= 20_000


def colours_used(position):
    """For each tile, the colours that it has in some solution. All are none if there is none."""
    used = bytearray(position.grid.size)
    for solution in position.solutions():
        for tile, colour in enumerate(solution):
            used[tile] |= 1 << colour
    return bytes(used)


def needs_no_guess(board):
    known = board.candidates
    while (after := colours_used(board.position(candidates=known))) != known:
        known = after
    return known == board.painted


def cited_position(position, step):
    """Only what a step cites: the painted tiles, its exclusions and its clues."""
    grid = position.grid
    known = bytearray(grid.anything if IS_OPEN[mask] else mask for mask in position.candidates)
    for cell, names in step.exclusions.items():
        for name in names:
            known[grid.tile(cell)] &= ~(1 << grid.colour(name))
    cited = Position(grid, position.candidates, ()).painted_as(bytes(known))
    object.__setattr__(cited, "clues", step.clues)  # as they read, with each arrow's partners
    return cited
