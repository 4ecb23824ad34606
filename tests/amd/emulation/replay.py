"""Runs one recorded launch from AMD code, and compares its buffers with the CPU's.

usage: python3 -m tests.amd.emulation.replay IOC EMULATOR ARCH RECORDING...
"""

import array
import importlib
import itertools
import math
import os
import struct
import subprocess
import sys
from pathlib import Path

from .loader import CodeObject, Memory, NotRun
from .machine import Machine

MOST_ITEMS = 4096  # of a larger launch, only the first and last groups run


def read_arguments(folder):
    """Also returns each buffer's argument number and memory."""
    arguments, buffers = [], {}
    for index in itertools.count():
        if (path := folder / f"{index}.handle").exists():
            memory = Memory((folder / f"{index}.before").read_bytes())
            arguments.append(buffers.setdefault(path.read_bytes(), (index, memory))[1])
        elif (path := folder / f"{index}.local").exists():
            arguments.append(int.from_bytes(path.read_bytes(), "little"))
        elif (path := folder / f"{index}.value").exists():
            arguments.append(path.read_bytes())
        else:
            return arguments, buffers.values()


def differences(type_name, before, got, expected, is_whole):
    """Floating-point results may differ as fusing and the order of sums make them."""
    code = "f" if type_name.startswith("float") else "d" if type_name.startswith("double") else "B"
    if got == (expected if is_whole else before):
        return 0, []
    count, wrong = 0, []
    for start in range(0, len(got), 4096):
        pieces = [each[start:start + 4096] for each in (before, got, expected)]
        if not is_whole and pieces[0] == pieces[1]:
            continue
        kind = code if len(pieces[0]) % array.array(code).itemsize == 0 else "B"
        for old, new, right in zip(*(array.array(kind, piece) for piece in pieces)):
            if is_whole or old != new:
                count += 1
                if not (new == right or kind != "B" and (
                        math.isclose(new, right, rel_tol=1e-4, abs_tol=1e-4) or
                        math.isnan(new) and math.isnan(right))):
                    wrong.append((new, right))
    return count, wrong


def replay(ioc, machine, arch, folder):
    built = subprocess.run([ioc, "-q", f"-arch={arch}", f"-bo={(folder / 'options').read_text()} ",
                            "-", f"-ir={folder}/code"], input=(folder / "source").read_bytes(),
                           capture_output=True)
    if built.returncode:
        return "refused " + next(line for line in (built.stdout + built.stderr).decode().splitlines()
                                 if "error" in line)
    code, name = CodeObject(folder / "code"), (folder / "kernel").read_text()
    arguments, buffers = read_arguments(folder)
    dispatch = code.dispatch(name, list(struct.iter_unpack("<3Q", (folder / "range").read_bytes())),
                             arguments)
    counts = [-(-grid // group) for grid, group in zip(dispatch.grid, dispatch.group)]
    is_whole = math.prod(dispatch.grid) <= MOST_ITEMS or math.prod(counts) <= 2
    if not is_whole and b"atom" in (folder / "source").read_bytes():
        raise NotRun("too large to run whole, as its atomics need")
    machine.forget_code()
    for place in (itertools.product(*map(range, counts[::-1])) if is_whole
                  else [(0, 0, 0), [count - 1 for count in counts[::-1]]]):
        machine.run_group(dispatch, place[::-1])

    compared = 0
    for index, memory in buffers:
        if not (folder / f"{index}.after").exists():
            continue
        count, wrong = differences(code.kernels[name]["args"][index].get("type_name", ""),
                                   (folder / f"{index}.before").read_bytes(), memory.read(),
                                   (folder / f"{index}.after").read_bytes(), is_whole)
        if wrong:
            return f"different argument {index}: {len(wrong)}, such as {wrong[0][0]} for {wrong[0][1]}"
        compared += count
    return "same" if is_whole or compared else "not-run the groups that ran wrote nothing"


def main(ioc, emulator, arch, *folders):
    sys.path.insert(0, emulator)
    machine = Machine(importlib.import_module("test.mockgpu.amd.emu"), arch)
    for folder in folders:
        try:
            print(replay(ioc, machine, arch, Path(folder)), flush=True)
        except NotRun as reason:
            print("not-run", reason, flush=True)
    os._exit(0)  # the emulator's buffers cannot be freed in any order


if __name__ == "__main__":
    main(*sys.argv[1:])
