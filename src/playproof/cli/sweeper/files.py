"""`playproof sweeper draw`, `sheet`, `book`, `convert` and `circuit`."""

import sys

import click

from playproof import sweeper
from playproof.base.source import Source
from playproof.base.words import counted
from playproof.base.writing import check_writable, write_file
from playproof.cli.common import finish, json_option
from playproof.cli.sweeper import options
from playproof.sweeper.grid import Cell

_FORMATS = ("text", "plain", "tatham", "mine", "mbf", "code")


@click.command()
@options.board_argument
@options.load_option
@options.mines_option
@options.start_option
@click.option("--step", type=click.IntRange(min=1), help="Pick out this step of `solve`.")
@options.tier_option("complete", "The tier whose steps are counted.")
@click.option("--solution", is_flag=True, help="Draw a whole board with every tile painted.")
@click.option("--svg", metavar="OUT", help="Write SVG instead of printing.")
@options.timed(60)
def draw(
    file: str,
    mines: int | None,
    start: Cell | None,
    step: int | None,
    tier: str,
    solution: bool,
    svg: str | None,
) -> None:
    """Draw a board, with a step of reasoning if you wish.

    \b
    Example:
      echo "2 A C / x B 2" | playproof sweeper draw - --step 1 --svg step.svg
    """
    check_writable(svg, inputs=[file])
    if solution:
        board = options.as_board(options.load(file), start)
        position = board.position(candidates=board.painted)
    else:
        position = options.load_position(file, mines, start)
    chosen = None
    if step:
        steps = sweeper.solve(position, tier=tier).explanations
        if step > len(steps):
            raise click.UsageError(f"the {tier} tier takes {counted(len(steps), 'step')} here")
        chosen = steps[step - 1]
    if svg:
        write_file(svg, sweeper.to_svg(position, step=chosen))
        return
    options.show(position, chosen)
    if chosen:
        print("\n".join([chosen.sentence(legend=False), *chosen.readings()]))


@click.command()
@click.argument("files", metavar="BOARD...", nargs=-1, required=True)
@click.option("--out", metavar="OUT", required=True, help="The HTML file to write.")
@click.option("--title", default="Sweeper", show_default=True, help="The heading.")
@options.load_option
def sheet(files: tuple[str, ...], out: str, title: str) -> None:
    """Write a page to print: whole boards, and then their solutions.

    \b
    Example:
      playproof sweeper generate --colours 3 --out board.txt
      playproof sweeper sheet board.txt --out sheet.html
    """
    check_writable(out, inputs=files)
    write_file(out, sweeper.to_sheet(options.load_boards(files), title=title))


@click.command()
@click.argument("files", metavar="BOARD...", nargs=-1, required=True)
@click.option("--out", metavar="OUT", required=True, help="The HTML file to write.")
@click.option("--title", default="Sweeper", show_default=True, help="The title.")
@options.load_option
@options.timed(600)
def book(files: tuple[str, ...], out: str, title: str) -> None:
    """Write a book to print: rules, boards from easy to hard, and worked solutions.

    \b
    Example:
      playproof sweeper generate --size 6x6 --colours 2 --paper --count 2 --out boards.txt
      playproof sweeper book boards.txt --out book.html
    """
    check_writable(out, inputs=files)
    write_file(out, sweeper.to_book(options.load_boards(files), title=title))


@click.command()
@options.board_argument
@options.load_option
@click.option(
    "--to",
    type=click.Choice(_FORMATS),
    default="text",
    show_default=True,
    help="The format to write.",
)
@options.mines_option
@options.start_option
@click.option("--out", metavar="OUT", help="Write a file instead of printing.")
def convert(file: str, to: str, mines: int | None, start: Cell | None, out: str | None) -> None:
    """Write a board in another format. RAWVF replays can be read, but not written.

    \b
    Example:
      echo "2 ? ? / x ? 2" | playproof sweeper convert - --mines 3 --to mine
    """
    check_writable(out)
    puzzle = options.load(file)
    if isinstance(puzzle, sweeper.Position):
        puzzle = options.with_total(puzzle, mines)
    if start is not None:
        puzzle = options.as_board(puzzle, start)
    data = sweeper.dumps(puzzle, to=to)
    if out:
        write_file(out, data)
    elif to == "mbf" and sys.stdout.isatty():
        raise click.UsageError("MBF is binary; name a file with --out")
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()


@click.command()
@click.argument("file", metavar="CIRCUIT")
@click.option("--out", metavar="OUT", help="Write the position in the plain format.")
@options.timed(60)
@json_option
def circuit(file: str, out: str | None, as_json: bool) -> None:
    """Turn a Boolean circuit into a position, and satisfy the circuit by solving that.

    The circuit is in the ISCAS .bench format. The position has a solution exactly if some inputs
    make every output true.

    \b
    Example:
      printf 'INPUT(a)\\nINPUT(b)\\nOUTPUT(y)\\ny = XOR(a, b)\\n' > xor.bench
      playproof sweeper circuit xor.bench --out xor.txt
    """
    check_writable(out, inputs=[file])
    reduction = sweeper.compile_circuit(Source.read(file))
    grid = reduction.position.grid
    if out:
        write_file(out, sweeper.dumps(reduction.position, to="plain"))
    values = reduction.satisfy()
    result = {
        "size": str(grid),
        "inputs": reduction.inputs,
        "satisfiable": values is not None,
        "model": values,
    }
    if values is None:
        finish(
            as_json, result, f"The {grid} position has no solution: the circuit is unsatisfiable."
        )
    lines = [f"The {grid} position has a solution, in which a mine means true:"]
    for name, (row, column) in reduction.inputs.items():
        lines.append(f"  {name} at ({row},{column}) is {str(values[name]).lower()}")
    finish(as_json, result, "\n".join(lines))
