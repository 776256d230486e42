"""What ten times the input costs each reader and checker: `readers.py [NAME...]`.

Each shape of file is written at two sizes and opened in this process. The figures are the ratios
of CPU time and of peak memory, scaled to exactly ten times the bytes. It fails if one is above 20.
"""

import gc
import json
import sys
import tempfile
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

from playproof import catabot, sweeper
from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.bridges.answers import read_answer
from playproof.catabot.plays import open_play
from playproof.logic.inputs import problems_in
from playproof.play.history import Play, SavedPlay
from playproof.verify import verify

WORST = 20


def lines(template, count, joint="\n"):
    return joint.join(template.format(n, n + 1) for n in range(1, count + 1))


def chain(count):
    """1, 1 -> 2, and so on up to a last atom, which is false."""
    return catabot.Cnf.of([[1], *([-n, n + 1] for n in range(1, count + 1)), [-count - 1]])


def implications(count):
    return catabot.parse_problem(f"p1(a)\n{lines('p{}(a) -> p{}(a)', count)}\n|- p{count + 1}(a)")


def won(problem):
    return catabot.solve(problem).proof


def saved(game, moves):
    head = {"format": "playproof-play", "version": 1, "game": game.kind, "automatic": []}
    return json.dumps({**head, "setup": game.setup(), "moves": moves})


def board(rows):
    """Every third row has mines, and basic deductions clear it from the top."""
    mines = [(row, row * 7 % 30) for row in range(2, rows, 3)]
    return sweeper.Board.classic(30, rows, mines, start=(0, 0))


def position(rows):
    whole = board(rows)
    known = [3 if colour else 1 for colour in whole.solution]
    return whole.position(candidates=bytes(known)).with_mines(None)


def replay_text(rows):
    layout = "".join(".*"[colour] for colour in board(rows).solution).replace(".", "0")
    tiles = "\n".join(layout[start : start + 30] for start in range(0, len(layout), 30))
    return f"Width: 30\nHeight: {rows}\nBoard:\n{tiles}\nEvents:\n"


def sweeper_play(rows):
    game = sweeper.Sweeper(board(rows))
    return saved(game, [f"exclude {row} {column} safe" for row, column in game.board.mines])


def deduction(count):
    steps = [{"rule": "feed", "cites": [n, count + n - 1]} for n in range(1, count + 1)]
    steps[0]["cites"] = [1, 0]
    premises = [["a0", ["atom", ["p1"]]]]
    for n in range(1, count + 1):
        premises.append([f"a{n}", ["implies", ["atom", [f"p{n}"]], ["atom", [f"p{n + 1}"]]]])
    problem = {"premises": premises, "conclusion": ["atom", [f"p{count + 1}"]], "classical": True}
    head = {"format": "playproof-certificate", "version": 1, "kind": "catabot-deduction"}
    return json.dumps({**head, "problem": problem, "evidence": {"steps": steps}})


def problem(path, _):
    (found,) = problems_in(path).values()
    return found


def sheet(path, _):
    return problems_in(path)


def puzzle(path, _):
    return sweeper.read(path)


def play_of(make):
    return lambda path, size: read_answer(make(size), path)


def certificate(path, _):
    assert verify(path).valid


def circuit(path, _):
    return sweeper.compile_circuit(Source.read(path))


def refusing(read):
    def attempt(path, size):
        with suppress(PlayproofError):
            read(path, size)
            raise AssertionError(f"{path} was read")

    return attempt


