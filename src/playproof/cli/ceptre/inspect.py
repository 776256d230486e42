"""`playproof check`, `moves`, `celf` and `examples`."""

import click

from playproof.base.words import counted
from playproof.base.writing import check_writable, write_file
from playproof.ceptre.boards import present
from playproof.ceptre.frontend.checking import check_program
from playproof.ceptre.frontend.files import example_names, example_source, read_source
from playproof.ceptre.kernel.players import owner, player_names
from playproof.cli.ceptre.options import open_world, trace_option
from playproof.cli.common import finish, json_option, note


@click.command()
@click.argument("file")
@click.option("--plan", is_flag=True, help="Also print which engine would run it, and how.")
@click.option("--text", "whole", is_flag=True, help="Print the program, with all that it includes.")
@json_option
def check(file: str, plan: bool, whole: bool, as_json: bool) -> None:
    """Report every error and warning in a program.

    \b
    Example:
      playproof check skirmish
    """
    program = check_program(read_source(file))
    for warning in program.warnings:
        note(warning.render())
    counts = {
        "stage": len(program.stages),
        "rule": len(program.rules),
        "clause": sum(map(len, program.clauses.values())),
        "warning": len(program.warnings),
    }
    text = f"{program.source.name} is well formed: "
    text += ", ".join(counted(count, noun) for noun, count in counts.items())
    keys = ("line", "column", "message", "hint", "file")
    result: dict[str, object] = {
        "stages": list(program.stages),
        "rules": counts["rule"],
        "players": player_names(program),
        "warnings": [{key: getattr(w, key) for key in keys} for w in program.warnings],
    }
    if plan:
        from playproof.ceptre.engine.choosing import describe_plan
        from playproof.ceptre.kernel.position import Setting

        result["plan"] = shown = describe_plan(Setting(program))
        text += "\n" + shown
    if whole:
        text = result["source"] = program.source.text.rstrip("\n")
    finish(as_json, result, text)


@click.command()
@click.argument("file")
@click.option("--why-not", "rule", metavar="RULE", help="Say why this rule cannot fire.")
@trace_option
@json_option
def moves(file: str, rule: str | None, trace: int, as_json: bool) -> None:
    """List the moves of the first stage in the initial state, with their odds.

    \b
    Example:
      playproof moves skirmish
    """
    from playproof.ceptre.engine.choosing import python_engine
    from playproof.ceptre.engine.interface import Task
    from playproof.ceptre.obstacles import why_not
    from playproof.play.chance import Chance

    world = open_world(file, trace)
    setting = world.setting
    machine = python_engine(Task(setting)).machine(Chance(0))
    found = machine.moves() if machine.has_move() else []
    result: dict[str, object] = {"moves": [{"label": m.label, "weight": m.weight} for m in found]}
    remarks = {move.label: "" for move in found}
    if setting.program.has_by:
        owners = {move.label: owner(setting, move) for move in found}
        by = {label: None if n is None else world.players[n] for label, n in owners.items()}
        result["by"] = by
        remarks = {label: f"  by {player or 'chance'}" for label, player in by.items()}
    captions = {move.label: present(world.appearance, move)["caption"] for move in found}
    if captions := {label: text for label, text in captions.items() if text != label}:
        result["captions"] = captions
        remarks.update({label: f'{remarks[label]}  "{text}"' for label, text in captions.items()})
    total = sum(move.weight for move in found)
    lines = [f"{m.weight:>6} {m.weight / total:>7.1%}  {m.label}{remarks[m.label]}" for m in found]
    text = "\n".join(["weight    odds  move", *lines]) if found else "The first stage has no move."
    if rule is not None:
        text = result["why_not"] = why_not(setting.start(), rule)
    finish(as_json, result, text)


@click.command()
@click.argument("file")
@click.option("--out", metavar="OUT", help="Write the translation here, and do not print it.")
@click.option("--partly", is_flag=True, help="Leave out the rules that have no translation.")
@trace_option
@json_option
def celf(file: str, out: str | None, partly: bool, trace: int, as_json: bool) -> None:
    """Translate a program to Celf, or name each construct that has no translation.

    \b
    Example:
      playproof celf skirmish --partly --out skirmish.clf
    """
    from playproof.ceptre.celf.export import to_celf

    check_writable(out, inputs=[file])
    text = to_celf(open_world(file, trace), partly=partly)
    if out is not None:
        write_file(out, text)
        for line in text.splitlines():
            if line.startswith(("% Left out", "% Celf has no")):
                note(f"note: {line[2:]}")
    finish(as_json, {"celf": text}, "" if out else text.rstrip("\n"))


@click.command()
@click.argument("name", required=False)
@json_option
def examples(name: str | None, as_json: bool) -> None:
    """List the example programs, or print one. Any command takes an example's name as its FILE.

    \b
    Example:
      playproof examples garden > my-garden.cep
    """
    if name is not None:
        source = example_source(name).text
        finish(as_json, {"source": source}, source.rstrip("\n"))
    first_lines = (example_source(each).text.partition("\n")[0] for each in example_names())
    titles = dict(zip(example_names(), (line.lstrip("% ") for line in first_lines), strict=True))
    finish(as_json, {"examples": titles}, "\n".join(f"{n:<10} {t}" for n, t in titles.items()))
