"""Lower the library's hooks and the engine's primitives."""

from dicewright.engine import primitives
from dicewright.engine.lowering import (
    calls,
    lookup,
    sequences,
    state,
)
from dicewright.engine.lowering.code import Value, truth, whole
from dicewright.engine.lowering.context import Context
from dicewright.engine.lowering.handlers import Handler, handles
from dicewright.engine.lowering.library import (
    hooks,
)
from dicewright.engine.lowering.problems import (
    Problem,
)
from dicewright.engine.lowering.types import (
    Heap,
    Type,
    Union,
    inner_types,
    is_a,
    is_whole,
)
from dicewright.rules import primitives as rules_primitives
from dicewright.rules.die import Die
from dicewright.rules.game import reset_fields


@handles(hooks.shorten)
def _shorten(cx: Context, items: Value, length: Value, /) -> None:
    sequences.resizable(cx, items)
    cx.code.line(f"set_length(m, {items.word}, {length.word})")


@handles(hooks.is_temporary)
def _is_temporary(cx: Context, items: Value, /) -> Value:
    return truth(isinstance(items.type, Heap))


@handles(hooks.hashable, split=False)
def _hashable(cx: Context, key: Value, /) -> Value:
    return key if _is_hashable(key.type) else cx.fail()


def _is_hashable(of: Type) -> bool:
    if isinstance(of, Union):
        return all(map(_is_hashable, of.members))
    if of.python_class.__hash__ is None:
        return False
    return is_a(of, (frozenset, Die)) or all(map(_is_hashable, inner_types(of)))


@handles(hooks.give_up, split=False)
def _give_up(cx: Context, problem: Value, /) -> None:
    construct, repair, _ = map(cx.image.known, problem.parts)
    cx.fail(Problem(construct, repair))


@handles(hooks.unordered)
def _unordered(cx: Context, items: Value, /) -> Value:
    return items.parts[0] if is_a(items.type, (set, frozenset)) else items


@handles(rules_primitives.find, split=False)
def _find(cx: Context, items: Value, wanted: Value, /) -> Value:
    return lookup.find(cx, items, wanted)


@handles(rules_primitives.act_as, split=False)
def _act_as(cx: Context, game: Value, role: Value, function: Value, /, *arguments: Value) -> Value:
    with cx.setting(role=int(role.word)):
        return calls.call(cx, function, list(arguments), {})


@handles(reset_fields)
def _reset_fields(cx: Context, game: Value, /) -> None:
    state.reset(cx)


@handles(primitives.begin_step)
def _begin_step(cx: Context, game: Value, /) -> None:
    cx.code.line(f"begin_step(m, {cx.site()})")


@handles(primitives.is_compiled)
def _is_compiled(cx: Context, /) -> Value:
    return truth(True)


def _on_words(name: str) -> Handler:
    def handler(cx: Context, a: Value, b: Value, /) -> Value:
        assert is_whole(a.type)
        assert is_whole(b.type)
        return whole(cx.code.let(f"{name}({a.word}, {b.word})"))

    return handler


for _name in ("wrap_add", "wrap_multiply", "wrap_shift", "shift_in_zeros", "scale"):
    handles(getattr(primitives, _name))(_on_words(_name))
