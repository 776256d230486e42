"""What the studio's routes reply about a program and a play of it."""

from typing import Literal

from pydantic import Field

from playproof.server.http.replies import Reply
from playproof.server.http.shapes import GraphData, Remark

Ending = Literal["quiescent", "limit", "violated"]


class DeclaredName(Reply):
    name: str
    kind: str
    detail: str
    line: int


class Invariant(Reply):
    name: str
    pattern: str | None


class Outline(Reply):
    stages: list[str]
    contexts: list[str]
    interactive: list[str]
    strategies: list[str]
    traces: list[str]
    invariants: list[Invariant]
    players: list[str] = Field(description="Empty if every move is chance's.")
    has_payoffs: bool
    sweeps: list[str] = Field(description="A sweep of each number among the starting facts.")
    digest: str = Field(description="Of the text, as a question for the crowd has it.")
    outcomes: list[str] = Field(description="Patterns that are likely to be worth counting.")


class Checked(Reply):
    diagnostics: list[Remark]
    names: list[DeclaredName]
    outline: Outline | None = Field(description="Null while there are errors.")


class BoardCell(Reply):
    column: int
    row: int
    glyph: str
    colour: str | None
    fill: str | None


class RulesBoard(Reply):
    width: int
    height: int
    cells: list[BoardCell]


class CaptionedMove(Reply):
    label: str
    caption: str
    column: int | None = None
    row: int | None = None
    from_column: int | None = None
    from_row: int | None = None
    direction: str | None = None


class SeenStep(CaptionedMove):
    narration: list[str]
    by: str | None


class ViewerMove(CaptionedMove):
    weight: int = 1


class Table(Reply):
    """One view of a play, for the pages' player component."""

    viewer: str | None
    players: list[str]
    tiled: list[str] = Field(description="The predicates that the board shows.")
    steps: int
    state: list[str]
    board: RulesBoard | None
    moves: list[ViewerMove]
    player: bool = Field(description="Whether the viewer must choose.")
    may_quiesce: bool
    turn: str | None
    violated: str | None
    payoffs: dict[str, int] | None


class RulesStep(Reply):
    label: str
    player: bool
    seen: SeenStep | None = Field(None, description="The step as the viewer saw it.")
    narration: list[str] = Field([])
    actions: list[str] = Field([])
    removed: list[str] = Field([])
    added: list[str] = Field([])
    enters: str = ""


class FactCount(Reply):
    fact: str
    copies: int
    change: int


class FactGroup(Reply):
    predicate: str
    facts: list[FactCount]
    unlisted: int


class OfferedMove(Reply):
    label: str
    caption: str
    odds: float
    line: int


class DesignerView(Reply):
    stage: str
    steps: int
    ended: Ending | None
    violated: str | None
    fault: str | None
    sensor: str | None
    player: bool
    turn: str | None = Field(description="The player who must choose.")
    may_quiesce: bool
    moves: list[OfferedMove]
    choices: int
    unlisted: int
    idle: list[str] = Field(description="The rules of this stage that cannot fire.")
    state: list[FactGroup]


class DesignerPlay(Reply):
    first: int = Field(description="The number of the first of `steps`, from 0.")
    steps: list[RulesStep]
    stopped: str | None = Field(description="Why one of the moves no longer replays.")
    ignored: list[str] = Field(description="The `never` patterns that no longer fit the rules.")
    view: DesignerView
    table: Table | None = Field(description="Given for a `viewer`, and if there is a board.")


class PlaytesterView(Reply):
    ended: Ending | None
    sensor: str | None
    player: bool
    moves: list[str]
    unlisted: int
    state: list[FactGroup] | None


class PlaytesterPlay(Reply):
    id: int
    name: str
    note: str
    first: int
    steps: list[RulesStep]
    view: PlaytesterView
    table: Table
    people: list[str] = Field(description="The players whom the computer does not play.")
    private: bool = Field(description="Whether they have secrets from each other.")


class Recording(Reply):
    """A play, and the program that it was made in."""

    source: str
    name: str
    trace: int
    moves: list[str]


class Explained(Reply):
    graph: GraphData
    drawn: int
    steps: int
    chosen: str | None
    because: list[int] | None


class Obstacles(Reply):
    words: str


class PlayCertificate(Reply):
    certificate: str


class ExportedGame(Reply):
    html: str | None
    obstacles: list[Remark]


class LengthSummary(Reply):
    mean: float
    deviation: float
    min: int
    p5: int
    median: int
    p95: int
    max: int


class LengthBar(Reply):
    low: int
    high: int
    runs: int


class RuleUse(Reply):
    firings: int
    runs: int


class Balance(Reply):
    seed: int
    runs: int
    steps: int
    counts: dict[str, int]
    intervals: dict[str, tuple[float, float]]
    endings: dict[str, int]
    length: LengthSummary
    lengths: list[LengthBar]
    rules: dict[str, RuleUse]
    sensors: list[str]
    series: dict[str, list[tuple[int, float]]] = Field({})
    unrestricted: int = 0
    warnings: list[str] = Field([])
    violated: str = ""
    moves: list[str] = Field([])


class Finding(Reply):
    name: str
    verdict: Literal["proved", "violated", "unknown"]
    reasons: list[str]
    warnings: list[str]
    inequalities: list[str]
    inductive: bool = False
    moves: list[str] = Field([])
    certificate: str | None


class Findings(Reply):
    findings: list[Finding]
