"""`playproof lsp`."""

import logging
import os
import sys

import click


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def lsp() -> None:
    """Serve Ceptre's errors, completion and renaming to an editor.

    The editor starts this, and speaks the Language Server Protocol on standard input and output.

    \b
    Example:
      playproof lsp
    """
    from playproof.lsp.server import server

    if not os.environ.get("PLAYPROOF_DEBUG"):
        logging.disable()  # pygls logs a traceback for every request that is refused
    server.start_io()
    sys.exit()  # the server has closed standard output
