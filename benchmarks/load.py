"""The server as a class of 200 arrives, as it plays, and at its peak beside a bare FastAPI route.

    python benchmarks/load.py [--only arrivals|moves] [--seconds 60] [--stored 10000] [--db URL]

Arrivals: within five seconds, 200 new players come to a server that has just started. Each opens a
new sweeper board and a campaign level, and asks for a hint; their wait is for all of that. Four
others keep asking for boards that cannot be made: first for one that the server knows to be
impossible, and in a second run for one that it searches for until its time is up.

Moves: each player plays campaign levels, 20 moves to a win, on a connection of their own. In the
steady run a move is due each second, and its delay counts from then, so a stall cannot hide itself.
The server is then killed with SIGKILL and started again, and every acknowledged move must be there.
All is done twice, the second time with ten times the stored plays. `--db` must be empty.
"""

import argparse
import asyncio
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import uvloop
from sqlalchemy import func, insert, select

from playproof import catabot
from playproof.store.database import Database
from playproof.store.schema.players import players
from playproof.store.schema.plays import actions, levels, plays

PLAYERS = 200
MOVES_TO_A_WIN = 20
P99_TARGET = 0.1
RATIO_TARGET = 1 / 8
ROUNDS = 5
ARRIVAL_SECONDS = 5
P95_TARGET = 3.0
FIRST_BOARD = {"width": 7, "height": 7, "colours": 2, "tier": "basic"}
IMPOSSIBLE = {
    "known to be impossible": {"width": 5, "height": 5, "mines": 5, "tier": "complete"},
    "searched for in vain": {"width": 12, "height": 12, "mines": 120, "tier": "complete"},
}

SERVER = ["-m", "playproof", "serve", "--port", "0", "--db"]
BARE = """
import sys, fastapi
from playproof.server.listening import address_of, listen, run
app = fastapi.FastAPI()
@app.get("/")
async def root():
    return {"ok": True}
listener = listen("127.0.0.1", 0)
print(address_of(listener) + "/owner", file=sys.stderr, flush=True)
run(app, listener)
"""


def scripts():
    """For each level past the tutorials: its solution, with a detour before the last move."""
    chance, found = random.Random(1), {}
    for number, level in list(enumerate(catabot.campaign("propositional"), 1))[6:]:
        game, moves = catabot.build_game(level.game, level.setup), list(level.solution[:-1])
        state = catabot.replay(game, moves)
        while len(moves) < MOVES_TO_A_WIN - 1:
            move = chance.choice(game.moves(state))
            if not game.outcome(after := game.apply(state, move)):
                state, moves = after, [*moves, move]
        found[number] = [*moves, level.solution[-1]]
    return found


class Refused(Exception):
    pass


