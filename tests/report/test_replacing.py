"""An output replaces only an earlier output."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dicewright import InputError, Progress, load_bot, odds, simulate, solve, sweep, train, tune
from dicewright.cli.main import app

TESTS = Path(__file__).parent.parent
BOT = TESTS / "learning/samples/pig-v1.bot"
THEIRS = {
    "log": (TESTS / "table/samples/lcr-v1.jsonl").read_bytes(),
    "bot": BOT.read_bytes(),
    "bag": (TESTS / "dice/samples/bag-v1.json").read_bytes(),
    "board": b"square,goes_to\r\n4,14\r\n",
    "labels": b"label,value\r\nladder,14\r\n",
    "seats": b"seat,move,win\r\n1,roll,0.5\r\n",
    "task": b'{"command": "dicewright odds 2d6"}',
    "page": b'<!doctype html>\n<html><article class="dicewright"></article></html>',
    "drawing": b'<svg xmlns="http://www.w3.org/2000/svg"></svg>',
    "photo": b"\x89PNG\r\n\x1a\n\0\0\0\0IEND\xaeB`\x82",
    "bytes": b"label,\xff\0",
}
QUICK = {"effort": 0, "games": 10, "seed": 1, "interpret": True}
FEW = {"games": 20, "seed": 1, "interpret": True}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def assert_kept(path, write, reason="exists, and is not"):
    before = Path(path).read_bytes()
    with pytest.raises(InputError, match=reason):
        write(path)
    assert Path(path).read_bytes() == before


@pytest.mark.parametrize("theirs", THEIRS)
def test_a_users_file_is_refused_before_the_work(theirs):
    for line in (
        "odds 2d6 --csv a.csv",
        "odds 2d6 --html a.html",
        "odds 2d6 --chart a.svg",
        "odds 2d6 --chart chances=a.png",
        "solve pig --policy b.csv",
        "train pig --out a.bot",
        "simulate pig --log a.jsonl",
        *["bag roll d6 --file a.bag"] * (theirs != "bag"),
    ):
        (path := Path(re.split("[ =]", line)[-1])).write_bytes(THEIRS[theirs])
        result = run(line)
        assert (result.exit_code, result.stdout) == (2, ""), line
        assert path.name in result.stderr
        assert path.read_bytes() == THEIRS[theirs]
    for form in ("csv", "html", "json", "svg", "png"):
        Path(f"c.{form}").write_bytes(THEIRS[theirs])
        assert_kept(f"c.{form}", odds("d4").save)


@pytest.mark.parametrize("form", ["csv", "html", "json", "svg", "png"])
def test_an_output_is_replaced_until_it_is_edited(form):
    (path := Path(f"a.{form}")).touch()
    odds("d4").save(path)
    first = path.read_bytes()
    odds("d6").save(path)
    assert path.read_bytes() != first
    old, new = {
        "csv": (b"mean,,2.5", b"mean,,check this"),
        "json": (b"{", b'{"mine": 1,'),
        "png": (b"pHYs", b"pHYS"),
    }.get(form, (b"Total", b"Damage"))
    path.write_bytes(first.replace(old, new, 1))
    assert_kept(path, odds("d6").save)


@pytest.mark.parametrize("form", ["csv", "html", "json", "svg"])
def test_an_output_of_the_first_release_is_replaced(form):
    shutil.copy(TESTS / f"report/samples/odds-v1.{form}", path := Path(f"a.{form}"))
    odds("d6").save(path)
    assert "1d6" in path.read_text("utf-8")


@pytest.mark.parametrize(
    "make",
    [
        lambda: odds("d4"),
        lambda: simulate("first-to-six", **FEW),
        lambda: solve("pig:target=4", interpret=True),
        lambda: sweep("pig:target=9", "players=2..3", "seat2.limit=3,5", **FEW),
        lambda: tune("lcr", "chips=1..2", targets=["turns<20"], **FEW),
        lambda: train("pig:target=6", **QUICK),
        lambda: solve("pig:target=4", interpret=True).policy(),
        lambda: solve("liars-dice:duel,sides=2").policy(),
    ],
)
def test_rows_with_an_added_column_are_their_users(make):
    result = make()
    for name in ["a.csv", *["a.json"] * hasattr(result, "to_json")] * 2:
        result.save(name)
    lines = list(csv.reader(Path("a.csv").read_text("utf-8").splitlines()))
    for at in range(len(lines[0]) + 1):
        with open("b.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [*line[:at], "1" if number else "notes", *line[at:]]
                for number, line in enumerate(lines)
            )
        assert_kept("b.csv", result.save)


def test_a_sweep_replaces_its_rows_even_if_an_option_kept_its_default():
    line = "sweep lcr chips=3 players=2,3 --games 20 --seed 1 --interpret --csv a.csv"
    assert [run(line).exit_code for _ in range(2)] == [0, 0]


def test_two_spellings_of_one_file_are_refused():
    assert "two outputs" in run(f"odds d4 --chart a.svg --chart {Path.cwd()}/a.svg").stderr


@pytest.mark.parametrize("game", ["pig:target=7", "lcr:wild"])
def test_a_bot_for_other_rules_is_replaced_only_when_told(game):
    shutil.copy(BOT, "a.bot")
    assert_kept("a.bot", lambda path: train(game, out=path, **QUICK), "trained for .*--replace")
    bot = train(game, **QUICK).bot
    assert_kept("a.bot", bot.save, "replace=True")
    bot.save("a.bot", replace=True)
    bot.save("a.bot")
    assert load_bot("a.bot").identity == bot.identity
    line = "train pig:target=6 --out a.bot --effort 0 --games 10 --seed 1 --interpret"
    assert [run(line + more).exit_code for more in ("", " --replace", "")] == [2, 0, 0]


def test_replace_takes_no_file_but_a_bot():
    for name in ("a.bot", "b.bot.unfinished"):
        Path(name).write_bytes(THEIRS["log"])
    assert_kept("a.bot", lambda path: load_bot(BOT).save(path, replace=True))
    assert_kept("a.bot", lambda path: train("pig", out=path, replace=True))
    assert_kept("b.bot.unfinished", lambda _: train("pig", out="b.bot", replace=True))


def test_a_damaged_bot_is_replaced_but_not_one_of_a_later_release():
    Path("a.bot").write_bytes(THEIRS["bot"][:300])
    load_bot(BOT).save("a.bot")
    Path("a.bot").write_text(json.dumps(json.loads(THEIRS["bot"]) | {"version": 99}))
    assert_kept("a.bot", load_bot(BOT).save, "a later Dicewright")


def test_a_name_that_is_taken_during_training_costs_neither_file():
    class Meddling(Progress):
        def training(self, label, done):
            shutil.copy(BOT, "a.bot")

    with pytest.raises(InputError, match=r"new bot is in a\.bot\.unfinished"):
        train("pig:target=7", out="a.bot", effort=0.02, seed=1, progress=Meddling())
    assert Path("a.bot").read_bytes() == THEIRS["bot"]
    assert load_bot("a.bot.unfinished").identity.options["target"] == 7
