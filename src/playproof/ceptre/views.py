"""What one player gets to know of a play. Everything here is a function of what they observed."""

from collections.abc import Iterable

from playproof.base.stored import Json
from playproof.ceptre.boards import present
from playproof.ceptre.frontend.appearance import Description
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import is_hidden, owner, visible
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.states import State


def heard(program: Program, firing: Firing, player: int | None) -> list[str]:
    """The narration of a step that reaches a player. The designer, None, hears all of it."""
    if player is None:
        return list(firing.effect.narration)
    lines = zip(firing.effect.narration, firing.effect.audience, strict=True)
    return [line for line, to in lines if to in (None, program.players[player])]


def seen_step(
    setting: Setting, looks: Description, firing: Firing, player: int | None
) -> dict[str, Json]:
    """A step as a player sees it: its `label`, `caption` and any cells, the facts `removed` and
    `added`, and its `narration`.

    Where there are secrets, another's move shows only the name of its rule."""
    program = setting.program
    in_full = player is None or not program.secrets or owner(setting, firing) == player
    removed, added = _changes(program, firing, player)
    return {
        "label": firing.label if in_full else firing.rule.name,
        **(present(looks, firing) if in_full else {"caption": firing.rule.name}),
        "removed": removed,
        "added": added,
        "narration": heard(program, firing, player),
    }


def _changes(program: Program, firing: Firing, player: int | None) -> tuple[list[str], list[str]]:
    changes = [
        (fact, copies)
        for fact, copies in firing.effect.net()
        if player is None or not is_hidden(program, fact, player)
    ]
    lost = ((fact, -copies) for fact, copies in changes)
    return _shown(program, lost), _shown(program, changes)


def _shown(program: Program, counts: Iterable[tuple[Fact, int]]) -> list[str]:
    show = program.signature.show_fact
    return sorted(show(fact) for fact, copies in counts for _ in range(copies))


def information_state(setting: Setting, state: State, player: int) -> str:
    """A line for the start, and one for each step with the changes that the player saw."""
    program, lines = setting.program, []
    for firing, stage in state.past():
        step = firing.label if owner(setting, firing) == player else firing.rule.name
        removed, added = _changes(program, firing, player)
        changes = [*(f"-{fact}" for fact in removed), *(f"+{fact}" for fact in added)]
        narration = "".join(f" {line!r}" for line in heard(program, firing, player))
        lines.append(f"{stage}: {step} [{', '.join(changes)}]{narration}")
    start = _shown(program, visible(setting.start(), player))
    lines.append(f"{setting.trace.stage}: {', '.join(start)}")
    return "\n".join(reversed(lines))
