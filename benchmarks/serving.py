"""200 tables of four people on loopback, each moving once a second, beside a bare relay."""

import asyncio
import gc
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from measure import PEERS, Measured

TABLES, SEATS, SECONDS, RUNS = 200, 4, 20, 3
GAMES = {  # none of which ends within a run
    "liars-dice:house": ("liars-dice", {"dice": 7, "house_dice": 7, "comeback": 2}),
    "lcr:wild": ("lcr", {"wild": True, "chips": 12, "three_wilds": "pot"}),
}
SERVE = ["-m", "dicewright", "serve", "--port", "0", "--data"]


class Seat:
    """One browser, which reads all that it is sent."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.replies = socket, asyncio.Queue[dict[str, Any]]()
        self.state: dict[str, Any] = {}
        self.has_news = asyncio.Event()
        self.reader = asyncio.create_task(self._read())

    async def _read(self) -> None:
        async for text in self.socket:
            if (message := json.loads(text))["type"] == "state":
                self.state = message
                self.has_news.set()
            elif message["type"] != "welcome":
                self.replies.put_nowait(message)

    async def ask(self, **message: object) -> None:
        """Any refusal ends the benchmark."""
        await self.socket.send(json.dumps(message))
        reply = await asyncio.wait_for(self.replies.get(), 30)
        assert reply["type"] == "ack", reply


@contextmanager
def serving(arguments: list[str]) -> Iterator[str]:
    """A server in a process of its own, and its address."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, *arguments, folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http\S+", server.stdout.readline())[0]
            finally:
                server.kill()


async def sit_down(url: str, number: int, game: tuple[str, dict[str, Any]] | None) -> list[Seat]:
    """With no game, at the relay."""
    opened = {"room": number}
    if game:
        wanted = json.dumps({"game": game[0], "options": game[1], "seats": [None] * SEATS})
        with urllib.request.urlopen(f"{url}/api/tables", wanted.encode()) as answer:
            opened = json.load(answer)
    address = f"ws{url[4:]}/api/rooms/{opened['room']}/socket"
    seats = [Seat(await connect(address, proxy=None, compression=None)) for _ in range(SEATS)]
    for place, seat in enumerate(seats if game else ()):
        token = None if place else opened["token"]
        await seat.socket.send(json.dumps({"type": "hello", "token": token}))
        await seat.ask(type="join", name=f"Seat {place + 1}")
    if game:
        await seats[0].ask(type="start")
    return seats


async def play(seats: list[Seat], start: float, choice: random.Random) -> list[float]:
    """The time from when each move was due until it was acknowledged and all four had seen it."""
    delays = []
    for second in range(SECONDS):
        await asyncio.sleep(start + second - time.perf_counter())
        mover = seats[seats[0].state.get("game", {}).get("to_play", 0)]
        game = mover.state.get("game", {})
        offers = game.get("offers", [])[:6]  # a challenge, or one of the least raises
        for seat in seats:
            seat.has_news.clear()
        key = choice.choice(offers)[0] if offers else None
        await mover.ask(type="move", moment=game.get("moment", 0), key=key)
        for seat in seats:
            await seat.has_news.wait()
        delays.append(time.perf_counter() - start - second)
    return delays


async def load(url: str, game: tuple[str, dict[str, Any]] | None) -> list[float]:
    """Tables move at random moments of the second, so some moves do come together."""
    tables = [await sit_down(url, number, game) for number in range(TABLES)]
    choice, start = random.Random(1), time.perf_counter() + 1
    delays = await asyncio.gather(*(play(each, start + choice.random(), choice) for each in tables))
    await asyncio.gather(*(seat.socket.close() for seats in tables for seat in seats))
    return [1000 * delay for each in delays for delay in each]


def percentiles(arguments: list[str], game: tuple[str, dict[str, Any]] | None) -> list[float]:
    """Of one run's delays, in milliseconds."""
    gc.disable()  # or a pause in this process, which is 800 browsers, would count as the server's
    try:
        with serving(arguments) as url:
            return statistics.quantiles(asyncio.run(load(url, game)), n=100)
    finally:
        gc.enable()


def measure() -> Iterator[Measured]:
    """The 99th percentile of each game, and its ratio to the relay's in the same round."""
    rounds = [
        {name: percentiles(SERVE, game) for name, game in GAMES.items()}
        | {"relay": percentiles([str(PEERS / "relay.py")], None)}
        for _ in range(RUNS)
    ]
    for name in GAMES:
        median = statistics.median(each[name][49] for each in rounds)
        worst = [each[name][98] for each in rounds]
        yield Measured(
            f"{name}, p99 of a move", worst, " ms", at_most=100, note=f"p50 {median:.1f} ms"
        )
        ratios = [each[name][98] / each["relay"][98] for each in rounds]
        yield Measured(f"{name}, p99 against a bare relay", ratios, "x")
