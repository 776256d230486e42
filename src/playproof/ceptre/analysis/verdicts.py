"""The answers of `prove`, and the certificates that go with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from playproof.base.stored import Json
from playproof.ceptre.analysis.refining import NetProof
from playproof.ceptre.frontend.storing import stored_problem
from playproof.ceptre.kernel.invariants import KIND, namesakes
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.ceptre.kernel.terms import Fact
from playproof.proof.certificate import Certificate

Verdict = Literal["proved", "violated", "unknown"]
#: A proof by counts, or the number of positions that a complete search visited.
Evidence = NetProof | int


@dataclass
class Finding:
    """The answer for one invariant or generative signature.

    `verdict` is `proved`, `violated` or `unknown`. `reasons` says how it was settled, or else what
    each method tried. `moves` is the play that violates it.

    `inductive` is False if a rule seems to lead out of the invariant from some state, which need
    not be reachable. `inequalities` are the linear invariants behind a proof, in which `[fact]` is
    the number of such facts. `certificate` is None if the answer is unknown or rests on Z3.
    """

    name: str
    verdict: Verdict = "unknown"
    reasons: list[str] = field(default_factory=list)
    moves: list[str] | None = None
    inductive: bool | None = None
    inequalities: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    certificate: Certificate | None = None

    def to_json(self) -> dict[str, Json]:
        """The finding as `prove --json` lists it. `checkable` says whether it has a certificate."""
        shown = {key: value for key, value in vars(self).items() if key != "certificate"}
        shown["checkable"] = self.certificate is not None
        return {key: value for key, value in shown.items() if value is not None}


@dataclass(frozen=True)
class Proof:
    """The result of `prove`, with one of the `findings` for each invariant.

    `verdict` is the worst of theirs. If any is violated, `moves` and `certificate` are the shortest
    counterexample. Otherwise `certificate` holds every proof that `verify` can check, if any.
    """

    verdict: Verdict
    findings: list[Finding]
    certificate: Certificate | None
    moves: list[str] | None

    def to_json(self) -> dict[str, Json]:
        """The result as `prove --json` prints it."""
        result: dict[str, Json] = {"verdict": self.verdict}
        if self.moves is not None:
            result["moves"] = self.moves
        if known := [f.inductive for f in self.findings if f.inductive is not None]:
            result["inductive"] = all(known)
        return {**result, "invariants": [finding.to_json() for finding in self.findings]}


def certify(
    setting: Setting, proofs: Sequence[tuple[Invariant | Grammar, Evidence]]
) -> Certificate:
    """The certificate that no play breaks these invariants."""
    if searched := [evidence for _, evidence in proofs if isinstance(evidence, int)]:
        # One visit to the states proves the others too, and leaves only one checker to trust.
        proofs = [(claim, searched[0]) for claim, _ in proofs]
    entries = []
    for claim, evidence in proofs:
        entry: dict[str, Json] = {"name": claim.name}
        if rank := namesakes(setting, claim.name).index(claim):
            entry["namesake"] = rank
        stored = {"positions": evidence} if isinstance(evidence, int) else _store(setting, evidence)
        entries.append(entry | stored)
    return Certificate.make(KIND, stored_problem(setting), {"proofs": entries})


def _store(setting: Setting, proof: NetProof) -> dict[str, Json]:
    def named(counts: Mapping[Fact, int]) -> dict[str, int]:
        return {setting.program.signature.show_fact(place): n for place, n in counts.items()}

    (predicates, arguments, largest), (inequalities, boxes) = proof
    kept: dict[str, Json] = {
        "arguments": [list(each) for each in sorted(arguments)],
        "largest": largest,
    }
    stored = (
        {"numbers": kept}
        if predicates is None
        else {"slice": {"predicates": sorted(predicates), **kept}}
    )
    return {
        **stored,
        "inequalities": [{"weights": named(i.weights), "bound": i.bound} for i in inequalities],
        "boxes": [{"least": named(box.least), "most": named(box.most)} for box in boxes],
    }
