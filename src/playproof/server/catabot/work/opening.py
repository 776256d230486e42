"""Rounds of work on an open problem. Each loads the stored pool, and gives a new one to store.

A play is known to the pool by its id, so that the credit can be traced to it.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from playproof import catabot
from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.catabot.actions import Desk
from playproof.catabot.open_problems import OpenProblem
from playproof.play.history import Play
from playproof.server.catabot.work import answers
from playproof.server.catabot.work.levels import level_row
from playproof.server.catabot.work.pools import Standing, draw_levels, still_open, whole_level
from playproof.server.catabot.work.problems import Upload, as_played, read
from playproof.store.outcome import STANDING, Backlog, Proposal, Round, UnpooledPlay

_GATHERING_SECONDS = 5.0  # after which the rest of a backlog waits for the next round
_BRANCHES_AT_ONCE = 50  # of one play


class Branch(NamedTuple):
    """The moves that stood in a play just before some were taken back, or at its end."""

    actions: int  #: how many of the play's actions led here
    moves: Sequence[str]
    rules: Sequence[int | None]  #: for each move, the derived rule that made it


def _load(pool: str) -> OpenProblem[Any]:
    return catabot.load_open_problem(json.loads(pool))


def gather(upload: Upload, pool: str, standing: Standing, backlog: Backlog) -> Round:
    """Put plays and proposals into the pool, and make up the levels on offer."""
    work, patience = _load(pool), Budget(_GATHERING_SECONDS)
    pooled, useful, news = dict[int, int](), set[int](), False
    for play in backlog.plays:
        if pooled and patience.left() <= 0:
            break
        pooled[play.id] = len(play.actions)
        with suppress(PlayproofError):  # its level is too old for the problem to remember
            branches = list(islice(_branches(work, play), _BRANCHES_AT_ONCE))
            if len(branches) == _BRANCHES_AT_ONCE:
                pooled[play.id] = branches[-1].actions
            for _, moves, rules in branches:
                won, kept = work.add_play(play.level, moves, str(play.id), draw=False)
                news |= won or bool(kept)
                useful |= {rule for move in kept if won and (rule := rules[move]) is not None}
    finished = [level.name for level in work.levels() if level.name in backlog.machine_plays]
    for name in finished:
        work.add_play(name, backlog.machine_plays[name], draw=False)
    taken: list[int] = []
    for proposal in backlog.proposals:
        if taken and patience.left() <= 0:
            break
        taken.append(proposal.id)
        with suppress(PlayproofError):  # somebody has proposed or proved it meanwhile
            _propose(work, proposal)
            news = True
    draw_levels(work)
    standing = standing._replace(
        has_news=standing.has_news or news or bool(finished),
        owner_asked=standing.owner_asked or bool(finished),
    )
    left = any(pooled.get(play.id, 0) < len(play.actions) for play in backlog.plays)
    return _round(upload, work, standing)._replace(
        pooled=pooled,
        proposals=taken,
        useful_rules=useful,
        unfinished=left or len(taken) < len(backlog.proposals),
    )


def _branches(work: OpenProblem[Any], unpooled: UnpooledPlay) -> Iterator[Branch]:
    """Every move that the pool has not had is in one of these, even if it was undone."""
    level = work.level(unpooled.level)
    play: Play[Any] = Play(catabot.build_game(level.game, level.setup))
    rules, grown = list[int | None](), False
    for done, (verb, text) in enumerate(unpooled.actions):
        if grown and verb in ("undo", "reset"):
            yield Branch(done, play.history, rules[: len(play)])
            grown = False
        if verb in ("move", "use"):
            heading, *moves = text.split("\n")
            del rules[len(play) :]
            Desk(play).use(moves or [text])
            rule = int(heading.split()[0]) if len(moves) > 1 else None  # one move is no trick
            rules += [rule] * (len(play) - len(rules))
            grown = done >= unpooled.pooled
        elif verb in ("undo", "redo", "reset"):
            getattr(play, verb)()
    if grown:
        yield Branch(len(unpooled.actions), play.history, rules[: len(play)])


def _propose(work: OpenProblem[Any], proposal: Proposal) -> None:
    propose = work.propose_lemma if proposal.form == "lemma" else work.propose_cases
    propose(proposal.level, proposal.blocks, str(proposal.play))


def try_proposal(pool: str, proposal: Proposal) -> None:
    """Raise, in the game's words, if the problem as last stored would refuse a proposal."""
    _propose(_load(pool), proposal)


def search(upload: Upload, pool: str, standing: Standing, seconds: float) -> Round:
    """Let the machine go on from what the pool now holds."""
    work = _load(pool)
    work.advance(seconds, prover=upload.prover)
    if not work.levels():
        draw_levels(work)
    after = standing._replace(searches=standing.searches + 1, has_news=False, owner_asked=False)
    return _round(upload, work, after)


def _round(upload: Upload, work: OpenProblem[Any], standing: Standing) -> Round:
    outcome = still_open(work, standing)
    if work.status == "open":
        return Round(outcome)
    problem, documents = as_played(read(upload), upload.game), dict(outcome.documents)
    credit: dict[int, tuple[int, bool]] = {}
    answer = answers.settled(work.solution, problem)
    if work.status == "proved":
        steps, _, proposers, *_ = work.credit()
        credit = {
            int(play): (steps.get(play, 0), play in proposers) for play in {*steps, *proposers}
        }
        final = Standing.parse(documents[STANDING])._replace(steps_by_players=sum(steps.values()))
        documents[STANDING] = final.dumps()
    return Round(answer._replace(documents={**answer.documents, **documents}), credit=credit)


def try_alone(pool: str, prover: str) -> bool:
    """Whether the machine finds a proof without the pool, in all the time that it has had."""
    return _load(pool).try_alone(prover=prover)


def whole_row(pool: str, problem: int) -> dict[str, Json]:
    """The level that has all of a problem's clauses. It has no number, and is never lent."""
    if (level := whole_level(_load(pool))) is None:
        raise PlayproofError("the whole problem is too large to be played as one level")
    return {**level_row(level, None), "problem_id": problem}
