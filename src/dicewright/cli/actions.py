"""What each command does, once its flags are parsed."""

import dataclasses
import json
import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import typer

import dicewright
from dicewright import catalog, files, named_games, spelling, starter
from dicewright.analysis import solutions, sweeps
from dicewright.analysis.solutions import Solution
from dicewright.cli.terminal import FAILED, REFUSED, Terminal
from dicewright.description import describe_game
from dicewright.errors import InputError
from dicewright.report import games as game_report
from dicewright.report import outputs
from dicewright.report import terminal as result_report
from dicewright.results import Answer
from dicewright.simulation import transcript
from dicewright.simulation.plan import Settings
from dicewright.simulation.results import Interrupted

Output = tuple[Path, str, str | None]  # a file, its format, and the name of any one chart


def describe(name: str | None, as_json: bool) -> None:
    """`games`."""
    terminal = Terminal()
    with terminal.guarding():
        found = named_games.every_game().values() if name is None else [catalog.load_game(name)]
        games = list(map(describe_game, found))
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
    """`check`, which alone of these needs what a live table does."""
    from dicewright.checking import checks
    from dicewright.report import checks as check_report

    terminal = Terminal()
    with terminal.guarding():
        report = checks.check(game, progress=terminal, **flags)
    if as_json:
        terminal.show_plain(report.to_json())
    else:
        terminal.show(check_report.render(report, flags["max_turns"]))
    if not report.passed:
        raise typer.Exit(FAILED)


def trace(game: str, number: str, flags: Mapping[str, Any]) -> None:
    """`simulate --trace` and `simulate --log`."""
    terminal = Terminal()
    with terminal.guarding():
        if flags["as_json"] or any(flags[each] for each in ("html", "csv", "chart")):
            raise InputError(
                "--trace and --log are for one game. Leave out --json, --html, --csv and --chart."
            )
        settings = {name: flags[name] for name in ("strategy", "max_turns")}
        settings |= {"seed": spelling.seed(flags["seed"]), "number": number, "progress": terminal}
        if flags["log"] is not None:
            dicewright.log_game(game, flags["log"], **settings)
            terminal.show_plain(f"Wrote game {number} of seed {settings['seed']} to {flags['log']}")
            return
        played = transcript.trace(game, **settings)
    terminal.show_plain("\n".join(played.lines))
    if played.error is not None:
        terminal.report_failure(played.error)
        raise typer.Exit(REFUSED)


def sweep(words: list[str], flags: Mapping[str, Any]) -> None:
    """`sweep`, whose exact kind has flags of its own."""
    own = {name: flags[name] for name in sweeps.EXACT_SETTINGS if flags[name]}
    if own and not flags["exact"]:
        with Terminal().guarding():
            raise InputError(f"--{next(iter(own))} is for solving. Add --exact, or leave it out.")
    answer(sweeps.sweep, words, flags, exact=flags["exact"], resume=flags["resume"], **own)


def solve(game: str, flags: Mapping[str, Any]) -> None:
    """`solve`. A position or a slice may be given in several parts."""
    with Terminal().guarding():
        if flags["cut"] and not (flags["html"] or flags["chart"]):
            raise InputError("--slice chooses a chart. Add --html FILE or --chart policy=FILE.svg.")
        if flags["policy"] is not None:
            outputs.format_of(Path(flags["policy"]), ("csv",))
    own = {name: flags[name] for name in ("so_far", "fractions", "tolerance", "length", "memory")}
    at, cut = (",".join(flags[name]) if flags[name] else None for name in ("at", "cut"))
    answer(solutions.solve, [game], flags, **own, at=at, slice=cut)


def answer(
    verb: Callable[..., Any], words: list[str], flags: Mapping[str, Any], **own: Any
) -> None:
    """Any command whose result can be tabled and charted."""
    terminal = Terminal(flags.get("max_turns"))
    settings = {name: flags[name] for name in Settings.__annotations__ if name in flags}
    with terminal.guarding():
        wanted = _files(verb.__name__, flags)
        try:
            result = verb(*words, progress=terminal, **settings, **own)
        except Interrupted as interrupted:
            result = interrupted.result
    if flags["as_json"]:
        terminal.show_plain(result.to_json())
    else:
        terminal.show(result_report.render(result))
    all_written = _write(terminal, result, wanted)
    if result.partial:
        terminal.leave_now()
    if not all_written:
        raise typer.Exit(REFUSED)


def _write(terminal: Terminal, result: Answer, wanted: list[Output]) -> bool:
    """One file that cannot be written does not cost the others."""
    unwritten = [path for path, _, _ in wanted]
    try:
        for path, form, chart in wanted:
            try:
                if isinstance(result, Solution) and form == "policy":
                    result.policy().save(path)
                else:
                    outputs.write(result, path, form, chart)
            except InputError as error:
                terminal.report_error(error)
            else:
                unwritten.remove(path)
                terminal.note(f"Wrote {path}")
    except KeyboardInterrupt:
        terminal.note(f"Stopped before writing {', '.join(map(str, unwritten))}.")
        terminal.leave_now()
    return not unwritten


def _files(verb: str, flags: Mapping[str, Any]) -> list[Output]:
    """The files asked for, checked before the work."""
    wanted: list[Output] = [
        (Path(flags[form]), form, None)
        for form in ("csv", "html", "policy")
        if flags.get(form) is not None
    ]
    charts = {name: name for name in outputs.CHARTS[verb]}
    for each in flags["chart"] or ():
        named = re.fullmatch(r"([A-Za-z]+)=(.+)", each, re.DOTALL)
        if spelling.match(each, charts):
            raise InputError(f"Name a file for that chart: --chart {each}={each}.png")
        path = Path(named[2] if named else each)
        name = spelling.look_up(named[1], charts, "chart", verb) if named else None
        wanted.append((path, outputs.format_of(path, outputs.PICTURES), name))
    paths = [path for path, _, _ in wanted]
    for path in paths:
        if flags.get("out") is not None and path.resolve() == Path(flags["out"]).resolve():
            raise InputError(f"{path} is named for the bot too. Give each a file of its own.")
        if str(path).startswith("--"):
            raise InputError(f"{path} looks like a flag. Put a file's name before it.")
        files.require_writable(path)
        if paths.count(path) > 1:
            raise InputError(f"{path} is named for two outputs. Give each a file of its own.")
    return wanted
