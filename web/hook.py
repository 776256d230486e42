"""The hatch build hook that puts the built pages into wheels and editable installs."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TASKS = runpy.run_path(str(Path(__file__).with_name("tasks.py")))


class PagesHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if TASKS["system_has_node"]() else [TASKS["NODE_WHEEL"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        TASKS["build"]()
        # Git ignores the bundle, so hatch would leave it out.
        build_data["artifacts"].append("/src/playproof/server/static")
