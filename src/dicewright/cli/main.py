"""The commands and their flags. Each imports what it needs, so that --help is instant."""

from pathlib import Path
from typing import Annotated

import typer

import dicewright

app = typer.Typer(
    help="A lab for dice games: write the rules once, then see who wins and whether it snowballs.",
    epilog="Start with: dicewright games, or dicewright compare liars-dice liars-dice:house",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_GAME_HELP = "A built-in name or a .py file, with any presets and options: lcr:wild,players=6"

GameName = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP, show_default=False)]
Games = Annotated[
    str | None, typer.Option(metavar="N", help="Games to play: 100,000 unless told. 1e6 works.")
]
Seed = Annotated[
    str | None, typer.Option(metavar="N", help="Repeats a run exactly. Drawn afresh unless told.")
]
Strategy = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="The bot, such as hold-at:limit=25. Once for all seats, or once for each seat.",
    ),
]
Threads = Annotated[str | None, typer.Option(metavar="N", help="Threads: one a core unless told.")]
MaxTurns = Annotated[
    str | None,
    typer.Option(metavar="N", help="A longer game is unfinished: 100,000 turns unless told."),
]
Interpret = Annotated[
    bool, typer.Option("--interpret", help="Run as plain Python: the same games, far slower.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dicewright {dicewright.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command("games")
def list_games(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help=_GAME_HELP)] = None,
    as_json: Json = False,
) -> None:
    """List the built-in games, or show one game's rules, options, presets and strategies."""
    from dicewright.cli import actions

    actions.describe(game, as_json)


@app.command()
def new(file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as my_game.py")]) -> None:
    """Write a commented starter game to change into your own."""
    from dicewright.cli import actions

    actions.new(file)


@app.command()
def check(
    game: GameName,
    games: Annotated[
        str | None,
        typer.Option(metavar="N", help="Most games for each preset and bot: 10,000 unless told."),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="1 unless told.")] = None,
    strategy: Strategy = None,
    max_turns: MaxTurns = None,
    as_json: Json = False,
) -> None:
    """Find mistakes in a game and its bots, and say how to mend them."""
    from dicewright.cli import actions

    actions.check(game, as_json, games=games, seed=seed, strategy=strategy, max_turns=max_turns)


@app.command()
def simulate(
    game: GameName,
    games: Games = None,
    seed: Seed = None,
    strategy: Strategy = None,
    threads: Threads = None,
    max_turns: MaxTurns = None,
    interpret: Interpret = False,
    trace: Annotated[
        str | None, typer.Option(metavar="N", help="Show only game number N, turn by turn.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Who wins, and how long does it take?"""
    from dicewright.cli import actions

    if trace is not None:
        actions.trace(
            game, as_json, number=trace, seed=seed, strategy=strategy, max_turns=max_turns
        )
    else:
        flags = actions.settings(games, seed, strategy, threads, max_turns, interpret)
        actions.play(dicewright.simulate, [game], flags, as_json)


@app.command()
def analyze(
    game: GameName,
    games: Games = None,
    seed: Seed = None,
    strategy: Strategy = None,
    threads: Threads = None,
    max_turns: MaxTurns = None,
    interpret: Interpret = False,
    as_json: Json = False,
) -> None:
    """Does it snowball?"""
    from dicewright.cli import actions

    flags = actions.settings(games, seed, strategy, threads, max_turns, interpret)
    actions.play(dicewright.analyze, [game], flags, as_json)


@app.command()
def compare(
    variants: Annotated[list[str], typer.Argument(metavar="GAME GAME...", help=_GAME_HELP)],
    games: Games = None,
    seed: Seed = None,
    strategy: Strategy = None,
    threads: Threads = None,
    max_turns: MaxTurns = None,
    interpret: Interpret = False,
    as_json: Json = False,
) -> None:
    """What did my house rules change?"""
    from dicewright.cli import actions

    flags = actions.settings(games, seed, strategy, threads, max_turns, interpret)
    actions.play(dicewright.compare, variants, flags, as_json)


def main() -> None:
    """Run the command line."""
    app(prog_name="dicewright")
