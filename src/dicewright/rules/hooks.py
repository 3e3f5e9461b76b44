"""Decorators that add to a game without taking a name in its class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from dicewright import spelling
from dicewright.errors import DefinitionError, InputError
from dicewright.rules.options import admit_all

C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[[Any], str | None])


@dataclass(frozen=True)
class Preset:
    """A named set of options, which may cap others more tightly than the game does."""

    name: str
    values: Mapping[str, Any]
    help: str
    at_most: Mapping[str, int]

    def check(self, values: Mapping[str, Any]) -> None:
        """Refuse options beyond this preset's caps."""
        for name, most in self.at_most.items():
            if values[name] > most:
                raise InputError(
                    f"The preset {self.name} allows {name} up to {most}, not {values[name]}. "
                    f"Lower {name}, or leave the preset out and set its options one by one."
                )


def preset(
    name: str, help: str = "", /, *, at_most: Mapping[str, int] | None = None, **values: object
) -> Callable[[C], C]:
    """Name a set of options, as a class decorator: `@preset("short", target=20)`."""

    def register(cls: Any) -> Any:
        schema = cls._dw_schema
        try:
            admitted = admit_all(schema.options, values, cls.__name__)
            admit_all(schema.options, at_most or {}, cls.__name__)
        except InputError as error:
            raise DefinitionError(f"In the preset {name}: {error}") from None
        chosen = {each: admitted[each] for each in admitted if spelling.match(each, values)}
        made = Preset(spelling.kebab(name), chosen, help, at_most or {})
        # Decorators run from the bottom up; list presets in the order written.
        schema.own_presets = {made.name: made, **schema.own_presets}
        return cls

    return register


def option_check(method: F) -> F:
    """Mark a method that returns what is wrong with a combination of options, or None."""
    method.__dict__["_dw_option_check"] = True
    return method
