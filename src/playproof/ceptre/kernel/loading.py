"""A setting as JSON: the problem of a certificate, and the setup of a saved play."""

import os

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import Field, Json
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
    return setting.stored()


def restore_setting(stored: Field) -> Setting:  # FORWARD
    return Setting.restore(stored)
