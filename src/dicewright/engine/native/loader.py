"""Load an object file and call it, without holding Python's lock."""

import ctypes
from typing import Any

import llvmlite.binding as llvm

ENTRY = "dicewright_run"
STOPPED = -1


def processor() -> tuple[str, str, str]:
    """The triple, name and features of this machine's processor."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    """An LLVM code generator for this processor."""
    triple, name, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


class Entry:
    """A program's machine code, ready to call with a memory address and its arguments."""

    def __init__(self, object_code: bytes, arguments: int) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
        self._engine.finalize_object()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * arguments)
        self._function = signature(self._engine.get_function_address(ENTRY))

    def __call__(self, memory: int, *arguments: int) -> int:
        """Run the program. Returns its result, or STOPPED."""
        return int(self._function(memory, *arguments))
