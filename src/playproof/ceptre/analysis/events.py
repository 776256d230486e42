"""The steps of a play, with the copies of facts that pass between them."""

import os
from typing import NamedTuple, Protocol

from playproof.base.files import StrPath
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.terms import Fact
from playproof.proof.certificate import Certificate


class Copy(NamedTuple):
    """One copy of a fact. Its maker is a step's number, from 0, or None if the start had it."""

    id: int
    fact: Fact
    maker: int | None


class Event(NamedTuple):
    """One step, with the copies of facts that it used and made."""

    firing: Firing
    consumed: list[Copy]
    read: list[Copy]
    made: list[Copy]
    entry: int | None  # the link that began this visit to the stage
    #: The steps that made its negations true, each with a fact that it consumed or made.
    enablers: dict[int, Fact]

    def causes(self) -> set[int]:
        """The numbers of the steps that this one directly depends on."""
        makers = {copy.maker for copy in (*self.consumed, *self.read) if copy.maker is not None}
        return makers | self.enablers.keys()


class Events(Protocol):
    """A play's program and its steps, as `Causes` holds them."""

    setting: Setting
    events: list[Event]


def as_certificate(play: Certificate | StrPath) -> Certificate:
    """A certificate, or the one in a file."""
    return play if isinstance(play, Certificate) else Certificate.read(os.fspath(play))
