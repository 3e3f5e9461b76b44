"""Have Numba translate lowered source into LLVM bitcode. Only this step imports Numba.

Numba translates each function on its own, and they are linked here, to be optimised as a whole.
Left to itself it would optimise and assemble every callee again inside each caller, which more
than doubles the wait.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, compiler_lock, registry

from dicewright.engine.native import intrinsics, loader, vectors
from dicewright.engine.native.intrinsics import POINTER, WORD, Writer


class _Function:
    """One lowered function, as its decorator describes it."""

    def __init__(self, python: Any, parameters: int, results: int, inline: bool) -> None:
        self.python, self.name, self.inline = python, python.__name__, inline
        self.is_being_translated = False
        self.arguments = (POINTER, *[types.int64] * parameters)
        self.result = types.UniTuple(types.int64, results) if results > 1 else types.int64

    def call(self, context: Any, builder: Any, operands: Any) -> tuple[Any, Any]:
        """Write a call by name. Returns its status and its result."""
        of = context.call_conv.get_function_type(self.result, self.arguments)
        if self.is_being_translated:
            callee = builder.function
        else:
            callee = cgutils.get_or_insert_function(builder.module, of, self.name)
        outcome: tuple[Any, Any] = context.call_conv.call_function(
            builder, callee, self.result, self.arguments, operands
        )
        return outcome

    def write_call(self, w: Writer, *operands: Any) -> Any:
        status, result = self.call(w.context, w.b, operands)
        w.stop_if(status.is_error)
        return result


def build(source: str) -> bytes:
    """Translate a lowered program. The bitcode defines `loader.ENTRY`."""
    functions: list[_Function] = []

    def declare(*shape: Any) -> Callable[[Any], Any]:
        def replace(python: Any) -> Any:
            functions.append(made := _Function(python, *shape))
            return intrinsics.define(made.name, made.result(*made.arguments), made.write_call)

        return replace

    namespace = vectors.NAMESPACE | {"function": declare, "__name__": "lowered"}
    exec(compile(source, "<lowered rules>", "exec"), namespace)
    with compiler_lock.global_compiler_lock:
        own = llvm.create_context()
        module = llvm.parse_assembly(_entry(functions[-1]), own)
        for function in functions:
            module.link_in(_translate(function, own))
        for function in functions:
            if function.inline:
                module.get_function(function.name).add_function_attribute("alwaysinline")
        return bytes(module.as_bitcode())


def _translate(function: _Function, own: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.nrt, flags.error_model = False, "numpy"
    target = registry.cpu_target
    contexts = target.typing_context, target.target_context
    function.is_being_translated = True
    made = compiler.compile_extra(
        *contexts, function.python, function.arguments, function.result, flags, {}
    )
    function.is_being_translated = False
    module = llvm.parse_assembly(made.library.get_llvm_str(), own)
    module.get_function(made.fndesc.llvm_func_name).name = function.name
    return module


def _entry(function: _Function) -> str:
    """A C function around the outermost lowered one."""
    context = registry.cpu_target.target_context
    module = context.create_module("entry")
    of = ir.FunctionType(WORD, [context.get_argument_type(each) for each in function.arguments])
    entry = ir.Function(module, of, loader.ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    status, result = function.call(context, builder, entry.args)
    builder.ret(builder.select(status.is_error, WORD(loader.STOPPED), result))
    return str(module)
