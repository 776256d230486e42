"""A module running on wasmtime.

Long work, compiling included, is done on a thread of its own. The caller's thread only waits, so it
still sees Ctrl-C and the end of its budget, and then sets the cell that makes the module stop.
"""

import ctypes
import sys
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import cache
from threading import Thread
from typing import TypeVar

import wasmtime

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.ceptre.engine.wasm.basics import NO_MEMORY, PAUSED, Basics
from playproof.ceptre.engine.wasm.text import Array
from playproof.ceptre.plan.dense.bounds import Passed

_LOOK_SECONDS = 0.05
_NAMES = 0  # the kind of a custom section
_UNLIMITED = 64 << 30  # addresses, which are enough for several modules
_T = TypeVar("_T")


class Paused(Exception):
    """The module has stopped where the host asked it to."""


class OutOfMemory(LimitReached):
    """The module's memory could not grow."""


@cache
def _runtime() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # its pool of threads would not survive a fork
    config.native_unwind_info = False
    if sys.platform == "linux":
        import resource

        addresses, _ = resource.getrlimit(resource.RLIMIT_AS)
        if 0 < addresses < _UNLIMITED:
            # With no room for 4 GB of addresses, the code checks each access instead.
            config.memory_reservation = addresses // 8 >> 16 << 16
            config.memory_guard_size = 1 << 16
    config.memory_may_move = False  # another thread may write to it at any time
    return wasmtime.Engine(config)


def _interruptibly(work: Callable[[], _T], cancel: Callable[[], object] | None = None) -> _T:
    future: Future[_T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    check_time()
    Thread(target=run, daemon=True).start()
    try:
        while not wait([future], _LOOK_SECONDS).done:
            check_time()
    except BaseException:
        if cancel:
            cancel()
            wait([future])
        raise
    return future.result()


def assemble(source: str) -> bytes:
    """WebAssembly text as a binary module, without the names, which take a third of its size."""
    binary, start = bytes(wasmtime.wat2wasm(source)), 8
    # A section is its kind, its length in groups of seven bits, and its content. Names come last.
    while start < len(binary) and binary[start] != _NAMES:
        length = shift = 0
        while (byte := binary[start := start + 1]) & 128:
            length, shift = length | (byte & 127) << shift, shift + 7
        start += 1 + (length | byte << shift)
    return binary[:start]


class Instance:
    """`heap` is the first word of memory that the module's own arrays leave free."""

    def __init__(self, basics: Basics) -> None:
        self._basics, module = basics, basics.module
        self.heap = module.top
        source = module.source({})
        compiled = _interruptibly(lambda: wasmtime.Module(_runtime(), assemble(source)))
        self._store = wasmtime.Store(_runtime())
        try:
            exports = wasmtime.Instance(self._store, compiled, []).exports(self._store)
        except wasmtime.WasmtimeError as error:
            raise OutOfMemory("the system gave WebAssembly no memory") from error
        memory = exports["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memory
        self._functions = {name: f for name, f in exports.items() if isinstance(f, wasmtime.Func)}
        self._look()
        for start, words in module.contents.items():
            self.write(start, words)

    def _look(self) -> None:
        """Memory may have grown."""
        start = ctypes.addressof(self._memory.data_ptr(self._store).contents)
        held = (ctypes.c_ubyte * self._memory.data_len(self._store)).from_address(start)
        self.bytes = memoryview(held).cast("B")
        self._words = self.bytes.cast("q")

    def __getitem__(self, cell: Array) -> int:
        return self._words[cell.start]

    def __setitem__(self, cell: Array, word: int) -> None:
        self._words[cell.start] = word

    def read(self, start: int, words: int) -> list[int]:
        return self._words[start : start + words].tolist()

    def write(self, start: int, words: Sequence[int]) -> None:
        self._words[start : start + len(words)] = array("q", words)

    def clear(self, words: range) -> None:
        self.bytes[8 * words.start : 8 * words.stop] = bytes(8 * len(words))

    def call(self, name: str, *arguments: int) -> int:
        """Raises Passed if a bound was passed. The call must be short."""
        self[self._basics.cancel] = self[self._basics.fault] = 0
        return self._call(name, arguments)

    def run(self, name: str, *arguments: int) -> int:
        """Like `call`, for work that may take long."""
        self[self._basics.cancel] = self[self._basics.fault] = 0
        return _interruptibly(
            lambda: self._call(name, arguments), lambda: self.__setitem__(self._basics.cancel, 1)
        )

    def _call(self, name: str, arguments: Sequence[int]) -> int:
        try:
            result = self._functions[name](self._store, *arguments)
        except wasmtime.Trap as trap:
            fault = self[self._basics.fault]
            if fault > 0:
                bound = self._basics.plan.bounds.all()[fault - 1]
                raise Passed(bound, self[self._basics.fault_value]) from None
            if fault == PAUSED:
                raise Paused from None
            if fault == NO_MEMORY:
                raise OutOfMemory("the memory ran out") from None
            raise AssertionError("the compiled rules stopped without a reason") from trap
        finally:
            self._look()
        assert isinstance(result, int)
        return result
