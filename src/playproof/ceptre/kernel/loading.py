"""Finding a program: a file, or one of the examples that come with Playproof."""

import os

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source, did_you_mean
from playproof.base.stored import Field, Json
from playproof.ceptre.kernel.check import check_program
from playproof.ceptre.kernel.position import Setting

_EXAMPLES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "examples")


def example_names() -> list[str]:
    return sorted(name[:-4] for name in os.listdir(_EXAMPLES) if name.endswith(".cep"))


def example_source(name: str) -> Source:
    if name not in example_names():
        hint = did_you_mean(name, example_names()) or "`playproof examples` lists them"
        raise PlayproofError(f"there is no file or example named `{name}`; {hint}")
    return Source(Source.read(os.path.join(_EXAMPLES, f"{name}.cep")).text, f"{name}.cep")


def read_source(path: StrPath) -> Source:
    """A file, or if a bare word names none, the example of that name."""
    name = os.fspath(path)
    bare = name.replace("-", "_").isidentifier() and not os.path.isfile(name)
    return example_source(name) if bare else Source.read(name)


def store_setting(setting: Setting) -> dict[str, Json]:
    """The problem of a certificate, and the setup of a saved play."""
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
    return Setting(program, stored["trace"].integer(), interactive, stored["never"].texts())
