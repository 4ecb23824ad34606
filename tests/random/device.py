"""Launch kernels in a process of their own, so that a crash or a hang harms no one.

usage: device.py PROGRAM LAUNCHES.json RESULTS [BUILD_OPTIONS]

The device is the default one, or a GPU if IOC_TEST_ON_GPU is set.
PROGRAM is source (.cl) or a binary for the first OpenCL platform, or the oracle's library (.so).
RESULTS gets each output's elements as JSON, or its type and bytes if the name ends in .pickle.
buffers.py describes a launch's arguments.
"""

import ctypes
import json
import os
import pickle
import signal
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_ulong, c_void_p
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))  # python -I leaves it out
import buffers
from oracle.host import Host

LAUNCH_SECONDS = 20  # unless the launch gives its own "seconds"
CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_GPU = 1, 4
CL_MEM_USE_HOST_PTR, CL_PROGRAM_BUILD_LOG = 8, 0x1183

cl = ctypes.CDLL("libOpenCL.so.1")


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


class Device:
    def __init__(self, path: Path, options: str) -> None:
        platform, self.device = c_void_p(), c_void_p()
        call("clGetPlatformIDs", 1, byref(platform), None)
        kind = CL_DEVICE_TYPE_GPU if "IOC_TEST_ON_GPU" in os.environ else CL_DEVICE_TYPE_DEFAULT
        call("clGetDeviceIDs", platform, c_ulong(kind), 1, byref(self.device), None)
        self.context = create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = create("clCreateCommandQueue", self.context, self.device, c_ulong(0))
        self.program = self.load(path, options)
        self.kept: list[buffers.Buffer] = []  # their pages must outlive the runtime's use of them

    def load(self, path: Path, options: str) -> c_void_p:
        contents = path.read_bytes()
        pointer, size = byref(c_char_p(contents)), sizes([len(contents)])
        if path.suffix == ".cl":
            program = create("clCreateProgramWithSource", self.context, 1, pointer, size)
        else:
            program = create("clCreateProgramWithBinary", self.context, 1, byref(self.device), size,
                             pointer, None)
        if cl.clBuildProgram(program, 1, byref(self.device), options.encode(), None, None) != 0:
            log = ctypes.create_string_buffer(1 << 20)
            call("clGetProgramBuildInfo", program, self.device, CL_PROGRAM_BUILD_LOG,
                 c_size_t(len(log)), log, None)
            sys.exit(f"the build failed:\n{log.value.decode(errors='replace')}")
        return program

    def set_arguments(self, kernel: c_void_p, launch: dict[str, Any],
                      handles: dict[int, c_void_p]) -> None:
        for index, argument in enumerate(launch["arguments"]):
            if "local" in argument:
                size, value = argument["local"], None
            elif "value" in argument:
                size, value = argument.get("bytes", 4), byref(c_ulong(argument["value"]))
            else:
                size, value = 8, byref(handles[argument.get("same_as", index)])
            call("clSetKernelArg", kernel, index, c_size_t(size), value)

    def read(self, handle: c_void_p, size: int) -> bytes:
        contents = ctypes.create_string_buffer(size)
        call("clEnqueueReadBuffer", self.queue, handle, 1, c_size_t(0), c_size_t(size), contents, 0,
             None, None)
        return contents.raw

    def run(self, launch: dict[str, Any]) -> dict[str, tuple[str, bytes]]:
        kernel = create("clCreateKernel", self.program, launch["kernel"].encode())
        memory = buffers.allocate(launch)
        self.kept += memory.values()
        handles = {index: create("clCreateBuffer", self.context, c_ulong(CL_MEM_USE_HOST_PTR),
                                 c_size_t(buffer.size), c_void_p(buffer.address))
                   for index, buffer in memory.items()}
        self.set_arguments(kernel, launch, handles)
        call("clEnqueueNDRangeKernel", self.queue, kernel, len(launch["global"]),
             sizes(launch["offset"]), sizes(launch["global"]),
             launch["local"] and sizes(launch["local"]), 0, None, None)
        call("clFinish", self.queue)
        return buffers.results(memory, {index: self.read(handles[index], len(buffer.initial))
                                        for index, buffer in memory.items()})


def main(program: str, launches: str, results: str, options: str = "-w") -> None:
    device = Host(Path(program)) if program.endswith(".so") else Device(Path(program), options)
    outputs = []
    for launch in json.loads(Path(launches).read_text()):
        signal.alarm(launch.get("seconds", LAUNCH_SECONDS))
        outputs.append(device.run(launch))
        signal.alarm(0)
    if results.endswith(".pickle"):
        Path(results).write_bytes(pickle.dumps(outputs))
    else:
        Path(results).write_text(json.dumps(
            [{name: buffers.elements(contents, type_name)
              for name, (type_name, contents) in each.items()} for each in outputs]))


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
