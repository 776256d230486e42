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
    outcomes: list[str] = Field(description="Patterns that are likely to be worth counting.")


class Checked(Reply):
    diagnostics: list[Remark]
    names: list[DeclaredName]
    outline: Outline | None = Field(description="Null while there are errors.")


class RulesStep(Reply):
    label: str
    player: bool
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
    moves: list[OfferedMove]
    choices: int
    unlisted: int
    idle: list[str] = Field(description="The rules of this stage that cannot fire.")
    state: list[FactGroup]


class DesignerPlay(Reply):
    first: int = Field(description="The number of the first of `steps`, from 0.")
    steps: list[RulesStep]
    stopped: str | None = Field(description="Why one of the moves no longer replays.")
    view: DesignerView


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
