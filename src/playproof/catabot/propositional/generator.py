"""Random levels, drawn as the original game's were, and kept by their true optimum."""

from collections.abc import Iterator
from functools import partial
from itertools import count as counter
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.batch.workers import Workers
from playproof.catabot.propositional.cutting import level_of
from playproof.catabot.propositional.renaming import Catalogue
from playproof.catabot.records import Level
from playproof.catabot.shortest.exact import ExactSearch, strongest
from playproof.catabot.shortest.search import renumbered
from playproof.play.chance import Chance
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.refutation import find_model

_DRAWS_PER_JOB = 50
_PATIENCE = 100_000  # draws in a row without a new level
_LIMITS = {"atoms": 10, "catabots": 60, "blocks": 10, "steps": 20}


class Settings(NamedTuple):
    """What to draw. Each pair is the least and the most; `steps` is the shortest play's length."""

    atoms: int = 4
    catabots: tuple[int, int] = (7, 9)
    blocks: tuple[int, int] = (2, 4)
    steps: tuple[int, int] = (4, 12)

    def check(self) -> None:
        """Raise PlayproofError if a setting is out of range."""
        for name, value in self._asdict().items():
            least, most = (value, value) if name == "atoms" else value
            if not 1 <= least <= most <= _LIMITS[name]:
                shown = least if least == most else f"{least}-{most}"
                raise PlayproofError(f"{name} must lie within 1-{_LIMITS[name]}, not {shown}")
        if self.blocks[1] > self.atoms:
            raise PlayproofError(f"{self.blocks[1]} blocks need more than {self.atoms} atoms")


def generate(
    count: int,
    *,
    seed: int,
    settings: Settings | None = None,
    jobs: int = 1,
    cluster: str | None = None,
) -> Iterator[Level]:
    """Draw `count` propositional levels, no two equal up to renaming, each with its exact par.

    The same `seed` and `settings` give the same levels.
    They are drawn by `jobs` processes, or by the workers of the Dask scheduler at `cluster`.
    Raises LimitReached if the settings give no more of them.
    """
    settings = settings or Settings()
    settings.check()
    return _distinct(count, seed, settings, Workers(jobs, cluster))


def _distinct(count: int, seed: int, settings: Settings, workers: Workers) -> Iterator[Level]:
    seen, made, idle = Catalogue[None](), 0, 0
    batches = workers.map(partial(_batch, seed, settings), counter())
    while made < count:
        if idle >= _PATIENCE:
            raise LimitReached(f"{idle} draws gave no new level after {made}; widen the settings")
        idle += _DRAWS_PER_JOB
        for clauses, steps in next(batches):
            if made < count and seen.find(clauses) is None:
                seen.add(clauses, None)
                made, idle = made + 1, 0
                yield level_of(f"level-{made:03}", clauses, steps)


def _batch(seed: int, settings: Settings, job: int) -> list[tuple[list[Clause], list[Resolution]]]:
    chance, found = Chance(seed, "generate", job), []
    for _ in range(_DRAWS_PER_JOB):
        clauses = _draw(settings, chance)
        if len(set(clauses)) == len(clauses):
            steps = _shortest(clauses, settings.steps[1])
            if steps is not None and len(steps) >= settings.steps[0]:
                found.append((clauses, steps))
    return found


def _draw(settings: Settings, chance: Chance) -> list[Clause]:
    def between(least: int, most: int) -> int:
        return least + chance.below(most - least + 1)

    def clause() -> Clause:
        atoms = chance.sample(range(1, settings.atoms + 1), between(*settings.blocks))
        return frozenset(chance.choice((atom, -atom)) for atom in atoms)

    return [clause() for _ in range(between(*settings.catabots))]


def _shortest(clauses: list[Clause], most: int) -> list[Resolution] | None:
    endless = Budget(None)
    if find_model(clauses, endless) is not None:
        return None
    useful = strongest(clauses)
    search = ExactSearch([clauses[number] for number in useful], endless)
    for limit in range(1, most + 1):
        if (steps := search.within(limit, endless)) is not None:
            return renumbered(clauses, useful, steps)
    return None
