"""Launch kernels that Clang has compiled for the host, on the fibres of work_items.c."""

import ctypes
import math
import mmap
import sys
from ctypes import c_char_p, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import buffers

STACK_BYTES = 1 << 20
MAP_NORESERVE = 0x4000


class Launch(ctypes.Structure):
    _fields_ = [("kernel", c_void_p), ("arguments", c_uint64 * 32), ("size", c_size_t * 3),
                ("local", c_size_t * 3), ("offset", c_size_t * 3), ("sub_group_size", c_size_t),
                ("stacks", c_void_p), ("stack_size", c_size_t)]


def three(numbers: list[int], default: int) -> tuple[int, ...]:
    return (*numbers, default, default, default)[:3]


class Host:
    def __init__(self, path: Path) -> None:
        ctypes.CDLL("libm.so.6", ctypes.RTLD_GLOBAL)
        self.program = ctypes.CDLL(str(path.resolve()))
        self.program.oracle_launch.restype = c_char_p

    def run(self, launch: dict[str, Any]) -> dict[str, tuple[str, bytes]]:
        # Clang's code needs aligned buffers, and no result depends on an address.
        memory = buffers.allocate(launch, keys_to_ignore=("gap", "at_end", "size"))
        local = three(launch["local"] or [], 1)
        stacks = mmap.mmap(-1, math.prod(local) * STACK_BYTES, mmap.MAP_PRIVATE | MAP_NORESERVE)
        shape = Launch(ctypes.cast(self.program[launch["kernel"]], c_void_p), (),
                       three(launch["global"], 1), local, three(launch["offset"], 0),
                       launch.get("sub_group_size", 0),
                       ctypes.addressof(ctypes.c_char.from_buffer(stacks)), STACK_BYTES)
        local_memory = []
        for index, argument in enumerate(launch["arguments"]):
            if "local" in argument:
                local_memory.append(ctypes.create_string_buffer(argument["local"]))
                shape.arguments[index] = ctypes.addressof(local_memory[-1])
            elif "value" in argument:
                shape.arguments[index] = argument["value"]
            else:
                shape.arguments[index] = memory[argument.get("same_as", index)].address
        if why := self.program.oracle_launch(ctypes.byref(shape)):
            sys.exit(why.decode())
        return buffers.results(memory, {index: each.contents() for index, each in memory.items()})