class Link:
    """The least of HTTP, so that the generator leaves the processor to the server."""

    async def open(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self.headers = "Host: localhost\r\n"
        return self

    async def send(self, method, path, body=""):
        described = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        head = f"{method} {path} HTTP/1.1\r\n{self.headers}{described if body else ''}\r\n"
        self.writer.write((head + body).encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        size = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
        return int(head[9:12]), await self.reader.readexactly(size)

    async def ask(self, method, path, body=""):
        status, reply = await self.send(method, path, body)
        if status != 200:
            raise Refused(f"{method} {path}: {status} {reply.decode()}")
        return reply

    async def sign_up(self, port):
        await self.open(port)
        token = json.loads(await self.ask("POST", "/api/players", "{}"))["token"]
        self.headers += f"Authorization: Bearer {token}\r\n"
        return self

    async def step(self):
        await self.ask("GET", "/")


class Player(Link):
    async def join(self, port, known, chance):
        await self.sign_up(port)
        self.known, self.chance, self.acknowledged = known, chance, {}
        await self.begin()
        for _ in range(chance.randrange(MOVES_TO_A_WIN)):  # so that wins do not come in waves
            await self.step()
        return self

    async def begin(self):
        level = self.chance.choice(list(self.known))
        body = json.dumps({"game": "catabot", "source": "campaign", "level": level})
        self.play = json.loads(await self.ask("POST", "/api/plays", body))["id"]
        self.moves, self.acknowledged[self.play] = self.known[level], 0

    async def step(self):
        if self.acknowledged[self.play] == len(self.moves):
            await self.begin()
        version = self.acknowledged[self.play]
        body = f'{{"move":"{self.moves[version]}","version":{version}}}'
        await self.ask("POST", f"/api/plays/{self.play}/moves", body)
        self.acknowledged[self.play] += 1

    async def lost(self, port):
        headers = self.headers
        (await self.open(port)).headers = headers
        missing = 0
        for play, count in self.acknowledged.items():
            stored = json.loads(await self.ask("GET", f"/api/plays/{play}"))["view"]["steps"]
            missing += abs(count - stored)
        return missing


async def steady(player, seconds):
    start, delays = time.monotonic() + player.chance.random(), []
    for second in range(seconds):
        await asyncio.sleep(start + second - time.monotonic())
        await player.step()
        delays.append(time.monotonic() - start - second)
    return delays


async def peak(links, seconds):
    """Steps a second, when each link sends its next as soon as it can."""
    start = time.monotonic()

    async def hammer(link):
        count = 0
        while time.monotonic() < start + seconds:
            await link.step()
            count += 1
        return count

    return sum(await asyncio.gather(*map(hammer, links))) / (time.monotonic() - start)


async def arrive(port, chance):
    """How long a new player waits for a board, a level and a hint. None if they are refused."""
    kind = chance.choice(["propositional", "first-order", "deduction"])
    level = {"game": "catabot", "source": "campaign", "kind": kind, "level": chance.randint(1, 19)}
    await asyncio.sleep(chance.uniform(0, ARRIVAL_SECONDS))
    start = time.monotonic()
    try:
        link = await Link().sign_up(port)
        await link.ask("POST", "/api/sweeper/boards", json.dumps(FIRST_BOARD))
        play = json.loads(await link.ask("POST", "/api/plays", json.dumps(level)))
        await link.ask("POST", f"/api/plays/{play['id']}/hint", "{}")
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        return None
    return time.monotonic() - start


async def ask_for_the_impossible(port, board):
    link = await Link().sign_up(port)
    while True:
        status, reply = await link.send("POST", "/api/sweeper/boards", json.dumps(board))
        assert status == 422, reply
        await asyncio.sleep(0.5)


async def measure_arrivals(url, name, board):
    """Prints one row, and returns whether it meets the targets."""
    with started(*SERVER, url) as port:
        await (await Link().open(port)).ask("GET", "/healthz")
        others = [asyncio.create_task(ask_for_the_impossible(port, board)) for _ in range(4)]
        found = await asyncio.gather(*(arrive(port, random.Random(n)) for n in range(PLAYERS)))
        for other in others:
            if not other.cancel():
                other.result()  # raises what stopped it
    refused = found.count(None)
    waits = sorted(math.inf if wait is None else wait for wait in found)
    p50, p95 = (waits[int(len(waits) * share)] for share in (0.5, 0.95))
    print(
        f"| {name} | {refused} | {p50:.2f} | {p95:.2f} | {waits[-1]:.2f} "
        f"| {os.getloadavg()[0]:.1f} |",
        flush=True,
    )
    return refused == 0 and p95 <= P95_TARGET


@contextmanager
def started(*arguments):
    """A server's port. The server is killed, never asked to stop."""
    environment = {**os.environ, "PLAYPROOF_ADMIN_TOKEN": os.urandom(16).hex()}
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            said = ""
            while "/owner" not in said:
                said += process.stderr.readline() or sys.exit(said)
            yield int(said.rpartition(":")[2].partition("/")[0])
        finally:
            process.kill()


def store_plays(url, wanted, known):
    """Add plays with all their moves, ten to a player, until there are so many."""
    with Database(url) as database, database.transaction() as connection:
        own = select(levels.c.number, levels.c.id).filter_by(kind="catabot-propositional")
        ids, numbers = dict(connection.execute(own).all()), list(known)
        for first in range(connection.scalar(select(func.count(plays.c.id))), wanted, 10):
            earlier = insert(players).values(name="Earlier", skill=3, created=0)
            player = connection.scalar(earlier.returning(players.c.id))
            common = {"source": "campaign", "board": "campaign:propositional", "started": 0}
            chosen = [numbers[(first + n) % len(numbers)] for n in range(10)]
            rows = [
                {**common, "player_id": player, "level_id": ids[n], "number": n} for n in chosen
            ]
            added = connection.execute(insert(plays).returning(plays.c.id, plays.c.number), rows)
            log = [
                {"play_id": play, "number": count, "verb": "move", "text": move, "time": 0}
                for play, number in added
                for count, move in enumerate(known[number][:-1], 1)
            ]
            connection.execute(insert(actions), log)


async def measure_moves(url, stored, seconds, known):
    """Prints one row, and returns whether it meets the targets."""
    with started(*SERVER, url) as port, started("-c", BARE) as bare_port:
        store_plays(url, stored, known)
        joining = (Player().join(port, known, random.Random(n)) for n in range(PLAYERS))
        crowd = await asyncio.gather(*joining)
        each = await asyncio.gather(*(steady(player, seconds) for player in crowd))
        delays = sorted(delay for own in each for delay in own)
        bare = [await Link().open(bare_port) for _ in range(PLAYERS)]
        # In turns, so that other work on the machine weighs on both alike.
        rounds = [(await peak(crowd, 2), await peak(bare, 2)) for _ in range(ROUNDS)]
    with started(*SERVER, url) as port:
        lost = sum(await asyncio.gather(*(player.lost(port) for player in crowd)))
    ours, theirs = (sum(rates) / ROUNDS for rates in zip(*rounds, strict=True))
    p50, p99 = (delays[int(len(delays) * share)] for share in (0.5, 0.99))
    print(
        f"| {stored:,} | {len(delays):,} | {1000 * p50:.1f} | {1000 * p99:.1f} | {lost} "
        f"| {ours:,.0f} | {theirs:,.0f} | 1/{theirs / ours:.1f} | {os.getloadavg()[0]:.1f} |",
        flush=True,
    )
    return p99 < P99_TARGET and lost == 0 and ours / theirs >= RATIO_TARGET


def arrivals(folder):
    print("| Beside four boards | Refused | p50 s | p95 s | Longest s | Load |")
    print("|---|---|---|---|---|---|")
    url = os.path.join(folder, "arrivals.db")
    met = [uvloop.run(measure_arrivals(url, *case)) for case in IMPOSSIBLE.items()]
    print("Targets: none refused, p95 within 3 s:", "met" if all(met) else "MISSED")
    return all(met)


def moves(folder, options):
    print(
        "| Stored plays | Moves | p50 ms | p99 ms | Lost | Peak moves/s | Bare/s | Ratio | Load |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    url, known = options.db or os.path.join(folder, "moves.db"), scripts()
    sizes = (options.stored, 10 * options.stored)
    met = [uvloop.run(measure_moves(url, size, options.seconds, known)) for size in sizes]
    print("Targets: p99 under 100 ms, none lost, ratio 1/8:", "met" if all(met) else "MISSED")
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=["arrivals", "moves"])
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--stored", type=int, default=10_000)
    parser.add_argument("--db", metavar="URL", help="for the moves")
    options, met = parser.parse_args(), True
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "moves":
            met &= arrivals(folder)
        if options.only != "arrivals":
            met &= moves(folder, options)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
