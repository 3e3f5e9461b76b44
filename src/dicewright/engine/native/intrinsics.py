"""The instructions that lowered source is written in, as Numba intrinsics.

Every operand is a 64-bit word; a float travels as its bits. One that can fail takes the memory
`m` and a site number first, and on failure records the site and returns Numba's error status.
"""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dicewright.engine import memory
from dicewright.engine.native.optimiser import READ_SETTING

WORD = ir.IntType(64)
REAL = ir.DoubleType()
POINTER = types.CPointer(types.int64)

NAMESPACE: dict[str, Any] = {}

# No address belongs to two regions. Telling LLVM so lets it keep scalars in registers while
# lists are written.
_REGIONS = ("slot", "field", "table", "buffer", "memo", "item", "length", "items", "capacity")


class Writer:
    """Builds the LLVM instructions of one intrinsic."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.b = context, builder
        # Knowing that these reads are safe lets LLVM lift them out of loops and branches.
        m = context.call_conv.get_arguments(builder.function)[0].attributes
        m.dereferenceable, m.align = 8 * memory.LEAST_IMAGE, 8

    def pointer(self, m: Any, at: Any) -> Any:
        return self.b.gep(m, [WORD(at) if isinstance(at, int) else at], inbounds=True)

    def mark(self, access: Any, region: str) -> Any:
        module = self.b.module
        kind = module.add_metadata([region, module.add_metadata(["dicewright"]), WORD(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
        return access

    def load(self, m: Any, region: str, at: Any) -> Any:
        access = self.mark(self.b.load(self.pointer(m, at), align=8), region)
        if region == "table":
            access.set_metadata("invariant.load", self.b.module.add_metadata([]))
        return access

    def store(self, m: Any, region: str, at: Any, word: Any) -> None:
        self.mark(self.b.store(word, self.pointer(m, at)), region)

    def fail_if(self, m: Any, site: Any, condition: Any) -> None:
        with self.b.if_then(self.expect(condition, False)):
            self.store(m, "slot", memory.SITE, site)
            # Keeps LLVM from merging the failures, which would load each site on the way to it.
            self.b.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
            self.context.call_conv.return_exc(self.b)

    def stop_if(self, condition: Any) -> None:
        """Pass on a callee's failure."""
        with self.b.if_then(self.expect(condition, False)):
            self.context.call_conv.return_exc(self.b)

    def expect(self, condition: Any, usually: bool) -> Any:
        bit = condition.type
        hint = self.b.module.declare_intrinsic(
            "llvm.expect", [bit], ir.FunctionType(bit, [bit] * 2)
        )
        return self.b.call(hint, [condition, bit(usually)])

    def test(self, a: Any, symbol: str, b: Any) -> Any:
        return self.b.icmp_signed(symbol, a, WORD(b) if isinstance(b, int) else b)

    def beyond(self, a: Any, limit: Any) -> Any:
        """Whether `a` is outside range(limit), for a limit that is not negative."""
        return self.b.icmp_unsigned(">=", a, WORD(limit) if isinstance(limit, int) else limit)

    def real(self, word: Any) -> Any:
        return self.b.bitcast(word, REAL)


def define(name: str, signature: Any, write: Callable[..., Any]) -> Any:
    """An intrinsic whose code is written by `write(writer, *operands)`."""

    def generate(context: Any, builder: Any, _: Any, operands: Any) -> Any:
        value = write(Writer(context, builder), *operands)
        return WORD(0) if value is None else value

    def typer(*_: Any) -> Any:
        return signature, generate

    names = [f"a{n}" for n in range(1 + len(signature.args))]  # the first is Numba's context
    parameters = [inspect.Parameter(n, inspect.Parameter.POSITIONAL_OR_KEYWORD) for n in names]
    typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    typer.__name__ = name
    return intrinsic(typer)


def instruction(write: Callable[..., Any], name: str = "", result: Any = types.int64) -> Any:
    """Make `write` available to lowered source under its name."""
    operands = list(inspect.signature(write).parameters)[1:]
    signature = result(*(POINTER if each == "m" else types.int64 for each in operands))
    NAMESPACE[name or write.__name__] = define(name or write.__name__, signature, write)
    return write


# Memory and control


def _accessors(region: str) -> None:
    offset = {"items": memory.ITEMS}.get(region, 0)
    instruction(lambda w, m, at: w.load(m, region, w.b.add(at, WORD(offset))), f"get_{region}")
    instruction(lambda w, m, at, word: w.store(m, region, at, word), f"set_{region}")


for _region in _REGIONS:
    _accessors(_region)


@instruction
def get_setting(w: Writer, m: Any, at: Any) -> Any:
    """A word that the options settle, which the optimiser may replace with a constant."""
    reader = cgutils.get_or_insert_function(
        w.b.module, ir.FunctionType(WORD, [WORD, WORD]), READ_SETTING
    )
    for promise in ("readnone", "nounwind"):
        reader.attributes.add(promise)
    return w.b.call(reader, [at, w.load(m, "table", at)])


@instruction
def copy_first_values(w: Writer, m: Any, to: Any, source: Any, size: Any) -> None:
    with cgutils.for_range(w.b, size) as loop:
        word = w.load(m, "table", w.b.add(source, loop.index))
        w.store(m, "field", w.b.add(to, loop.index), word)


