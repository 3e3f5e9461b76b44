import shutil
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dicewright import Bag, InputError
from dicewright.cli.main import app
from dicewright.dice.kinds import KINDS

SAMPLE = Path(__file__).parent / "samples" / "bag-v1.json"
TOTALS = {"d4": (1, 4), "d6": (1, 6), "2d6": (2, 12), "d8": (1, 8), "d10": (1, 10)}
TOTALS |= {"d12": (1, 12), "d20": (1, 20), "percentile": (1, 100)}


def holding(kind, file=None):
    bag = Bag(file, seed=1)
    bag.take(kind)
    return bag


def test_eight_kinds_each_have_a_colour_of_their_own():
    assert list(KINDS) == list(TOTALS)
    assert len({kind.colour for kind in KINDS.values()}) == 8


@pytest.mark.parametrize("kind", TOTALS)
def test_a_kind_shows_all_its_totals_and_is_odd_half_the_time(kind):
    """Five standard errors: a fair die fails once in 1.7 million."""
    bag, (low, high) = holding(kind), TOTALS[kind]
    settled = [bag.settle("odd", "even") for _ in range(2500)]
    assert {each.roll.total for each in settled} == set(range(low, high + 1))
    assert all(each.choice == ("even", "odd")[each.roll.total % 2] for each in settled)
    assert abs(Counter(each.choice for each in settled)["odd"] - 1250) < 5 * 25


def test_the_bag_is_put_away_only_with_its_die_back(tmp_path):
    bag = holding("D20", file := tmp_path / "bag.json")
    rolled = bag.roll()
    for refused in (bag.put_away, lambda: bag.take("d6")):
        with pytest.raises(InputError, match="Put it back first"):
            refused()
    assert not file.exists()
    bag.put_back()
    with pytest.raises(InputError, match="Take one first"):
        bag.roll()
    bag.put_away()
    assert Bag(file).history == (rolled,)


def test_a_private_roll_is_not_remembered():
    bag = holding("d%")
    assert bag.roll(private=True).total
    assert [(each.faces, each.total, each.private) for each in bag.history] == [((), None, True)]


def test_only_those_level_with_the_highest_roll_again():
    result = holding("d4").roll_off([f"Seat {n}" for n in range(30)])
    assert len(result.rounds) > 1
    following = [[each.by for each in rolls] for rolls in result.rounds[1:]] + [[result.first]]
    for rolls, left in zip(result.rounds, following, strict=True):
        assert left == [each.by for each in rolls if each.total == max(r.total for r in rolls)]


def test_two_bags_on_one_file_lose_no_roll(tmp_path):
    bags = [holding(kind, tmp_path / "bag.json") for kind in ("d4", "d8")]
    for bag in bags:
        bag.roll()
        bag.put_back()
        bag.put_away()
    assert [each.kind for each in Bag(tmp_path / "bag.json").history] == ["d4", "d8"]


def test_the_frozen_bag_opens():
    found = [(each.kind, each.total, each.by) for each in Bag(SAMPLE).history]
    assert found == [("percentile", 29, ""), ("2d6", None, ""), ("d6", 1, "Red"), ("d6", 4, "Blue")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("my notes", "not a dice bag"),
        ("[" * 100_000, "not a dice bag"),
        (SAMPLE.read_text().replace("2d6", "d7"), "damaged"),
        (SAMPLE.read_text().replace('"version": 1', '"version": 2'), "Upgrade"),
    ],
    ids=range(4),
)
def test_another_file_is_refused_and_left_alone(tmp_path, content, reason):
    (file := tmp_path / "bag.json").write_text(content)
    result = CliRunner().invoke(app, ["bag", "roll", "d6", "--file", str(file)])
    assert (result.exit_code, file.read_text()) == (2, content)
    assert reason in result.output


def test_leaving_with_a_die_in_hand_loses_nothing(tmp_path):
    file = shutil.copy(SAMPLE, tmp_path)
    typed = "take the pink d20\n\nnonsense\nsettle [bold]a or b\n"
    result = CliRunner().invoke(app, ["bag", "--file", file], typed)
    assert "Odd is [bold]a" in result.output
    assert "The d20 goes back in the bag." in result.output
    assert [each.kind for each in Bag(file).history[4:]] == ["d20", "d20"]