# A name, the smaller size, the text at a size, and its reader.
SHAPES = [
    ("dimacs", 10_000, lambda n: chain(n).to_dimacs(), problem),
    ("dimacs, one line", 10_000, lambda n: "p cnf 9 9\n" + lines("-{} {} 0", n, " "), problem),
    ("dimacs, one clause", 20_000, lambda n: lines("{}", n, " ") + " 0", problem),
    ("dimacs, blank lines", 5000, lambda n: " \n" * n + "1 0", problem),
    ("dimacs, spaces", 5000, lambda n: "p cnf 1 1" + " " * n + "\n" + " " * n + "1 0", problem),
    ("tptp", 1000, lambda n: lines("fof(a, axiom, ![X]: (p{}(X) => p{}(X))).", n), problem),
    ("tptp, one clause", 2000, lambda n: f"cnf(a, axiom, {lines('p{}', n, ' | ')}).", problem),
    ("tptp, comments", 5000, lambda n: "%\n\n/* */" * n + "cnf(a, axiom, p).", problem),
    ("tptp, open comments", 5000, lambda n: "cnf(a, axiom, p)." + "/* " * n, refusing(problem)),
    ("infix", 1000, lambda n: lines("forall x. P{}(x) -> P{}(x)", n), problem),
    ("infix, warnings", 1000, lambda n: lines("forall x. P(a{})", n, "; "), problem),
    ("infix, labels", 1000, lambda n: lines("gaol{}: p", n), problem),
    ("infix, textbook", 500, lambda n: lines("(x)(F{}x ⊃ F{}x)", n), problem),
    ("infix, sheet", 300, lambda n: lines("{}. ∀xFx ⊢ Fa{}", n), sheet),
    (
        "prover9",
        1000,
        lambda n: f"formulas(sos).{lines('p{}(x) -> p{}(x).', n)}end_of_list.",
        problem,
    ),
    ("infix, blank lines", 5000, lambda n: "p" + "\n" * n + "q" + "\n" * n, problem),
    ("infix, arrows", 5000, lambda n: "p " + "-" * n + " q", refusing(problem)),
    ("infix, long chain", 2000, lambda n: lines("p{}", n, " -> "), refusing(problem)),
    ("json level", 5000, lambda n: json.dumps({"a": lines("-{}|{}", n).split()}), problem),
    ("json, bad level", 5000, lambda n: json.dumps({"a": ["1"] * n + [0]}), refusing(problem)),
    ("lrat", 1000, lambda n: won(chain(n)).export("lrat"), play_of(chain)),
    ("lrat, blank lines", 5000, lambda n: "\n" * n + "0", play_of(lambda _: chain(1))),
    ("drup", 1000, lambda n: lines("{1} 0", n) + "\n0", play_of(chain)),
    ("tstp, propositional", 500, lambda n: won(chain(n)).export("tstp"), play_of(chain)),
    (
        "tstp",
        40,
        lambda n: won(implications(n)).export("tstp"),
        lambda path, n: catabot.read_play(catabot.game_of(implications(n)), path),
    ),
    ("model", 10_000, lambda n: "SAT\n" + lines("v {}", n), play_of(lambda _: chain(1))),
    ("plain board", 100, lambda n: sweeper.dumps(position(n), to="plain"), puzzle),
    ("plain board, blanks", 5000, lambda n: " \n" * n + " " * n + "? 1" + " " * n, puzzle),
    ("text board", 100, lambda n: sweeper.dumps(board(n)), puzzle),
    ("mine", 100, lambda n: sweeper.dumps(position(n).with_mines(9), to="mine"), puzzle),
    ("mbf", 25, lambda n: sweeper.dumps(board(n), to="mbf"), puzzle),
    ("rawvf", 100, replay_text, puzzle),
    ("rawvf, events", 5000, lambda n: replay_text(3) + "0.1 lr 99 99\n" * n, puzzle),
    ("mines id", 100, lambda n: sweeper.dumps(board(n), to="tatham"), puzzle),
    ("share code", 100, lambda n: sweeper.dumps(board(n), to="code"), puzzle),
    (
        "circuit, buffers",
        2000,
        lambda n: "INPUT(a1)\nOUTPUT(a1)\n" + lines("a{1} = BUFF(a{0})", n),
        circuit,
    ),
    ("circuit, ports", 300, lambda n: lines("INPUT(a{0})\nOUTPUT(a{0})", n), refusing(circuit)),
    ("circuit, typo", 2000, lambda n: lines("INPUT(a{})", n) + "\nOUTPUT(b)", refusing(circuit)),
    ("refutation", 2000, lambda n: won(chain(n)).certificate().dumps(), certificate),
    ("first-order proof", 200, lambda n: won(implications(n)).certificate().dumps(), certificate),
    ("natural deduction", 500, deduction, certificate),
    (
        "sweeper deduction",
        60,
        lambda n: sweeper.solve(position(n), tier="basic").certificate().dumps(),
        certificate,
    ),
    (
        "catabot play",
        2000,
        lambda n: saved(catabot.game_of(chain(n)), won(chain(n)).moves()),
        lambda path, _: catabot.replay(*open_play(path)),
    ),
    (
        "sweeper play",
        100,
        sweeper_play,
        lambda path, _: Play.resume(SavedPlay.read(path), "sweeper", sweeper.Sweeper.from_setup),
    ),
]


def cost(path, size, write, read):
    """Bytes, CPU seconds and peak memory."""
    content = write(size)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    times = []
    while len(times) < 3 and sum(times) < 1:
        gc.collect()
        start = time.process_time()
        read(path, size)
        times.append(time.process_time() - start)
    tracemalloc.start()
    read(path, size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return path.stat().st_size, min(times), peak


def main():
    gc.set_threshold(50_000, 20, 20)  # as in the commands
    steep = []
    print("shape                    bytes   CPU s  peak MB   time  memory")
    with tempfile.TemporaryDirectory() as folder:
        for name, size, write, read in SHAPES:
            if sys.argv[1:] and not name.startswith(tuple(sys.argv[1:])):
                continue
            small, large = (cost(Path(folder, "file"), n, write, read) for n in (size, 10 * size))
            growth, slower, fuller = (b / a for a, b in zip(small, large, strict=True))
            slower, fuller = 10 * slower / growth, 10 * fuller / growth
            figures = f"{large[0]:9,} {large[1]:7.2f} {large[2] / 1e6:8.1f}"
            print(f"{name:20} {figures} {slower:5.1f}x {fuller:6.1f}x")
            steep += [name] * (max(slower, fuller) > WORST)
    if steep:
        sys.exit(f"too steep: {'; '.join(steep)}")


if __name__ == "__main__":
    main()
