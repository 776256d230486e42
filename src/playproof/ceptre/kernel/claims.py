"""A user's text inside a claim. It is quoted, so that it cannot pass for the claim's own words."""

import json
import re

from playproof.ceptre.kernel.problem import Problem


def program_name(problem: Problem) -> str:
    """The program's name: as it is if it is one plain word, and otherwise as a JSON string."""
    name = problem.program.source.name
    return name if re.fullmatch(r"[\w.<>-]+", name) else f"the program named {json.dumps(name)}"


def quoted(text: str) -> str:
    """A pattern or a name in backticks, or as a JSON string if backticks could not hold it."""
    return f"`{text}`" if text.isprintable() and "`" not in text else json.dumps(text)
