"""Answers to a problem, checked against its text and written out in each of their forms."""

import json
from contextlib import suppress

from playproof.base.errors import PlayproofError
from playproof.catabot.games import kind_of
from playproof.catabot.protocols import AnyProblem, Proof
from playproof.catabot.records import Solution
from playproof.proof.certificate import Certificate
from playproof.store.outcome import COUNTEREXAMPLE, Outcome
from playproof.verify import verify


def checked(text: str, problem: AnyProblem) -> str:
    """The claim of a certificate, as it will be downloaded, about the problem as uploaded."""
    certificate = Certificate.parse(text)
    verdict = verify(certificate)
    if not verdict.valid:
        raise PlayproofError(f"the evidence does not check: {verdict.reason}")
    if certificate.problem.value != json.loads(json.dumps(problem.to_json())):
        raise PlayproofError("the evidence is about another problem than the one uploaded")
    return verdict.claim


def proved(proof: Proof, problem: AnyProblem) -> Outcome:
    """The outcome of a problem that has this proof."""
    graph, certificate = proof.graph(), proof.certificate().dumps()
    claim = checked(certificate, problem)
    documents = {
        "certificate": certificate,
        "text": proof.text() + "\n",
        "graph": json.dumps(graph.to_json()),
        "dot": graph.to_dot(),
    }
    for format in kind_of(problem).exports:
        with suppress(PlayproofError):  # not every proof has every form
            documents[format] = proof.export(format)
    return Outcome("proved", claim, documents, proof.length)


def unproved(solution: Solution, problem: AnyProblem) -> Outcome:
    """The outcome of a problem that has no proof, or for which none was found."""
    documents = {} if solution.model is None else {"model": json.dumps(solution.model)}
    if solution.counterexample:
        documents[COUNTEREXAMPLE] = solution.counterexample
    if solution.evidence is None:
        return Outcome(solution.status, solution.reason, documents)
    text = solution.evidence.dumps()
    return Outcome(solution.status, checked(text, problem), {**documents, "certificate": text})


def settled(solution: Solution, problem: AnyProblem) -> Outcome:
    """The outcome of the machine's answer, whichever it is."""
    if solution.proof is None:
        return unproved(solution, problem)
    return proved(solution.proof, problem)
