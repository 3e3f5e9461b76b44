"""Translate lowered source into LLVM bitcode.

Lowered source is Python's syntax over 64-bit words: assignments, `if`, `while`, operators that
cannot fail, and calls of instructions or of its own functions.
"""

import ast
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from dicewright.engine import memory
from dicewright.engine.native import loader
from dicewright.engine.native.intrinsics import BIT, REAL, WORD, Writer
from dicewright.engine.native.vectors import INSTRUCTIONS

_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
_BITWISE = {ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"}
_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_ZERO, _POINTER = WORD(0), WORD.as_pointer()


def build(source: str) -> bytes:
    """Translate a lowered program. The bitcode defines `loader.ENTRY`."""
    module = ir.Module()
    module.triple = loader.processor()[0]
    module.data_layout = str(loader.target_machine().target_data)
    definitions = [each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)]
    functions = [_declare(module, each) for each in definitions]
    for function, definition in zip(functions, definitions, strict=True):
        _Emitter(function, definition).emit()
    _define_entry(functions[-1])
    return bytes(llvm.parse_assembly(str(module), llvm.create_context()).as_bitcode())


def _declare(module: Any, definition: ast.FunctionDef) -> Any:
    """A function takes the memory, words, and a place for its results. It returns if it failed.

    Were both returned in one structure, LLVM would not drop the test after inlining a call.
    """
    (decorator,) = definition.decorator_list
    assert isinstance(decorator, ast.Call)
    parameters, _, hints = map(ast.literal_eval, decorator.args)
    of = ir.FunctionType(BIT, [_POINTER, *[WORD] * parameters, _POINTER])
    function = ir.Function(module, of, definition.name)
    function.args[-1].add_attribute("noalias")
    for attribute in ("nounwind", *hints.split()):
        function.attributes.add(attribute)
    # Knowing that these reads are safe lets LLVM lift them out of loops and branches.
    m = function.args[0].attributes
    m.dereferenceable, m.align = 8 * memory.LEAST_IMAGE, 8
    return function


def _define_entry(outermost: Any) -> None:
    """A C function around the outermost lowered one."""
    of = ir.FunctionType(WORD, outermost.ftype.args[:-1])
    entry = ir.Function(outermost.module, of, loader.ENTRY)
    b = ir.IRBuilder(entry.append_basic_block())
    b.store(_ZERO, result := b.alloca(WORD))
    failed = b.call(outermost, [*entry.args, result])
    b.ret(b.select(failed, WORD(loader.STOPPED), b.load(result)))


