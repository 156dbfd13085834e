"""Thin helpers over the compiled C library."""

import os
from typing import Any

from ._native import ffi, lib
from .errors import Error

__all__ = ["Call", "constant", "ffi", "lib", "new_bytes"]


@ffi.def_extern(error=1)  # type: ignore[untyped-decorator]
def system_random(_context: Any, out: Any, length: int) -> int:
    ffi.memmove(out, os.urandom(length), length)
    return 0


def constant(name: str) -> int:
    return int(getattr(lib, f"NTRU8_{name.upper()}"))


def new_bytes(length: int) -> Any:
    return ffi.new("uint8_t[]", length)


class Call:
    """Makes one C call's arguments, and keeps their memory alive until it returns."""

    RANDOM = (lib.system_random, ffi.NULL)

    def __init__(self, prefix: str) -> None:
        self._prefix = f"ntru8_{prefix}_"
        self._kept: list[Any] = []

    def key(self, data: bytes) -> Any:
        self._kept.append(ffi.from_buffer(data))
        return ffi.new("ntru8_key *", lib.ntru8_key_in_ram(self._kept[-1], len(data)))

    def work(self, operation: str) -> Any:
        return ffi.new(f"{self._prefix}{operation}_work *")

    def status(self, operation: str, *arguments: Any) -> int:
        return int(getattr(lib, self._prefix + operation)(*arguments))

    def run(self, operation: str, *arguments: Any, **errors: Error) -> None:
        """`errors` maps a result's name, such as BAD_KEY, to what to raise."""
        status = self.status(operation, *arguments)
        for name, error in errors.items():
            if status == constant(name):
                raise error
        if status:
            raise Error(f"{self._prefix}{operation} failed with code {status}")
