"""The memory behind a launch's arguments.

A buffer argument has a "type" and a "count", and may have:

  "output"   a name, under which its final contents are a result
  "scratch"  true if it may be written, though it is no result
  "series"   the first element and the step to each next one; otherwise the contents are random
  "gap"      the bytes between it and the guard page before it, which may be odd
  "at_end"   true to measure the gap to the guard page after it instead
  "size"     in bytes, if the buffer goes on past its elements, untouched

An argument with "same_as" gets the buffer of the argument with that index.
"""

import array
import ctypes
import mmap
import random
import sys
from typing import Any

MARGIN_BYTES = 256
CODES = {"uchar": "B", "ushort": "H", "uint": "I", "ulong": "Q", "float": "f"}

libc = ctypes.CDLL(None)


def element_size(type_name: str) -> int:
    return array.array(CODES[type_name]).itemsize


def initial_contents(dice: random.Random, argument: dict[str, Any]) -> bytes:
    code, count = CODES[argument["type"]], argument["count"]
    if "series" in argument:
        first, step = argument["series"]
        if step == 0:
            return array.array(code, [first]).tobytes() * count
        return array.array(code, (first + i * step for i in range(count))).tobytes()
    if code == "f":
        period = array.array(code, ((byte - 128) * 0.3 for byte in dice.randbytes(min(count, 9973))))
        return (period * (count // 9973 + 1))[:count].tobytes()
    return dice.randbytes(count * element_size(argument["type"]))


def elements(contents: bytes, type_name: str) -> list[int]:
    if type_name == "float":
        # fmin, fmax and clamp may return either zero.
        return [0 if word == 0x80000000 else word for word in elements(contents, "uint")]
    return array.array(CODES[type_name], contents).tolist()


class Buffer:
    """Lies between two inaccessible pages. What is left of its own pages must keep its contents."""

    def __init__(self, dice: random.Random, argument: dict[str, Any]) -> None:
        page, gap = mmap.PAGESIZE, argument.get("gap", 0)
        self.argument, self.initial = argument, initial_contents(dice, argument)
        self.is_writable = "output" in argument or "scratch" in argument
        self.size = max(len(self.initial), argument.get("size", 0))
        room = -(-(gap + self.size + MARGIN_BYTES * self.is_writable) // page) * page
        self.pages = mmap.mmap(-1, room + 2 * page, mmap.MAP_PRIVATE)
        self.start = page + (room - gap - self.size if argument.get("at_end") else gap)
        self.end = self.start + len(self.initial)
        self.margins = [slice(page, self.start), slice(self.end, min(self.end + page, page + room))]
        for margin in self.margins:
            self.pages[margin] = b"\xa5" * (margin.stop - margin.start)
        self.pages[self.start:self.end] = self.initial
        base = ctypes.addressof(ctypes.c_char.from_buffer(self.pages))
        self.address = base + self.start
        for guard in (base, base + page + room):
            if libc.mprotect(ctypes.c_void_p(guard), ctypes.c_size_t(page), 0) != 0:
                sys.exit("cannot protect a guard page")

    def contents(self) -> bytes:
        return self.pages[self.start:self.end]

    def was_overrun(self) -> bool:
        return any(self.pages[margin].strip(b"\xa5") for margin in self.margins)


def allocate(launch: dict[str, Any], keys_to_ignore: tuple[str, ...] = ()) -> dict[int, Buffer]:
    """Returns the buffers by the index of their argument."""
    dice = random.Random(launch["seed"])
    return {index: Buffer(dice, {key: argument[key] for key in argument.keys() - keys_to_ignore})
            for index, argument in enumerate(launch["arguments"]) if "count" in argument}


def results(buffers: dict[int, Buffer], contents: dict[int, bytes]) -> dict[str, tuple[str, bytes]]:
    """Returns the type and contents of each output, by name."""
    for index, buffer in buffers.items():
        if buffer.was_overrun() or not (buffer.is_writable or contents[index] == buffer.initial):
            sys.exit(f"argument {index} was written where the kernel does not write")
    return {buffer.argument["output"]: (buffer.argument["type"], contents[index])
            for index, buffer in buffers.items() if "output" in buffer.argument}
