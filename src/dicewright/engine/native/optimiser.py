"""From bitcode to an object file: for any options, or tuned to one set of them."""

from collections.abc import Mapping

import llvmlite.binding as llvm

from dicewright.engine.native import loader

FROM_C = ("sqrt", "floor", "ceil", "rint", "exp", "log", "log2", "log10", "pow", "fmod")
READ_SETTING = "read_setting"


def optimise(bitcode: bytes, settings: Mapping[int, int]) -> bytes:
    """An object file that exports `loader.ENTRY` and needs only libc.

    The words in `settings`, by address, become constants. LLVM can then unroll the loops over
    seats, and drop the rules that are switched off.
    """
    own = llvm.create_context()
    module = llvm.parse_bitcode(bitcode, own)
    reader = llvm.parse_assembly(_setting_reader(settings), own)
    reader.triple, reader.data_layout = module.triple, module.data_layout
    module.link_in(reader)
    for symbol in [*module.functions, *module.global_variables]:
        if symbol.name != loader.ENTRY and not symbol.is_declaration:
            symbol.linkage = "internal"
    module.verify()
    machine = loader.target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    # A game's lists are too short for vector loops to pay for their own setting up.
    tuning.loop_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    # Calling a symbol that the loader cannot find would crash the process.
    wanted = {each.name for each in module.functions if each.is_declaration}
    missing = {name for name in wanted if not name.startswith("llvm.")} - set(FROM_C)
    assert not missing, missing
    return bytes(machine.emit_object(module))


def _setting_reader(settings: Mapping[int, int]) -> str:
    """The function through which compiled rules read an option. Every call gives a literal."""
    cases = " ".join(f"i64 {at}, label %at{at}" for at in settings)
    answers = "\n".join(f"at{at}: ret i64 {word}" for at, word in settings.items())
    return f"""
        define i64 @{READ_SETTING}(i64 %at, i64 %in_memory) alwaysinline {{
            switch i64 %at, label %other [{cases}]
            {answers}
            other: ret i64 %in_memory
        }}
    """
