"""How the commands hand over a proof or another answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import click

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.base.writing import write_file
from playproof.cli.catabot.inputs import options
from playproof.cli.common import DONE, UNKNOWN, finish, note, proof_option

if TYPE_CHECKING:
    from playproof.catabot.protocols import AnyGame, Proof
    from playproof.catabot.records import Solution

_SHORT_PROOF = 40  # steps; such a proof is printed without being asked for
_LARGEST_DRAWING = 5000  # steps

proof_options = options(
    click.option("--lrat", metavar="OUT", help="Write a propositional proof as LRAT."),
    click.option("--tstp", metavar="OUT", help="Write a resolution proof as TSTP."),
    click.option("--dimacs", metavar="OUT", help="Write the clauses that the LRAT cites."),
    click.option("--latex", metavar="OUT", help="Write the proof as a LaTeX document."),
    proof_option,
    click.option("--graph", metavar="OUT", help="Draw the proof: SVG, or DOT if OUT ends in .dot."),
    click.option("--text", metavar="OUT", help="Write the proof as numbered steps."),
)
play_option = click.option("--save", metavar="OUT", help="Write the proof as a saved play.")


class Outputs(NamedTuple):
    """The values of `proof_options`."""

    lrat: str | None
    tstp: str | None
    dimacs: str | None
    latex: str | None
    proof: str | None
    graph: str | None
    text: str | None

    @classmethod
    def among(cls, values: dict[str, Any]) -> Outputs:
        return cls(*(values[name] for name in cls._fields))

    def _exports(self) -> list[tuple[str, str | None]]:
        return [(name, getattr(self, name)) for name in ("lrat", "tstp", "dimacs", "latex")]

    def check(self, kind: str) -> None:
        """Refuse a form that this game's proofs lack, before any work is done."""
        from playproof.catabot.games import kind_named

        game = kind_named(kind)
        for format, path in self._exports():
            if path and format not in game.exports:
                raise PlayproofError(
                    f"a proof of the {game.name} game has no {format.upper()} form; "
                    "--proof, --text and --latex fit every game"
                )

    def write(self, proof: Proof) -> None:
        for format, path in self._exports():
            if path:
                write_file(path, proof.export(format))
        if self.proof:
            proof.certificate().write(self.proof)
        if self.text:
            write_file(self.text, proof.text() + "\n")
        if self.graph and self.graph.lower().endswith((".dot", ".gv")):
            write_file(self.graph, proof.graph().to_dot())
        elif self.graph and proof.length > _LARGEST_DRAWING:
            raise PlayproofError(f"over {_LARGEST_DRAWING} steps are too many for SVG; use .dot")
        elif self.graph:
            write_file(self.graph, proof.graph().to_svg())

    def shown(self, proof: Proof, summary: str) -> str:
        """For people: the summary, after the proof if that is short."""
        if not proof.settles:
            summary = f"A useful catabot is bred in {counted(proof.length, 'step')}."
        if proof.length <= _SHORT_PROOF:
            return f"{proof.text()}\n\n{summary}"
        return summary if any(self) else f"{summary} `--text OUT` writes it out."


def save_play(game: AnyGame, proof: Proof, path: str) -> None:
    from playproof.catabot.games import kind_named
    from playproof.play.history import Play

    play = Play(kind_named(game.kind).game_for(proof, game))
    for move in proof.moves():
        play.move(move)
    play.save(path)


def status_of(proof: Proof) -> str:
    return "proved" if proof.settles else "bred"


def result_of(solution: Solution) -> dict[str, Json]:
    return {
        "status": status_of(solution.proof) if solution.proof else solution.status,
        "steps": solution.steps,
        "optimal": solution.optimal,
        "lower_bound": solution.lower_bound if solution.proof else None,
        "model": solution.model,
        "reason": solution.reason,
        "counterexample": solution.counterexample or None,
        "contradictory_premises": solution.contradictory_premises,
        "prover": solution.prover,
        "from_players": solution.from_players,
    }


def summary_of(solution: Solution, *, shortest: bool) -> str:
    """For people: what there is to say about a proof that the machine has found."""
    sentences = [f"Proved in {counted(solution.steps or 0, 'step')}."]
    if solution.contradictory_premises:
        sentences.append(
            "The premises contradict each other, so anything follows from them "
            "(SZS status ContradictoryAxioms)."
        )
    if solution.from_players:
        sentences.append(f"{solution.from_players:,} of the steps came from the plays.")
    if solution.prover == "eprover":
        sentences.append("E found the proof, and it has been replayed here.")
    if shortest and solution.lower_bound > 1:
        least = counted(solution.lower_bound, "step")
        bound = "is shorter" if solution.optimal else f"has under {least}"
        sentences.append(f"No proof {bound}; that rests on the search, which is unchecked.")
    return " ".join(sentences)


def finish_unproved(
    solution: Solution, certificate: str | None, as_json: bool, **more: Json
) -> NoReturn:
    """End with `satisfiable` or `unknown`."""
    if certificate and solution.evidence:
        solution.evidence.write(certificate)
    elif certificate:
        note(f"{certificate} is not written: there is no evidence to put in it")
    status = UNKNOWN if solution.status == "unknown" else DONE
    finish(as_json, {**result_of(solution), **more}, "\n".join(answer_lines(solution)), status)


def answer_lines(solution: Solution) -> list[str]:
    """For people: an answer that is `satisfiable` or `unknown`."""
    lines = ["Unknown."] if solution.status == "unknown" else ["Satisfiable: no play can win."]
    if solution.reason:
        lines.append(f"{solution.reason[0].upper()}{solution.reason[1:]}.")
    if isinstance(solution.model, list):
        lines.append(" ".join(map(str, ("Model:", *solution.model))))
    if solution.counterexample:
        lines.append(f"Counterexample: {solution.counterexample}.")
    return lines
