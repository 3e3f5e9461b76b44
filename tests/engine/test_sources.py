"""The compiler reads the source that is really running, and the cache never serves another's."""

import linecache
import math
import runpy
from pathlib import Path

import pytest

from dicewright import InterpretedWarning, analyze, simulate
from dicewright.engine.native import build, cache, machine
from dicewright.simulation import threads
from support import assert_near, figures

RULES = """
from dicewright import Game, option
LENGTH = 3
WINNERS = [0, 1]
class Fixed(Game):
    players: int = option(2, low=2, high=9)
    played: int = 0
    def turn(self):
        self.played += 1
        if self.played == LENGTH:
            self.win(WINNERS[self.played % 2])
"""


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache, and a list that grows at each load that has to ask for a build."""
    monkeypatch.delenv("DICEWRIGHT_COMPILED")
    monkeypatch.setenv("DICEWRIGHT_CACHE", str(tmp_path / "cache"))
    asked, real = [], machine._build
    monkeypatch.setattr(machine, "_build", lambda source: asked.append(source) or real(source))
    return asked


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "fixed.py").write_text(RULES)
    return path


def outcome(game):
    result = simulate(game, games=10, seed=1)
    assert result.compiled
    return result.turns.value, [figure.value for figure in result.win].index(1)


def test_options_and_comments_need_no_new_compilation(builds, file):
    assert outcome(file) == outcome(f"{file}:players=7") == (3, 1)
    file.write_text("# Moved down a line.\n" + RULES)
    assert outcome(file) == (3, 1)
    assert len(builds) == 1


def test_a_changed_constant_is_never_stale(builds, file):
    assert outcome(file) == (3, 1)
    file.write_text(RULES.replace("[0, 1]", "[1, 0]"))
    assert outcome(file) == (3, 0)
    file.write_text(RULES.replace("= 3", "= 4"))
    assert outcome(file) == (4, 0)


@pytest.mark.parametrize("damage", [lambda b: b[:100], lambda b: b[:-1] + b"\xff", lambda b: b""])
def test_a_damaged_cache_is_rebuilt(builds, file, damage):
    outcome(file)
    whole = {entry: entry.read_bytes() for entry in cache.folder().iterdir()}
    for entry, content in whole.items():
        entry.write_bytes(damage(content))
    assert outcome(file) == (3, 1)
    assert [entry.read_bytes() for entry in whole] == [*whole.values()] != []


@pytest.mark.parametrize("name", ["lcr:wild", "liars-dice:house"])
def test_a_long_run_is_tuned_to_its_options_and_plays_the_same_games(builds, monkeypatch, name):
    def played(game):
        return figures(analyze(game, games=6000, seed=1))

    monkeypatch.setattr(threads, "TUNE_AFTER_SECONDS", math.inf)
    expected, other = played(name), played(f"{name},players=3")
    entries = len(list(cache.folder().iterdir()))
    monkeypatch.setattr(threads, "TUNE_AFTER_SECONDS", 0)
    monkeypatch.setattr(threads, "_CHUNK_SECONDS", 0.001)
    assert played(name) == expected  # tuned on the way
    assert played(name) == expected  # tuned from the start
    assert played(f"{name},players=3") == other
    assert (len(builds), len(list(cache.folder().iterdir()))) == (1, entries + 2)


def test_a_cache_that_cannot_be_written_is_done_without(file, monkeypatch):
    monkeypatch.delenv("DICEWRIGHT_COMPILED")
    monkeypatch.setenv("DICEWRIGHT_CACHE", str(file / "below-a-file"))
    assert outcome(file) == (3, 1)


def test_the_cache_drops_its_oldest_entries(builds, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 2)
    for name in "abc":
        cache.write(name, b"code")
    assert len(list(cache.folder().iterdir())) == 2


def test_a_fault_in_the_compiler_costs_only_time(builds, file, monkeypatch):
    file.write_text(RULES.replace("= 3", "= 11"))
    monkeypatch.setattr(build, "build", lambda source: 1 / 0)
    with pytest.warns(InterpretedWarning, match="fault in Dicewright"):
        assert simulate(file, games=2).turns.value == 11


def test_a_file_edited_after_import_is_not_what_gets_compiled(file):
    game = runpy.run_path(str(file))["Fixed"]()
    file.write_text(RULES.replace("+= 1", "+= 3"))
    linecache.clearcache()
    with pytest.warns(InterpretedWarning, match="has changed since it was loaded"):
        assert simulate(game, games=2).turns.value == 3


def test_rules_without_source_are_interpreted():
    exec(RULES, namespace := {"__name__": "typed_in"})
    with pytest.warns(InterpretedWarning, match="source is missing"):
        assert simulate(namespace["Fixed"], games=2).turns.value == 3


def test_rules_in_a_notebook_cell_compile(monkeypatch):
    """IPython keeps a cell's text in linecache, and nowhere else."""
    monkeypatch.setitem(linecache.cache, "<cell 1>", (1, None, RULES.splitlines(True), "<cell 1>"))
    exec(compile(RULES, "<cell 1>", "exec"), namespace := {"__name__": "__main__"})
    assert outcome(namespace["Fixed"]) == (3, 1)


def test_a_game_written_the_plainest_way_is_the_built_in_one():
    file = Path(__file__).parent / "pass_the_chips.py"
    result = simulate(file, seed=1)
    assert result.compiled
    assert_near(result.win[3], 0.262216715776)
    assert figures(result)["length"] == figures(simulate("lcr", seed=1))["length"]
