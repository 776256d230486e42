"""FORWARD: moved to logic.inputs."""

from playproof.catabot.protocols import AnyProblem as AnyProblem
