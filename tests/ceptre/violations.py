"""Random plays of random programs, and patterns that those plays really reach."""

from random import Random

from playproof.base.source import Source
from playproof.ceptre.kernel.check import check_pattern, check_program
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.kernel.places import STAGE, Abstraction
from playproof.ceptre.kernel.position import QUIESCE, Setting
from playproof.ceptre.kernel.readings import reading_move
from playproof.ceptre.kernel.sensing import NeedsReading
from tests.ceptre.programs import CONSTANTS, random_pattern, random_program

MOST_FACTS = 40  # beyond these a play stops, as matching grows slow


def random_setting(seed, **options):
    options = {"sensors": seed % 11 == 0, "players": seed % 7 == 0, **options}
    return Setting(check_program(Source(random_program(seed, **options), "random.cep")))


def random_play(setting, random, steps=8):
    """The positions of a play, each with the move that led there: a firing, or else None."""
    play = [(setting.start(), None)]
    while len(play) <= steps and sum(n for _, n in play[-1][0].facts) <= MOST_FACTS:
        position = play[-1][0].copy()
        moves = moves_after_sensing(position, random)
        if not moves:
            break
        move = random.choice(moves)
        if position.stage in setting.interactive and not move.rule.link and random.random() < 0.2:
            apply_move(position, QUIESCE)
            play.append((position, None))
        else:
            position.fire(move)
            play.append((position, move))
    return play


def moves_after_sensing(position, random):
    while True:
        try:
            return position.moves()
        except NeedsReading as need:
            [kind] = position.setting.program.signature.predicates[need.sensor].arguments
            lines = random.sample(CONSTANTS[kind], random.randint(0, 2))
            apply_move(position, reading_move(need.sensor, lines))


def describe(end, start, random):
    """A pattern for what is new in a position: facts that came, and facts that went."""
    signature = end.setting.program.signature
    parts = []
    for fact, copies in end.facts:
        if copies > start.facts.count(fact):
            shown = signature.show_fact(fact)
            parts.append(shown if fact.persistent else " * ".join([shown] * min(copies, 3)))
    parts += (f"~{signature.show_fact(f)}" for f, _ in start.facts if not end.facts.count(f))
    parts = random.sample(parts, min(len(parts), random.randint(1, 3)))
    if random.random() < 0.3 or not parts:
        parts.append(f"stage {end.stage}")
    return " * ".join(parts)


def reached_pattern(seed, play, random):
    """A pattern that the start does not match and a later position does, or None."""
    start, program = play[0][0], play[0][0].setting.program
    texts = [random_pattern(seed, number=number) for number in range(3 if seed % 2 else 0)]
    texts += [describe(position, start, random) for position, _ in reversed(play[-3:])]
    for text in texts:
        pattern = check_pattern(program, text, "--never")
        if not start.witness(pattern) and any(position.witness(pattern) for position, _ in play):
            return pattern
    return None


def violation(seed):
    """A setting, a play and a pattern that it reaches. Each seed gives a program of its own."""
    for attempt in range(seed * 101, seed * 101 + 101):
        setting, random = random_setting(attempt), Random(attempt)
        play = random_play(setting, random)
        if len(play) > 1 and (pattern := reached_pattern(attempt, play, random)):
            return setting, play, pattern
    raise AssertionError("none of these programs gets anywhere")


def random_abstraction(setting, random):
    """Any choice at all of what to keep."""
    declared = setting.program.signature.predicates
    names = [name for name, declaration in declared.items() if declaration.kind == "pred"]
    arguments = [(name, i) for name in names for i in range(len(declared[name].arguments))]
    predicates = frozenset(name for name in [*names, STAGE] if random.random() < 0.8)
    return Abstraction(
        random.choice([None, predicates, predicates]),
        frozenset(argument for argument in arguments if random.random() < 0.65),
        random.choice([0, 1, 2, 3]),
    )