class _Emitter:
    """Writes one function's body. Its variables are stack slots, which LLVM puts in registers."""

    def __init__(self, function: Any, definition: ast.FunctionDef) -> None:
        self._function, self._definition = function, definition
        self._writer = Writer(function)
        self._b, self._prologue = self._writer.b, self._writer.prologue
        self._slots: dict[str, Any] = {}
        self._loops: list[tuple[Any, Any]] = []  # where each begins, and what follows it

    def emit(self) -> None:
        first = self._b.block
        names, words = self._definition.args.args[1:], self._function.args[1:-1]
        for name, word in zip(names, words, strict=True):
            self._assign(name.arg, word)
        self._block(self._definition.body)
        if not self._b.block.is_terminated:
            self._b.unreachable()
        self._prologue.branch(first)

    def _slot(self, name: str) -> Any:
        if name not in self._slots:
            self._slots[name] = self._prologue.alloca(WORD)
            # A union's payload may be copied before any member has written it.
            self._prologue.store(_ZERO, self._slots[name])
        return self._slots[name]

    def _assign(self, name: str, word: Any) -> None:
        self._b.store(word, self._slot(name))

    def _block(self, statements: list[ast.stmt], then: Any = None) -> None:
        for statement in statements:
            if not self._b.block.is_terminated:
                self._statement(statement)
        if then is not None and not self._b.block.is_terminated:
            self._b.branch(then)

    def _statement(self, node: ast.stmt) -> None:
        b = self._b
        match node:
            case ast.Assign([ast.Name(name)], value):
                self._assign(name, self._word(value))
            case ast.Assign([ast.Tuple(names)], ast.Call() as call):
                for each, word in zip(names, self._call(call, len(names)), strict=True):
                    assert isinstance(each, ast.Name)
                    self._assign(each.id, word)
            case ast.AugAssign(ast.Name(name), operator, value):
                self._assign(name, self._word(ast.BinOp(ast.Name(name), operator, value)))
            case ast.Expr(ast.Call() as call):
                self._call(call)
            case ast.If(test, body, otherwise):
                yes, no, after = (b.append_basic_block() for _ in range(3))
                b.cbranch(self._truth(test), yes, no)
                for start, statements in ((yes, body), (no, otherwise)):
                    b.position_at_end(start)
                    self._block(statements, after)
                b.position_at_end(after)
            case ast.While(test, body, []):
                top, inside, after = (b.append_basic_block() for _ in range(3))
                b.branch(top)
                b.position_at_end(top)
                b.cbranch(self._truth(test), inside, after)
                b.position_at_end(inside)
                self._loops.append((top, after))
                self._block(body, top)
                self._loops.pop()
                b.position_at_end(after)
            case ast.Continue() | ast.Break():
                b.branch(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(ast.expr() as value):
                for place, each in enumerate(getattr(value, "elts", [value])):
                    b.store(self._word(each), self._writer.pointer(self._function.args[-1], place))
                b.ret(BIT(0))
            case ast.Pass():
                pass
            case _:
                raise NotImplementedError(ast.unparse(node))

    def _call(self, node: ast.Call, results: int = 1) -> list[Any]:
        assert isinstance(node.func, ast.Name)
        operands = [self._word(each) for each in node.args]
        if (write := INSTRUCTIONS.get(node.func.id)) is not None:
            return [write(self._writer, *operands) or _ZERO]
        callee = self._function.module.get_global(node.func.id)
        place = self._prologue.alloca(WORD, results)
        self._writer.stop_if(self._b.call(callee, [*operands, place]))
        return [self._b.load(self._writer.pointer(place, n)) for n in range(results)]

    def _truth(self, node: ast.expr) -> Any:
        value = self._value(node)
        return value if value.type == BIT else self._b.icmp_signed("!=", value, _ZERO)

    def _word(self, node: ast.expr) -> Any:
        value = self._value(node)
        return self._b.zext(value, WORD) if value.type == BIT else value

    def _value(self, node: ast.expr) -> Any:
        """A word; or a bit from a test, a float from `as_real`, or the memory."""
        b = self._b
        match node:
            case ast.Name("m"):
                return self._function.args[0]
            case ast.Name(name):
                return b.load(self._slot(name))
            case ast.Constant(int(number)):
                return WORD(int(number))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return WORD(-number)
            case ast.Call():
                return self._call(node)[0]
            case ast.UnaryOp(ast.Not(), operand):
                return b.not_(self._truth(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return b.neg(self._word(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return b.not_(self._word(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                write = getattr(b, _ARITHMETIC[type(operator)])
                return write(self._word(left), self._word(right), flags=["nsw"])
            case ast.BinOp(left, operator, right) if type(operator) in _BITWISE:
                return getattr(b, _BITWISE[type(operator)])(self._word(left), self._word(right))
            case ast.BinOp(left, ast.FloorDiv(), right):  # only ever of a multiple
                return b.sdiv(self._word(left), self._word(right))
            case ast.IfExp(test, yes, no):  # whose branches only compare
                return b.select(self._truth(test), self._word(yes), self._word(no))
            case ast.Compare(left, [comparison], [right]):
                first, second = self._word(left), self._word(right)
                compare = b.fcmp_ordered if first.type == REAL else b.icmp_signed
                return compare(_COMPARISONS[type(comparison)], first, second)
        raise NotImplementedError(ast.unparse(node))
