"""Sensors: predicates that the outside world answers."""

from collections.abc import Mapping

from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Term

INPUT_PREDICATES = ("input", "inputTerm", "inputCmd")

Rows = tuple[tuple[Term, ...], ...]
#: What each sensor has answered since the last step. None stands for sensors that never answer.
Readings = Mapping[str, Rows] | None


class NeedsReading(Exception):
    """The moves of this state depend on a sensor that has not been read for this step."""

    def __init__(self, sensor: str) -> None:
        self.sensor = sensor


def is_sensor(signature: Signature, predicate: str) -> bool:
    declaration = signature.predicates.get(predicate)
    if declaration is None:
        return False
    wired = predicate in INPUT_PREDICATES and len(declaration.arguments) == 1
    return declaration.kind == "sense" or (wired and declaration.kind != "action")
