"""FORWARD: these names have moved."""

from playproof.catabot.kernel.deduction.sequents import Sequent as Sequent
