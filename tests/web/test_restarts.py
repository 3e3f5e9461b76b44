"""What a server has acknowledged, it keeps."""

import random
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from websockets import ConnectionClosed

from dicewright import verify
from tabletop import run, said
from visitors import Server, Visitor, to_play

SAMPLE = Path(__file__).parent / "samples" / "tables-v1.sqlite"
LONG = {"dice": 20, "house_dice": 10}


@pytest.mark.parametrize("kills", [5, pytest.param(20, marks=pytest.mark.full)])
def test_kills_in_mid_play_lose_no_acknowledged_move(tmp_path, kills):
    chance = random.Random(1)

    def play(people, acknowledged, has_moved):
        with suppress(ConnectionClosed):
            for turn in range(60):
                acknowledged.append(to_play(people).move(place=(turn + 1) % 12))
                has_moved.set()

    with Server(tmp_path) as server:
        tables = [server.table("liars-dice", [None] * 4, options=LONG) for _ in range(3)]
        for _ in range(kills):
            moves, has_moved = [list(people[0].moves) for people in tables], threading.Event()
            threads = [
                threading.Thread(target=play, args=(people, made, has_moved))
                for people, made in zip(tables, moves, strict=True)
            ]
            for each in threads:
                each.start()
            assert has_moved.wait(60)
            time.sleep(chance.uniform(0, 0.08))
            server.kill()
            for each in threads:
                each.join()
            server.start()
            for people, acknowledged in zip(tables, moves, strict=True):
                assert [each.connect().state["you"] for each in people] == [0, 1, 2, 3]
                # The move that was in flight may have been stored too.
                assert people[0].moves[: len(acknowledged)] == acknowledged
                assert len(people[0].moves) - len(acknowledged) <= 1
        for people in tables:
            people[0].do("abandon")
            log = server.request(f"/api/rooms/{people[0].room}/log")[1]
            (tmp_path / "log").write_text(log)
            assert verify(tmp_path / "log").complete


@pytest.mark.full
def test_a_restart_while_entropy_is_awaited_keeps_the_pledges(tmp_path):
    with Server(tmp_path) as server:
        red, blue = server.lobby("pig", [None, None])
        blue.do("pledge", hash="0" * 64)
        red.do("start")
        server.kill()
        server.start()
        assert red.connect().state["pledges"] == [None, "0" * 64]
        assert "cannot be done" in red.ask("pledge", hash="1" * 64)
        red.until(lambda state: state["phase"] == "playing")


def test_the_frozen_database_opens(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "tables.sqlite")
    with Server(tmp_path) as server:
        red = Visitor(server, "playing", "red")
        assert (red.state["you"], red.state["is_opener"], len(red.moves)) == (0, True, 2)
        red.move()
        red.do("abandon")
        (tmp_path / "log").write_text(server.request("/api/rooms/playing/log")[1])
        assert verify(tmp_path / "log").complete
        lobby = Visitor(server, "lobby", "red").state
        assert [each["name"] for each in lobby["seats"]] == ["Red", None, "Bot 3"]
        bag = Visitor(server, "bag", "red").state
        assert (bag["you"], [each["kind"] for each in bag["rolls"]]) == ("Red", ["d20", "2d6"])


def test_a_server_that_cannot_start_says_why(tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "tables.sqlite").write_text("my notes, which are no database")
    with Server(tmp_path) as server:
        for words, reason in {
            ("--port", server.port): "Try another --port",
            ("--port", 0, "--data", tmp_path): "another server is using it",
            ("--port", 0, "--data", other): "not a database",
            ("nothing.py",): "no file nothing.py",
            ("pig",): "served anyway",
            ("--public-url", "dice"): "such as https://",
        }.items():
            result = run("serve", *words)
            assert (result.exit_code, reason in said(result)) == (2, True), result.output
    assert (other / "tables.sqlite").read_text().startswith("my notes")
