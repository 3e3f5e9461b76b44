"""Decorators that add to a game without taking a name in its class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from dicewright import spelling
from dicewright.errors import DefinitionError, InputError
from dicewright.rules.options import Option

C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[[Any], str | None])


@dataclass(frozen=True)
class Preset:
    """A named set of options, some of which it may hold to a narrower range."""

    name: str
    values: Mapping[str, Any]
    help: str
    ranges: Mapping[str, Option]

    def check(self, values: Mapping[str, Any]) -> None:
        """Refuse options outside this preset's ranges."""
        for name, narrowed in self.ranges.items():
            try:
                narrowed.admit(values[name])
            except InputError as error:
                raise InputError(
                    f"With the preset {self.name}, {error} Change {name}, or leave the preset "
                    "out and set its options one by one."
                ) from None


def preset(name: str, help: str = "", /, **values: object) -> Callable[[C], C]:
    """Name a set of options, as a class decorator: `@preset("short", target=20)`.

    A value such as `option(4, high=4)` also narrows that option's range while the preset is used.
    """

    def register(cls: Any) -> Any:
        schema = cls._dw_schema
        chosen, ranges = {}, {}
        try:
            for given, value in values.items():
                declared = spelling.look_up(given, schema.options, "option", cls.__name__)
                if isinstance(value, Option):
                    ranges[declared.name] = value.declared(declared.name)
                    value = value.default
                chosen[declared.name] = declared.admit(value)
        except InputError as error:
            raise DefinitionError(f"In the preset {name}: {error}") from None
        made = Preset(spelling.kebab(name), chosen, help, ranges)
        # Decorators run from the bottom up; list presets in the order written.
        schema.own_presets = {made.name: made, **schema.own_presets}
        return cls

    return register


def option_check(method: F) -> F:
    """Mark a method that returns what is wrong with a combination of options, or None."""
    method.__dict__["_dw_option_check"] = True
    return method
