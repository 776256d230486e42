"""`playproof lsp`."""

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

    server.start_io()
