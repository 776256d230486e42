"""A won play as a proof: numbered text, a graph, TSTP and a certificate."""

from functools import cached_property

from playproof.base.errors import PlayproofError
from playproof.catabot import latex
from playproof.catabot.first_order.board import Board, State
from playproof.catabot.first_order.lines import Line, proof_lines, readable, tstp
from playproof.catabot.kernel.first_order.refutations import REFUTATION
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Edge, Graph, Node, Role

_WIDEST = 60  # a longer formula pushes only its own reason to the right


class Refutation:
    """The catabots that a bare head descends from, or the catabot that meets a level's aim."""

    def __init__(self, board: Board, state: State, winner: int) -> None:
        self.form = board.form
        self._board = board
        self._state = state
        self._used = state.ancestry(winner)
        self.settles = not state.catabots[winner].clause

    @property
    def length(self) -> int:
        return sum(map(self._state.is_scored, self._used))

    def moves(self) -> list[str]:
        return self._state.moves_to_win(len(self._board.clauses))

    def _need_bare_head(self) -> None:
        if not self.settles:
            raise PlayproofError("this play breeds a useful catabot, but refutes nothing by itself")

    def certificate(self) -> Certificate:
        self._need_bare_head()
        evidence = {**self.form.to_json(), "moves": self.moves()}
        return Certificate.make(REFUTATION, self.form.problem.to_json(), evidence)

    @cached_property
    def _lines(self) -> list[Line]:
        return proof_lines(self._board, self._state, self._used)

    def text(self) -> str:
        lines = readable(self._lines)
        digits = len(str(len(lines)))
        width = max((len(line.text) for line in lines if len(line.text) <= _WIDEST), default=0)
        return "\n".join(
            f"{line.name:>{digits}}. {line.text:{width}}  {line.reason.format(*line.parents)}"
            for line in lines
        )

    def graph(self) -> Graph:
        lines, nodes = readable(self._lines), []
        for line in lines:
            role: Role = "goal" if line is lines[-1] else "step" if line.parents else "given"
            reason = line.reason.format(*line.parents)
            nodes.append(Node(line.name, f"{line.name}. {line.text}\n{reason}", role))
        edges = [Edge(p, line.name) for line in lines for p in dict.fromkeys(line.parents)]
        return Graph(nodes, edges)

    def export(self, format: str) -> str:
        if format == "tstp":
            self._need_bare_head()
            return tstp(self._lines, self.form.problem)
        if format == "latex":
            return latex.document(map(_latex_row, readable(self._lines)))
        raise PlayproofError(f"a first-order proof is written as tstp or latex, not as {format}")


def _latex_row(line: Line) -> latex.Row:
    content = line.content
    if isinstance(content, tuple):
        shown = r" \lor ".join(latex.formula(literal.formula) for literal in content) or r"\bot"
    else:
        shown = latex.formula(content)
    return latex.Row(int(line.name), shown, latex.text(line.reason.format(*line.parents)))
