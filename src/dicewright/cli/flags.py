"""The arguments and flags that commands share."""

from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from dicewright.cli import completion

_A_MISTYPED_FLAG = 0.85  # how alike a mistyped flag is to the one that was meant
_OWN_OPTION = "If it is the game's own option, it follows the game's name: GAME:{}=VALUE"
_FOR_SEVERAL = "This command takes one game. For several, use compare, or sweep with --exact."
_FLAG_SYNONYMS = {
    "--games": ("n", "runs", "trials", "samples"),
    "--chart": ("plot", "graph", "png", "svg"),
    "--fractions": ("exact",),
    "--html": ("report",),
    "--strategy": ("bot",),
}


def game_argument(metavar: str) -> Any:
    """An argument that names a game, or several."""
    return typer.Argument(
        metavar=metavar,
        help="A game's name or a .py file, with any presets and options: lcr:wild,players=6",
        show_default=False,
        autocompletion=completion.games,
    )


def strategy_option(help: str) -> Any:
    """A flag that names a bot."""
    return typer.Option(metavar="NAME", help=help, autocompletion=completion.strategies)


def count_option(help: str) -> Any:
    """A flag that takes a count. It is text, since 1e6 and 1,000 are counts too."""
    return typer.Option(metavar="N", help=help)


GameName = Annotated[str, game_argument("GAME")]
Games = Annotated[str | None, count_option("Games to play: 100,000 unless told. 1e6 works.")]
Seed = Annotated[str | None, count_option("Repeats a run exactly. Drawn afresh unless told.")]
Strategy = Annotated[
    list[str] | None,
    strategy_option(
        "The bot, such as hold-at:limit=25, strong, or a file from train. Once for all seats, "
        "or once for each seat.",
    ),
]
Threads = Annotated[str | None, count_option("Threads: one a core unless told.")]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler instead."),
]
Resume = Annotated[bool, typer.Option(help="Go on from where the same command was stopped.")]
MaxTurns = Annotated[
    str | None,
    count_option("A longer game is unfinished: 100,000 turns unless told."),
]
Interpret = Annotated[
    bool, typer.Option("--interpret", help="Run as plain Python: the same games, far slower.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write a report, as one web page.")
]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a row for each figure.")]
Chart = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE", help="Also draw the charts, as .svg or .png. For one: NAME=FILE.svg"
    ),
]
Fractions = Annotated[
    bool, typer.Option("--fractions", help="Also give exact fractions, for a small game.")
]
Tolerance = Annotated[
    str | None,
    typer.Option(metavar="X", help="The error to stay within: 1e-9, or 1e-4 with secrets."),
]
Skill = Annotated[
    bool,
    typer.Option(
        "--skill",
        help="Also play at each level of skill: random, default, and strong trained twice.",
    ),
]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Such as 4GB. A third of the machine's unless told."),
]
Axes = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="OPTION=VALUES...",
        help="A game's or strategy's option, and what to try: dice=4..7, limit=10..30:5, "
        "wild=ones,none, or its name alone for all its values.",
        show_default=False,
        autocompletion=completion.axes,
    ),
]


class _TextAsItIs:
    """Stands in for Typer's check of a parameter, which spends a tenth of a second on importing
    Pydantic, even to learn that text is text. Any other value still goes to that check."""

    def __init__(self, parameter: Any) -> None:
        self._usual_check = parameter.get_runtime_param
        self._is_text = parameter.type_descriptor.annotation in (str, list[str])
        self._is_several = parameter.multiple or parameter.nargs == -1

    def coerce(self, value: Any, *more: Any, **named: Any) -> Any:
        """The value that the command gets."""
        if value is None:
            return () if self._is_several else None
        texts = value if self._is_several else [value]
        if self._is_text and all(type(each) is str and each.isprintable() for each in texts):
            return list(texts) if self._is_several else value
        return self._usual_check().coerce(value, *more, **named)


class Commands(TyperGroup):
    """The program's commands. Their help says what a flag takes, and names no Python types."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for command in (self, *self.commands.values()):
            for each in command.get_params(ctx):
                shown = each.metavar if each.param_type_name == "option" else None
                each.display_type_rich = lambda ctx, shown=shown: shown  # type: ignore
                with suppress(AttributeError):  # another Typer is only slower
                    each.get_runtime_param = lambda check=_TextAsItIs(each): check  # type: ignore  # noqa: B008
        return super().parse_args(ctx, args)


class Hinting(TyperCommand):
    """A command that recognises a game's option in the wrong place."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            message = getattr(error, "message", "")
            flag, meant = getattr(error, "option_name", ""), getattr(error, "possibilities", None)
            hint = ""
            if flag and not get_close_matches(flag, meant or (), cutoff=_A_MISTYPED_FLAG):
                hint = self._for_flag(flag.lstrip("-"))
            elif "extra argument" in message:
                hint = (
                    _FOR_SEVERAL
                    if ":" in message
                    else _OWN_OPTION.format("OPTION") * ("=" in message)
                )
            if hint:
                error.message = f"{message}. {hint}"  # type: ignore[attr-defined]
                error.possibilities = None  # type: ignore[attr-defined]
            raise

    def _for_flag(self, name: str) -> str:
        if name == "effort":
            return "It is an option of a strategy: --strategy strong:effort=0.1"
        own = [flag for each in self.params for flag in each.opts]
        for flag, others in _FLAG_SYNONYMS.items():
            if name in others and flag in own:
                return f"Did you mean {flag}?"
        return _OWN_OPTION.format(name)
