"""Launch kernels in a process of their own, so that a crash or a hang harms no one.

usage: device.py PROGRAM.cl|PROGRAM.ir LAUNCHES.json RESULTS.json

Every buffer lies between two inaccessible pages, and each output ends in a guard zone that must
keep its contents.
"""

import array
import ctypes
import json
import mmap
import random
import signal
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_ulong, c_void_p
from pathlib import Path
from typing import Any

LAUNCH_SECONDS = 20
GUARD_BYTES = 256
SIZES = {"uchar": 1, "ushort": 2, "uint": 4, "ulong": 8, "float": 4}
CL_DEVICE_TYPE_DEFAULT, CL_MEM_USE_HOST_PTR, CL_PROGRAM_BUILD_LOG = 1, 8, 0x1183

cl = ctypes.CDLL("libOpenCL.so.1")
libc = ctypes.CDLL(None)


def call(name: str, *arguments: object) -> None:
    status = getattr(cl, name)(*arguments)
    if status != 0:
        sys.exit(f"OpenCL error {status} from {name}")


def create(name: str, *arguments: object) -> c_void_p:
    function, status = getattr(cl, name), c_int()
    function.restype = c_void_p
    handle = function(*arguments, byref(status))
    if status.value != 0:
        sys.exit(f"OpenCL error {status.value} from {name}")
    return c_void_p(handle)


def sizes(numbers: list[int]) -> ctypes.Array[c_size_t]:
    return (c_size_t * len(numbers))(*numbers)


def random_contents(dice: random.Random, type_name: str, size: int) -> bytes:
    if type_name != "float":
        return dice.randbytes(size)
    return array.array("f", ((byte - 128) * 0.3 for byte in dice.randbytes(size // 4))).tobytes()


class Buffer:
    def __init__(self, context: c_void_p, dice: random.Random, argument: dict[str, Any]) -> None:
        page = mmap.PAGESIZE
        self.used = argument["count"] * SIZES[argument["type"]]
        size = -(-(self.used + GUARD_BYTES * ("output" in argument)) // page) * page
        self.initial = random_contents(dice, argument["type"], size)
        self.pages = mmap.mmap(-1, size + 2 * page)
        self.pages[page:page + size] = self.initial
        start = ctypes.addressof(ctypes.c_char.from_buffer(self.pages)) + page
        for fence in (start - page, start + size):
            if libc.mprotect(c_void_p(fence), c_size_t(page), 0) != 0:
                sys.exit("cannot protect a guard page")
        self.handle = create("clCreateBuffer", context, c_ulong(CL_MEM_USE_HOST_PTR),
                             c_size_t(size), c_void_p(start))

    def read(self, queue: c_void_p) -> bytes:
        contents = ctypes.create_string_buffer(len(self.initial))
        call("clEnqueueReadBuffer", queue, self.handle, 1, c_size_t(0), c_size_t(len(contents)),
             contents, 0, None, None)
        return contents.raw


class Device:
    def __init__(self, path: Path) -> None:
        platform, self.device = c_void_p(), c_void_p()
        call("clGetPlatformIDs", 1, byref(platform), None)
        call("clGetDeviceIDs", platform, c_ulong(CL_DEVICE_TYPE_DEFAULT), 1,
             byref(self.device), None)
        self.context = create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = create("clCreateCommandQueue", self.context, self.device, c_ulong(0))
        self.program = self.load(path)
        self.buffers: list[Buffer] = []  # their pages must outlive the runtime's use of them

    def load(self, path: Path) -> c_void_p:
        contents = path.read_bytes()
        pointer, size = byref(c_char_p(contents)), sizes([len(contents)])
        if path.suffix == ".cl":
            program = create("clCreateProgramWithSource", self.context, 1, pointer, size)
        else:
            program = create("clCreateProgramWithBinary", self.context, 1, byref(self.device), size,
                             pointer, None)
        if cl.clBuildProgram(program, 1, byref(self.device), b"-w", None, None) != 0:
            log = ctypes.create_string_buffer(1 << 20)
            call("clGetProgramBuildInfo", program, self.device, CL_PROGRAM_BUILD_LOG,
                 c_size_t(len(log)), log, None)
            sys.exit(f"the build failed:\n{log.value.decode(errors='replace')}")
        return program

    def set_arguments(self, kernel: c_void_p, launch: dict[str, Any]) -> dict[int, Buffer]:
        dice, buffers = random.Random(launch["seed"]), {}
        for index, argument in enumerate(launch["arguments"]):
            if "local" in argument:
                call("clSetKernelArg", kernel, index, c_size_t(argument["local"]), None)
            elif "value" in argument:
                call("clSetKernelArg", kernel, index, c_size_t(4), byref(c_uint(argument["value"])))
            else:
                buffers[index] = Buffer(self.context, dice, argument)
                call("clSetKernelArg", kernel, index, c_size_t(8), byref(buffers[index].handle))
        self.buffers += buffers.values()
        return buffers

    def run(self, launch: dict[str, Any]) -> dict[str, list[int]]:
        kernel = create("clCreateKernel", self.program, launch["kernel"].encode())
        buffers = self.set_arguments(kernel, launch)
        signal.alarm(LAUNCH_SECONDS)
        call("clEnqueueNDRangeKernel", self.queue, kernel, len(launch["global"]),
             sizes(launch["offset"]), sizes(launch["global"]),
             launch["local"] and sizes(launch["local"]), 0, None, None)
        call("clFinish", self.queue)
        signal.alarm(0)

        results = {}
        for index, buffer in buffers.items():
            argument, contents = launch["arguments"][index], buffer.read(self.queue)
            writable = buffer.used if "output" in argument else 0
            if contents[writable:] != buffer.initial[writable:]:
                sys.exit(f"argument {index} was written outside its {writable} writable bytes")
            if writable:
                results[argument["output"]] = elements(contents[:writable], argument["type"])
        return results


def elements(contents: bytes, type_name: str) -> list[int]:
    words = array.array({1: "B", 2: "H", 4: "I", 8: "Q"}[SIZES[type_name]], contents).tolist()
    if type_name == "float":
        # fmin, fmax and clamp may return either zero.
        return [0 if word == 0x80000000 else word for word in words]
    return words


def main(program: str, launches: str, results: str) -> None:
    device = Device(Path(program))
    outputs = [device.run(launch) for launch in json.loads(Path(launches).read_text())]
    Path(results).write_text(json.dumps(outputs))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