@instruction
def prefetch(w: Writer, m: Any, at: Any) -> None:
    small, pointer = ir.IntType(32), w.pointer(m, at)
    of = ir.FunctionType(ir.VoidType(), [pointer.type, small, small, small])
    hint = cgutils.get_or_insert_function(w.b.module, of, "llvm.prefetch.p0")
    w.b.call(hint, [pointer, small(0), small(3), small(1)])  # to read, to keep, and as data


@instruction
def require(w: Writer, m: Any, site: Any, condition: Any) -> None:
    w.fail_if(m, site, w.test(condition, "==", 0))


@instruction
def likely(w: Writer, condition: Any) -> Any:
    return w.b.zext(w.expect(w.test(condition, "!=", 0), True), WORD)


@instruction
def select(w: Writer, condition: Any, a: Any, b: Any) -> Any:
    chosen = w.b.select(w.test(condition, "!=", 0), a, b)
    chosen.set_metadata("unpredictable", w.b.module.add_metadata([]))
    return chosen


@instruction
def begin_step(w: Writer, m: Any, site: Any) -> None:
    asked_to_stop = w.b.load_atomic(w.pointer(m, memory.STOP), "monotonic", 8)
    w.fail_if(m, site, w.test(asked_to_stop, "!=", 0))
    w.store(m, "slot", memory.FUEL, WORD(memory.LOOP_PASSES_PER_TURN))
    w.store(m, "slot", memory.NEXT_HEADER, WORD(memory.FIRST_HEADER))
    w.store(m, "slot", memory.NEXT_ITEM, WORD(memory.FIRST_ITEM))


@instruction
def burn_fuel(w: Writer, m: Any, site: Any) -> None:
    left = w.b.sub(w.load(m, "slot", memory.FUEL), WORD(1))
    w.fail_if(m, site, w.test(left, "<", 0))
    w.store(m, "slot", memory.FUEL, left)


# Lists


def _take_items(w: Writer, m: Any, site: Any, capacity: Any, stride: Any) -> Any:
    first = w.load(m, "slot", memory.NEXT_ITEM)
    end = w.b.add(first, w.b.mul(capacity, stride))
    w.fail_if(m, site, w.b.or_(w.beyond(capacity, memory.ARENA_ITEMS), w.test(end, ">", 0)))
    w.store(m, "slot", memory.NEXT_ITEM, end)
    return first


@instruction
def new_list(w: Writer, m: Any, site: Any, capacity: Any, stride: Any) -> Any:
    header = w.load(m, "slot", memory.NEXT_HEADER)
    w.fail_if(m, site, w.test(header, ">=", memory.FIRST_ITEM))
    w.store(m, "slot", memory.NEXT_HEADER, w.b.add(header, WORD(memory.HEADER_WORDS)))
    first = _take_items(w, m, site, capacity, stride)
    w.store(m, "length", header, WORD(0))
    w.store(m, "items", w.b.add(header, WORD(memory.ITEMS)), first)
    w.store(m, "capacity", w.b.add(header, WORD(memory.CAPACITY)), capacity)
    return header


@instruction
def push(w: Writer, m: Any, site: Any, header: Any, stride: Any) -> Any:
    """Lengthen a list by one item, and return that item's address."""
    items_at, capacity_at = (w.b.add(header, WORD(n)) for n in (memory.ITEMS, memory.CAPACITY))
    length = w.load(m, "length", header)
    used = w.b.mul(length, stride)
    with w.b.if_then(w.expect(w.test(length, ">=", w.load(m, "capacity", capacity_at)), False)):
        capacity = w.b.add(w.b.add(length, length), WORD(8))
        old, new = w.load(m, "items", items_at), _take_items(w, m, site, capacity, stride)
        with cgutils.for_range(w.b, used) as loop:
            word = w.load(m, "item", w.b.add(old, loop.index))
            w.store(m, "item", w.b.add(new, loop.index), word)
        w.store(m, "items", items_at, new)
        w.store(m, "capacity", capacity_at, capacity)
    w.store(m, "length", header, w.b.add(length, WORD(1)))
    return w.b.add(w.load(m, "items", items_at), used)


@instruction
def position(w: Writer, m: Any, site: Any, index: Any, length: Any) -> Any:
    """An index counted from the start. The usual, non-negative one costs a single test."""
    result = cgutils.alloca_once_value(w.b, index)
    with w.b.if_then(w.expect(w.beyond(index, length), False)):
        from_end = w.b.add(index, length)
        w.fail_if(m, site, w.b.or_(w.test(index, ">=", 0), w.test(from_end, "<", 0)))
        w.b.store(from_end, result)
    return w.b.load(result)


@instruction
def along_axis(w: Writer, cell: Any, word: Any, low: Any, size: Any) -> Any:
    """Add an axis to a cell's number. It is -1 from the first axis that misses."""
    offset = w.b.sub(word, low)
    missed = w.b.or_(w.test(cell, "<", 0), w.beyond(offset, size))
    return w.b.select(missed, WORD(-1), w.b.add(w.b.mul(cell, size), offset))
