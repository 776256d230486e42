"""A setting as JSON: the problem of a certificate, and the setup of a saved play."""

import os

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import Field, Json
from playproof.ceptre.kernel.check import check_program
from playproof.ceptre.kernel.position import Setting

_EXAMPLES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "examples")  # FORWARD


def example_names() -> list[str]:  # FORWARD
    return sorted(name[:-4] for name in os.listdir(_EXAMPLES) if name.endswith(".cep"))


def example_source(name: str) -> Source:  # FORWARD
    if name not in example_names():
        raise PlayproofError(f"there is no file or example named `{name}`")
    return Source(Source.read(os.path.join(_EXAMPLES, f"{name}.cep")).text, f"{name}.cep")


def read_source(path: StrPath) -> Source:  # FORWARD
    name = os.fspath(path)
    return example_source(name) if name in example_names() else Source.read(name)


def store_setting(setting: Setting) -> dict[str, Json]:
    source = setting.program.source
    return {
        "name": os.path.basename(source.name),
        "source": source.text,
        "trace": setting.trace_number,
        "interactive": sorted(setting.interactive),
        "never": list(setting.never),
    }


def restore_setting(stored: Field) -> Setting:
    program = check_program(Source(stored["source"].text(), stored["name"].text()))
    interactive = frozenset(stored["interactive"].texts())
    if not interactive.issubset(program.stages):
        raise stored["interactive"].error("names a stage that the program does not have")
    return Setting(program, stored["trace"].integer(), interactive, stored["never"].texts())
