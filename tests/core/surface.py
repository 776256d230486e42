"""Describe everything that a user's program can rely on: names, flags, JSON keys and routes.

A description maps each thing to what it `offers` and what it `demands`. A later release may offer
more and demand less. `python -m tests.core.surface` prints the description, to record a release.
"""

import contextlib
import hashlib
import inspect
import json
import re
import shlex
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

import click
from click.testing import CliRunner

from playproof.cli.main import playproof
from playproof.cli.reference import ceptre

ROOT = Path(__file__).parents[2]
MODULES = [
    f"playproof{name}"
    for name in ["", ".ceptre", ".catabot", ".sweeper", ".bridges", ".verify", ".envs"]
]
JSON_COMMANDS = """
check skirmish
moves skirmish
run dinner --auto --seed 1 --proof play.json
verify play.json
why play.json
same play.json play.json
simulate skirmish --runs 3 --seed 1 --jobs 1 --count 'winner blue'
fuzz skirmish --never 'dead P' --seed 1
led-to insult 'dead _' tragedy --runs 2 --seed 1
explore dinner --goal 'ending loan' --odds 'ending loan'
prove skirmish --never 'health _ 4'
celf skirmish --partly
examples
catabot levels
catabot solve problem.cnf --shortest --lrat problem.lrat
catabot solve problem.txt
catabot replay problem.lrat --problem problem.cnf
catabot split problem.cnf --out levels
catabot generate --count 1 --steps 3-4 --seed 1 --jobs 1
catabot from-rules skirmish --never 'dead P' --depth 1 --out calm.cnf
sweeper solve board.txt --probabilities
sweeper why board.txt 0,1
sweeper generate --size 6x6 --mines 4 --tier basic --seed 1 --jobs 1 --out made.txt
sweeper grade made.txt
sweeper circuit circuit.bench
"""


def entry(offers=(), demands=()):
    return {"offers": sorted(offers), "demands": sorted(demands)}


def signature(function):
    """Each parameter by its name and by its place, as a caller may use either."""
    offers, demands = [], []
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters):
        offers.append(parameter.name)
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            offers.append(f"{parameter.name}@{place}")
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if parameter.default is parameter.empty and not variadic:
            demands.append(parameter.name)
    return entry(offers, demands)


def members(kind):
    """A class's own public members, with those that its methods set."""
    names = set(getattr(kind, "_fields", ()))
    for base in kind.__mro__:
        if base.__module__.startswith("playproof"):
            names |= {*vars(base), *vars(base).get("__annotations__", ())}
            names |= set(re.findall(r"self\.(\w+)(?=[^\n(]* = )", inspect.getsource(base)))
    return sorted(name for name in names if not name.startswith("_"))


def python_names():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                yield f"members of {path}", entry(members(value))
                if not issubclass(value, Exception):
                    yield path, signature(value)
                for member in members(value):
                    if callable(method := getattr(value, member, None)):
                        yield f"{path}.{member}", signature(method)
            else:
                yield path, signature(value) if inspect.isfunction(value) else entry()


def commands(command=playproof, words=("playproof",)):
    yield words, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


def flags():
    for words, command in [*commands(), (("ceptre",), ceptre)]:
        offers, demands = [], []
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        for parameter in command.params:
            names = [*parameter.opts, *parameter.secondary_opts]
            if parameter in arguments:
                names = [f"argument {arguments.index(parameter) + 1}"]
            choices = getattr(parameter.type, "choices", ())
            offers += [*names, *(f"{names[0]}={choice}" for choice in choices)]
            if parameter.required:
                demands.append(names[0])
        yield "$ " + " ".join(words), entry(offers, demands)


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "tests/samples/formats", folder, dirs_exist_ok=True)
        for line in JSON_COMMANDS.strip().splitlines():
            done = CliRunner().invoke(playproof, [*shlex.split(line), "--json"])
            assert done.stdout, f"{line}: {done.exception!r} {done.stderr}"
            yield f"JSON of {line}", entry([*json.loads(done.stdout), f"status {done.exit_code}"])


def routes(schema):
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            query = [p for p in route.get("parameters", ()) if p["in"] == "query"]
            offers = ["?" + p["name"] for p in query]
            demands = ["?" + p["name"] for p in query if p.get("required")]
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
            model = body.get("schema", {})
            if "$ref" in model:
                model = schema["components"]["schemas"][model["$ref"].rpartition("/")[2]]
            offers += model.get("properties", ())
            demands += model.get("required", ())
            yield f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}", entry(offers, demands)


def frozen_files():
    """Samples of stored formats and migrations, which are never edited once released."""
    files = [*ROOT.glob("tests/samples/**/*.*"), *ROOT.glob("src/**/migrations/versions/*.py")]
    for file in sorted(files):
        digest = hashlib.sha256(file.read_bytes()).hexdigest()[:16]
        yield file.relative_to(ROOT).as_posix(), entry([digest])


def describe(schema):
    return dict([*python_names(), *flags(), *json_keys(), *routes(schema), *frozen_files()])


def losses(released, now):
    """What a program written against `released` would miss."""
    for name, was in released.items():
        if name not in now:
            yield f"{name} is gone"
            continue
        yield from (f"{name} lost {x}" for x in was["offers"] if x not in now[name]["offers"])
        yield from (f"{name} demands {x}" for x in now[name]["demands"] if x not in was["demands"])


def dumps(description):
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in description.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    from tests.server.fixtures import serving

    with tempfile.TemporaryDirectory() as home, serving(f"sqlite:///{home}/db") as api:
        print(dumps(describe(api.caller(None).get("/openapi.json"))))
