"""`playproof verify`."""

import click

from playproof.cli.common import DONE, REFUTED, finish, json_option


@click.command()
@click.argument("certificate")
@click.option("--against", metavar="FILE", help="Require that the claim concerns this file.")
@click.option(
    "--load", metavar="FILE.py", multiple=True, help="Run this file, to define sweeper rules."
)
@json_option
def verify(certificate: str, against: str | None, load: tuple[str, ...], as_json: bool) -> None:
    """Check a certificate of any kind, and print what it shows.

    \b
    Example:
      playproof run tragedy --auto --proof story.json
      playproof verify story.json
    """
    from playproof.verify import verify as check

    for file in load:
        from playproof.sweeper import load_rules

        load_rules(file)
    verdict = check(certificate, against=against)
    text = f"Valid: {verdict.claim}" if verdict.valid else f"Invalid: {verdict.reason}"
    finish(as_json, verdict._asdict(), text, DONE if verdict.valid else REFUTED)
