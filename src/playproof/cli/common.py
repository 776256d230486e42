"""What all commands share: options, output, progress and exit statuses."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import click

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.excerpts import printable
from playproof.base.garbage import collect_seldom
from playproof.base.stored import Json

T = TypeVar("T")

DONE, REFUTED, BAD_INPUT, UNKNOWN = range(4)
_INTERRUPTED = 130  # what shells report for Ctrl-C
_BROKEN_PIPE = 141

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option("--seed", type=int, help="Fix every random choice.")
proof_option = click.option("--proof", metavar="OUT", help="Write a certificate for `verify`.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Processes to use. [default: all cores]"
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Use the workers of this Dask scheduler instead."
)
save_option = click.option("--save", metavar="OUT", help="Save the play after every move.")


def finish(as_json: bool, result: Mapping[str, Json], text: str, status: int = DONE) -> NoReturn:
    """End a command with its answer: `result` for scripts, or `text` for people."""
    if as_json:
        print(json.dumps(result))
    elif text:
        print(printable(text))
    sys.stdout.flush()
    sys.exit(status)


def note(text: str) -> None:
    """Tell the user something that is not the answer."""
    print(printable(text), file=sys.stderr)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A progress bar on a terminal's standard error. Yields a function to add work done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda done: bar.advance(task, done)


def gathered(description: str, total: int, items: Iterable[T]) -> tuple[list[T], dict[str, str]]:
    """The items, made under a progress bar. If a limit cuts them short, also its JSON `error`."""
    made: list[T] = []
    try:
        with progress(description, total) as advance:
            for item in items:
                made.append(item)
                advance(1)
    except LimitReached as error:
        note(f"error: {error}")
        return made, {"error": str(error)}
    return made, {}


def run_guarded(command: click.Command, name: str) -> NoReturn:
    """Run a command so that every failure ends in a message and a status, not a traceback."""
    collect_seldom()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if f"_{name.upper()}_COMPLETE" in os.environ:
        command.main(prog_name=name)  # a shell asks for completions
    try:
        # Click's own `main` gives a closed pipe status 1, which here means "refuted".
        with command.make_context(name, sys.argv[1:]) as context:
            status = command.invoke(context) or DONE
        sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        status = _report(error)
    sys.exit(status)


def _report(error: BaseException) -> int:
    """Say what ended a command, and give its exit status."""
    if isinstance(error, click.exceptions.Exit):
        return error.exit_code
    if isinstance(error, click.Abort) or _interrupted(error):
        note("interrupted")
        return _INTERRUPTED
    if isinstance(error, BrokenPipeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for what is buffered
        return _BROKEN_PIPE
    if isinstance(error, click.ClickException):
        error.show()
    elif isinstance(error, PlayproofError):
        note(error.render())
        if error.status != BAD_INPUT and "--json" in sys.argv:
            print(json.dumps({"error": str(error)}))
        return error.status
    elif os.environ.get("PLAYPROOF_DEBUG"):
        raise error
    elif isinstance(error, MemoryError):
        note("error: out of memory")
    elif isinstance(error, OSError):
        note(f"error: {error}")
    else:
        note(f"internal error: {error!r}; PLAYPROOF_DEBUG=1 shows where")
    return BAD_INPUT


def _interrupted(error: BaseException | None) -> bool:
    """Whether Ctrl-C lies behind an error, as libraries wrap it in errors of their own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
