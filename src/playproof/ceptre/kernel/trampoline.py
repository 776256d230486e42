"""Recursion on the heap, for terms and proofs that are deeper than Python's stack."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")

#: A function that recurses by `result = yield call(...)`.
Deep = Generator["Deep[Any]", Any, T]


def descend(call: Deep[T]) -> T:
    """Run such a function. An exception leaves at once: callers on the way cannot catch it."""
    stack: list[Deep[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as done:
            stack.pop()
            result = done.value
    value: T = result
    return value
