"""What each command does, once its flags are parsed."""

import dataclasses
import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from dicewright import catalog, starter
from dicewright.checking import checks
from dicewright.cli.terminal import FAILED, REFUSED, Terminal
from dicewright.description import describe_game
from dicewright.errors import InputError
from dicewright.report import checks as check_report
from dicewright.report import games as game_report
from dicewright.report import results as result_report
from dicewright.simulation import transcript
from dicewright.simulation.plan import Settings
from dicewright.simulation.results import Interrupted


def describe(name: str | None, as_json: bool) -> None:
    """`games`."""
    terminal = Terminal()
    with terminal.guarding():
        names = list(catalog.built_in_games()) if name is None else [name]
        games = [describe_game(catalog.load_game(each)) for each in names]
    if as_json:
        plain = [dataclasses.asdict(game) for game in games]
        terminal.show_plain(json.dumps({"games": plain} if name is None else plain[0], indent=2))
    else:
        terminal.show(
            game_report.render_list(games) if name is None else game_report.render_one(games[0])
        )


def new(file: Path) -> None:
    """`new`."""
    terminal = Terminal()
    with terminal.guarding():
        path = starter.write(file)
    name = shlex.quote(str(path))
    terminal.show_plain(
        f"Wrote {path}. Change its rules, and try them with:\n"
        f"  dicewright check {name}\n"
        f"  dicewright simulate {name}\n"
        f"  dicewright compare {name} {name}:catch_up=3"
    )


def check(game: str, as_json: bool, **flags: Any) -> None:
    """`check`."""
    terminal = Terminal()
    with terminal.guarding():
        report = checks.check(game, progress=terminal, **flags)
    if as_json:
        terminal.show_plain(report.to_json())
    else:
        terminal.show(check_report.render(report, flags["max_turns"]))
    if not report.passed:
        raise typer.Exit(FAILED)


def trace(game: str, as_json: bool, **flags: Any) -> None:
    """`simulate --trace`."""
    terminal = Terminal()
    with terminal.guarding():
        if as_json:
            raise InputError("--trace prints a game for people to read. Leave out --json.")
        played = transcript.trace(game, **flags)
    terminal.show_plain("\n".join(played.lines))
    if played.error is not None:
        terminal.report_failure(played.error)
        raise typer.Exit(REFUSED)


def settings(
    games: str | None,
    seed: str | None,
    strategy: list[str] | None,
    threads: str | None,
    max_turns: str | None,
    interpret: bool,
) -> Settings:
    """The flags that `simulate`, `analyze` and `compare` share."""
    return Settings(
        games=games,
        seed=seed,
        strategy=strategy,
        threads=threads,
        max_turns=max_turns,
        interpret=interpret,
    )


def play(verb: Callable[..., Any], games: list[str], flags: Any, as_json: bool) -> None:
    """`simulate`, `analyze` or `compare`."""
    terminal = Terminal(flags["strategy"], flags["max_turns"])
    with terminal.guarding():
        try:
            result = verb(*games, progress=terminal, **flags)
        except Interrupted as interrupted:
            result = interrupted.result
    if as_json:
        terminal.show_plain(result.to_json())
    else:
        terminal.show(result_report.render(result))
    if result.partial:
        terminal.leave_interrupted()
