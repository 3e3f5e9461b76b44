"""`play` and `replay`, through a pipe."""

from pathlib import Path

import pytest

from dicewright import verify
from tabletop import lines_of, run, said

OWN_GAME = Path(__file__).parent / "samples" / "mixed_moves.py"
QUICK = ("--seed", 1, "--no-chances", "--no-entropy")
ROLLS = "\n" * 500


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_game_without_hooks_is_playable():
    typed = "0\n" + "\nhint\n/hint\nwhat\nraise 1\n" * 20
    result = run("play", OWN_GAME, "Red", "bot", *QUICK, "--log", "log", typed=typed)
    for words in ("Who starts?", "Red: hint", "hint strong", "'what' is not", "Red's score is"):
        assert words in said(result)
    assert "secret dice [" in result.output
    assert "Bot 2 rolls in secret" not in result.output
    assert verify("log", game=OWN_GAME).outcome == "finished"


def test_a_game_that_is_stopped_at_any_byte_resumes_to_the_same_end():
    run("play", "first-to-six:sides=20", *QUICK, "--first", "random", "--log", "whole", typed=ROLLS)
    whole = Path("whole").read_bytes()
    assert whole.count(b"\n") > 5
    for size in [*range(whole.index(b"\n"), len(whole) - 1, 101), whole.rindex(b"\n", 0, -1)]:
        Path("torn").write_bytes(whole[:size])
        result = run("play", "--resume", "torn", *QUICK[2:], typed=ROLLS)
        assert ("torn, and is left out" in said(result)) == (b"\n" not in whole[size - 1 :][:2])
        assert Path("torn").read_bytes() == whole


def test_the_seed_stays_out_of_the_log_and_off_the_screen_until_the_end():
    before = run("play", "pig", "--no-chances", "--log", "log", typed="my words\n\nquit\n")
    unfinished = Path("log").read_text()
    after = run("play", "--resume", "log", "--no-chances", typed="abandon\nyes\n")
    first, entropy, *_, end = lines_of(Path("log"))
    assert before.output.index(first["commitment"]) < before.output.index("my words")
    assert entropy["text"] == "my words"
    assert end["seed"] not in before.output + unfinished
    assert end["seed"] in after.output
    assert end["hash"] in after.output


def test_who_starts_keeps_the_order_round_the_table():
    run("play", "lcr", "Red", "Blue", "Green", "--first", "blue", *QUICK, "--log", "log")
    assert verify("log").players == ("Blue", "Green", "Red")
    starters = set()
    for seed in range(8):
        words = ["--first", "random", *QUICK[2:], "--seed", seed, "--log", seed]
        output = run("play", "lcr", "Red", "Blue", "Green", *words).output
        starters.add(starter := verify(str(seed)).players[0])
        assert f"{starter}, press Enter to roll" in output
    assert len(starters) == 3


def test_replay_shows_each_seat_only_its_own_dice():
    run("play", "liars-dice:dice=2", "Red=cautious", "Blue=random", *QUICK, "--log", "log")
    for seat, sees in {None: "", "red": "Red", "2": "Blue", "all": "Red Blue"}.items():
        output = run("replay", "log", *(["--seat", seat] if seat else [])).output
        assert [n for n in ("Red", "Blue") if f"{n} rolls in secret" in output] == sees.split()
        assert "Blue shows" in output
    assert run("replay", "log", "--step", typed="\n\nend\n").output.count("dice in play") == 3


def test_names_and_words_stay_text():
    typed = "\x1b[2J[red]\u202e\n\n"
    result = run("play", "pig", "[blink]Red", *QUICK[:3], "--log", "log", typed=typed)
    assert "[blink]Red rolls" in result.output
    for output in (result.output, run("verify", "log").output, Path("log").read_text()):
        assert not {"\x1b", "\u202e"} & set(output)


def test_rules_that_fail_lose_no_move_and_can_be_mended(game_file):
    source = """
    class Faulty(Game):
        players = 1
        def turn(self):
            self.win(1 // self.choose([0, 2]))
    """
    file = Path(game_file(source))
    result = run("play", file, *QUICK, "--log", "log", typed="0\n")
    assert result.exit_code == 2
    assert f"{file}, line 9: ZeroDivisionError" in result.output
    file.write_text(file.read_text().replace("1 //", "0 *"))
    assert "Player 1 wins" in run("play", "--resume", "log", "--mended", *QUICK[2:]).output


def test_a_game_whose_rules_fail_can_be_abandoned_and_verified(game_file):
    file = game_file("class Faulty(Game):\n players = 1\n def turn(self): {}[self.roll(6)]")
    assert run("play", file, *QUICK, "--log", "log", typed="\n").exit_code == 2
    assert run("play", "--resume", "log", "--abandon").exit_code == 0
    result = verify("log", game=file)
    assert (result.complete, result.outcome, result.dice) == (True, "abandoned", 1)


def test_a_second_writer_is_stopped(game_file):
    source = """
    import os
    class Meddling(Game):
        players = 1
        def turn(self):
            self.choose([0, 1])
            if os.path.exists("log"):
                with open("log", "a") as log:
                    log.write("\\n")
    """
    result = run("play", game_file(source), *QUICK, "--log", "log", typed="0\n0\n0\n")
    assert "Something else has written to log" in said(result)


@pytest.mark.parametrize(
    ("words", "reason"),
    {
        "": "Name a game",
        "pig Red red": "Two players are called",
        "pig Red optimle": "Did you mean optimal?",
        "pig target=5": "GAME:target=5",
        "pig Red R=cautious": "no strategy 'cautious'",
        "pig Red best-response": "Use equilibrium",
        "pig Red Blue --strategy random": "for 0 bots",
        "pig --first Blue": "no player 'Blue'",
        "liars-dice:house A B C D E": "5 players were named",
        "pig:players=2 A B C": "3 players were named for 2 seats",
        "pig --log notes.txt": "never replaces a file",
        "--resume notes.txt": "not a game's log",
        "--resume notes.txt --seed 1": "keeps its seed",
        "--resume nothing": "no file nothing",
    }.items(),
)
def test_bad_requests_are_refused_before_anything_is_written(words, reason):
    Path("notes.txt").write_text("mine")
    result = run("play", *words.split())
    assert (result.exit_code, [each.read_text() for each in Path().iterdir()]) == (2, ["mine"])
    assert reason in said(result)


def test_resuming_needs_the_seed_and_an_open_game(monkeypatch):
    run("play", "pig", *QUICK, "--log", "open")
    run("play", "pig", "bot", "bot", *QUICK, "--log", "over")
    assert "is over" in said(run("play", "--resume", "over"))
    monkeypatch.setenv("DICEWRIGHT_DATA", "elsewhere")
    assert "Resume it where it was begun" in said(run("play", "--resume", "open"))
