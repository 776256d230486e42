"""Small random games, each as a program and as plain data that a brute-force solver can read."""

from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

HEAD = "int : type. #builtin INT int. who : type = ann | bo.\n"


class Edge(NamedTuple):
    name: str
    owner: str | None
    weight: int
    target: int


class Maze(NamedTuple):
    """A game without secrets. Rooms without exits pay `pay` to ann and to bo."""

    exits: list[list[Edge]]
    pay: list[tuple[int, int]]

    def source(self, by=True):
        rules = []
        for room, edges in enumerate(self.exits):
            for name, owner, weight, target in edges:
                options = f"weight {weight}" + (f", by {owner}" if owner and by else "")
                rules.append(f"{name} [{options}] : at {room} -o at {target}.")
        rules.append(f"idle [by ann] : at {len(self.exits)} -o at 0." if by else "")
        payoffs = [
            f"#payoff ann = {ann} : at {room}. #payoff bo = {bo} : at {room}."
            for room, (ann, bo) in enumerate(self.pay)
        ]
        lines = [HEAD, "at int : pred.", "stage s = {", *rules, "}", *(payoffs if by else ())]
        return "\n".join([*lines, "#trace _ s {at 0}."])

    def turns(self, room):
        """Each owner's edges in a room."""
        owners = {}
        for edge in self.exits[room]:
            owners.setdefault(edge.owner, []).append(edge)
        return owners


def random_maze(seed, *, cycles=True, rooms=6):
    """Some rooms have moves of several owners, and most games have loops that pay nothing."""
    random = Random(seed)
    inner, ends = random.randint(2, rooms), random.randint(1, 3)
    owners = random.choice([["ann", "bo", None], ["ann", "bo"], ["ann", None], ["bo", None]])
    exits = []
    for room in range(inner):
        owner, mixed = random.choice(owners), random.random() < 0.25
        targets = [*range(inner)] * 2 if cycles else [*range(room + 1, inner)] * 2
        # Exits are to rooms nearby, so that a large maze has many loops, one after another.
        targets = [target for target in targets if -6 < target - room < 9]
        targets += range(inner, inner + ends) if inner - room < 7 or room % 5 == 0 else ()
        exits.append(
            [
                Edge(
                    f"m{room}_{n}",
                    random.choice(owners) if mixed else owner,
                    random.randint(1, 3),
                    random.choice(targets),
                )
                for n in range(random.randint(1, 3))
            ]
        )
    pay = [(random.randint(-3, 3), random.randint(-2, 2)) for _ in range(inner + ends)]
    return Maze(exits + [[] for _ in range(ends)], pay)


def chain_means(rows, rewards):
    """Each state's expected reward at the end, by Gauss-Jordan elimination. Endless play gets 0."""
    size = len(rows)
    ending = {state for state in range(size) if not rows[state]}
    for _ in range(size):
        ending |= {state for state in range(size) if ending & rows[state].keys()}
    matrix = [[Fraction(i == j) for j in range(size)] + [Fraction(0)] for i in range(size)]
    for state in ending:
        matrix[state][-1] = Fraction(rewards[state])
        for target, odds in rows[state].items():
            matrix[state][target] -= odds
    for column in range(size):
        pivot = matrix[column] = [entry / matrix[column][column] for entry in matrix[column]]
        for number, row in enumerate(matrix):
            if number != column and row[column]:
                matrix[number] = [a - row[column] * b for a, b in zip(row, pivot, strict=True)]
    return [row[-1] for row in matrix]


def maze_chain(maze, picks):
    """Each room's odds of going to each other, if owners in `picks` take the edge that it gives."""
    rows = []
    for room, edges in enumerate(maze.exits):
        row = {}
        for edge in edges:
            target = picks.get((room, edge.owner), edge).target
            row[target] = row.get(target, 0) + Fraction(edge.weight, sum(e.weight for e in edges))
        rows.append(row)
    return rows


def maze_value(maze, *, at_random=(), banned=()):
    """Ann's value from each room, over every pair of strategies that need no memory."""

    def strategies(player):
        turns = {
            (room, player): [e for e in maze.turns(room)[player] if e.name not in banned]
            for room in range(len(maze.exits))
            if player in maze.turns(room) and player not in at_random
        }
        return [dict(zip(turns, picks, strict=True)) for picks in product(*turns.values())]

    rewards = [
        0 if edges else ann - bo for edges, (ann, bo) in zip(maze.exits, maze.pay, strict=True)
    ]
    table = [
        [chain_means(maze_chain(maze, ann | bo), rewards) for bo in strategies("bo")]
        for ann in strategies("ann")
    ]
    rooms = range(len(maze.exits))
    return [max(min(means[room] for means in row) for row in table) for room in rooms]


class Duel(NamedTuple):
    """Each player is dealt a secret card. Ann moves, openly or not, bo replies, and ann ends."""

    deals: dict[tuple[int, int], int]
    is_open: bool
    pay: dict[tuple[int, ...], int]

    def source(self):
        deals = [
            f"deal [weight {weight}] : start -o card ann {a} * card bo {b} * turn 0."
            for (a, b), weight in self.deals.items()
        ]
        payoffs = [
            f"#payoff ann = {pay} : card ann {a} * card bo {b} * first {x} * second {y} * last {z}."
            for (a, b, x, y, z), pay in self.pay.items()
        ]
        return "\n".join(
            [
                HEAD,
                "start : pred. card who int : pred. turn int : pred.",
                "first int : pred. second int : pred. last int : pred.",
                "stage s = {",
                *deals,
                "lead [by ann] : turn 0 * X in 0..1 -o first X * turn 1.",
                "reply [by bo] : turn 1 * X in 0..1 -o second X * turn 2.",
                "close [by ann] : turn 2 * X in 0..1 -o last X.",
                "}",
                *payoffs,
                "#secret card P _ to P.",
                "" if self.is_open else "#secret first _ to ann.",
                "#trace _ s {start}.",
            ]
        )


def random_duel(seed):
    random = Random(seed)
    cards = list(product(range(2), range(2)))
    deals = {deal: random.randint(1, 3) for deal in random.sample(cards, random.randint(2, 4))}
    pay = {play: random.randint(-4, 4) for play in product(range(2), repeat=5)}
    return Duel(deals, random.random() < 0.5, pay)


def duel_value(duel):
    """Ann's value, from the matrix of all pure strategies."""
    plans = list(product(range(2), repeat=3))  # ann's lead, and her close after each reply
    total, matrix = sum(duel.deals.values()), []
    for ann in product(plans, repeat=2):
        matrix.append([])
        for bo in product(range(2), repeat=4):
            mean = 0
            for (a, b), weight in duel.deals.items():
                x = ann[a][0]
                y = bo[2 * b + x * duel.is_open]
                mean += weight / total * duel.pay[a, b, x, y, ann[a][1 + y]]
            matrix[-1].append(mean)
    replies, count = np.array(matrix).T, len(matrix)
    found = linprog(
        [0] * count + [-1],
        A_ub=np.column_stack((-replies, np.ones(len(replies)))),
        b_ub=np.zeros(len(replies)),
        A_eq=[[1] * count + [0]],
        b_eq=[1],
        bounds=[(0, None)] * count + [(None, None)],
    )
    return -found.fun
