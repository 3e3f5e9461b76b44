"""Whole games on a pseudo-terminal, read through an emulator, with a kill and a resume."""

import os
import re
import signal
import sys

import pyte
import pytest

from dicewright import verify
from tabletop import lines_of

pexpect = pytest.importorskip("pexpect")
pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal"),
    # Python 3.12 warns of a fork beside other threads. This one runs a new program at once.
    pytest.mark.filterwarnings("ignore:.*use of forkpty:DeprecationWarning"),
]

NAMES = ["Red", "Blue", "Bot 3", "Bot 4"]
PROMPT = re.compile(r"(Red|Blue|d\d+|bag)(>|'s words:|, press Enter .*\.)$|Only you .* it\.$")
HAND = re.compile(rf"({'|'.join(NAMES)}) +(dice|rolls in secret|shows) ((?:\[\d\] ?)+)")


class Terminal:
    """Tall enough that nothing scrolls off unseen."""

    def __init__(self, folder, *words):
        self.screen = pyte.Screen(100, 400)
        self.stream, self.written = pyte.Stream(self.screen), ""
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "dicewright", *words],
            cwd=folder,
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "PYTHONUTF8": "1"},
            dimensions=(400, 100),
            encoding="utf-8",
            timeout=120,
            # A test run that was started in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.child.delaybeforesend = None
        self.frames = []  # the screen each time that it was about to be cleared

    def lines(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.cursor.y + 1))
        return ["".join(row[x].data for x in range(100)).rstrip() for row in rows]

    def prompt(self):
        """Wait for the next one. None if the program has ended."""
        while True:
            try:
                text = self.child.read_nonblocking(100_000, timeout=120)
            except pexpect.EOF:
                self.child.close()
                return None
            self.written += text
            for part in re.split(r"(?=\x1b\[H)", text):
                if part.startswith("\x1b[H"):
                    self.frames.append(self.lines())
                self.stream.feed(part)
            row = self.screen.buffer[self.screen.cursor.y]
            line = "".join(row[x].data for x in range(self.screen.cursor.x))
            if line.endswith(" ") and (found := PROMPT.match(line.rstrip())):
                return found[0]

    def kill(self):
        self.child.kill(signal.SIGKILL)
        self.child.close()
        assert self.child.signalstatus == signal.SIGKILL


def play_through(folder, game, answer, kill_at):
    """Yield the terminal and its prompt, each time that it waits."""
    usual = ["--pace", "0", "--no-chances"]
    terminal = Terminal(folder, "play", *game, "--seed", "3", "--log", "log", *usual)
    for count in range(5000):
        if (prompt := terminal.prompt()) is None:
            break
        yield terminal, prompt
        if count == kill_at:
            logged = (folder / "log").read_bytes()
            terminal.kill()
            terminal = Terminal(folder, "play", "--resume", "log", *usual)
        else:
            terminal.child.sendline("words" if "words" in prompt else answer(terminal, prompt))
    assert count > kill_at
    assert (folder / "log").read_bytes().startswith(logged)
    assert terminal.child.exitstatus == 0
    result, shown = verify(folder / "log"), "\n".join(terminal.lines())
    assert (result.complete, result.outcome, len(result.contributions)) == (True, "finished", 2)
    assert f"{result.players[result.winner]} wins" in shown
    assert result.last_hash in shown


def test_lcr_wild(tmp_path):
    def answer(terminal, prompt):
        if not prompt.endswith(">"):
            return ""
        return re.findall(r"take from (Red|Blue|Bot \d)", terminal.lines()[-2])[-1].lower()

    game = ["lcr:wild,chips=5", "Red", "Blue", "bot"]
    prompts = [prompt for _, prompt in play_through(tmp_path, game, answer, kill_at=5)]
    assert {"Red>", "Blue>"} & set(prompts)


def hands_in(lines):
    """Each hand that a screen shows: whose it is, in what way, and its faces."""
    return [
        (name, how, sorted(map(int, re.findall(r"\d", faces))))
        for name, how, faces in HAND.findall("\n".join(lines))
    ]


def test_liars_dice_house_keeps_every_hand_secret_until_the_challenge(tmp_path):
    def answer(terminal, prompt):
        if not prompt.endswith(">"):
            return ""
        if not mistyped:
            mistyped.append(prompt)
            return "99 sevens"
        offers = next(line for line in terminal.lines()[::-1] if re.match(r"liar|\d+ \w+", line))
        return "liar" if offers.startswith("liar") else offers.partition(",")[0]

    mistyped, viewers = [], set()
    game = ["liars-dice:house", "Red", "Blue", "bot", "bot"]
    for terminal, prompt in play_through(tmp_path, game, answer, kill_at=21):
        log = lines_of(tmp_path / "log")
        ended = max((n for n, e in enumerate(log) if e.get("move") == "Call.LIAR"), default=0)
        past, current = (
            [(NAMES[e["seen_by"]], sorted(e["rolled"])) for e in part if "seen_by" in e]
            for part in (log[:ended], log[ended:])
        )
        viewer = prompt.removesuffix(">") if prompt.endswith(">") else None
        viewers.add(viewer)
        shown = hands_in(terminal.lines())
        for name, how, faces in shown:
            assert (name, faces) in past if how == "shows" else name == viewer
        if viewer:
            assert f"{viewer}> liar" not in terminal.lines()  # a reveal is first shown to all
            assert (viewer, "dice", dict(current)[viewer]) in shown
        else:
            assert not any("●" in line for line in terminal.lines())
        # Between prompts too, no screen ever mixes two people's dice, or shows a bot's.
        for frame in terminal.frames:
            owners = {name for name, how, _ in hands_in(frame) if how != "shows"}
            assert owners in (set(), {"Red"}, {"Blue"})
        assert terminal.written.count("\x1b[3J") == len(terminal.frames)
        terminal.frames, terminal.written = [], ""
    assert viewers == {None, "Red", "Blue"}


def test_ctrl_c_saves_the_game_and_hides_the_dice(tmp_path):
    terminal = Terminal(
        tmp_path, "play", "liars-dice", "Red", "Blue", "--no-entropy", "--no-chances"
    )
    terminal.prompt()
    terminal.child.sendline("")
    assert terminal.prompt() == "Red>"
    assert hands_in(terminal.lines())
    terminal.child.sendintr()
    assert (terminal.prompt(), terminal.child.exitstatus) == (None, 130)
    assert not hands_in(terminal.lines())
    assert "dicewright play --resume liars-dice-" in "\n".join(terminal.lines())


def test_a_private_roll_from_the_bag_is_hidden_again(tmp_path):
    terminal = Terminal(tmp_path, "bag", "take", "d20", "--file", "bag", "--seed", "1")
    terminal.prompt()
    terminal.child.sendline("private")
    terminal.prompt()
    assert "d20: 5 (odd)" in terminal.lines()
    terminal.child.sendline("")
    assert terminal.prompt() == "d20>"
    assert terminal.lines() == ["The d20 was rolled in private.", "d20>"]
    terminal.kill()
