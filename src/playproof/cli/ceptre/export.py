"""`playproof export`."""

import os

import click

from playproof.base.errors import PlayproofError
from playproof.base.writing import check_writable, write_file
from playproof.cli.ceptre.options import open_world, trace_option
from playproof.cli.common import finish, json_option


@click.command()
@click.argument("file")
@click.option("--html", metavar="OUT", help="Write a page that plays with no server.")
@click.option("--wasm", metavar="OUT", help="Write the bare rules, for a game engine.")
@click.option("--title", help="The page's title. [default: the file's name]")
@click.option("--about", help="The text below the title. [default: the file's first comment]")
@trace_option
@json_option
def export(
    file: str,
    html: str | None,
    wasm: str | None,
    title: str | None,
    about: str | None,
    trace: int,
    as_json: bool,
) -> None:
    """Make one file of a game, which others can play without Playproof.

    \b
    Example:
      playproof export heist --html heist.html
    """
    from playproof.ceptre.export import export_html, export_wasm

    outputs = [path for path in (html, wasm) if path is not None]
    if not outputs:
        raise click.UsageError("Say what to write: --html OUT, --wasm OUT, or both.")
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise PlayproofError("the page and the module must be different files")
    check_writable(*outputs, inputs=[file])
    world, contents = open_world(file, trace), {}
    if html is not None:
        contents[html] = export_html(world, title=title, about=about).encode(errors="replace")
    if wasm is not None:
        contents[wasm] = export_wasm(world)
    for path, content in contents.items():
        write_file(path, content)
    sizes = {path: len(content) for path, content in contents.items()}
    lines = (f"Wrote {path} ({size / 1000:,.0f} KB)." for path, size in sizes.items())
    finish(as_json, {"html": html, "wasm": wasm, "bytes": sizes}, "\n".join(lines))
