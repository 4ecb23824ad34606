"""Builds a binary for the first GPU, launches its kernel `add`, and prints the GPU's copy of it.

usage: load.py FILE [pipe]    With `pipe`, the first argument is one.
"""

import ctypes
import sys
from ctypes import byref, c_size_t, c_ulong, c_void_p
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "random"))
from device import Device, call, create, sizes

BINARY_SIZES, BINARIES = 0x1165, 0x1166

device = Device(Path(sys.argv[1]), "")
kernel = create("clCreateKernel", device.program, b"add")
buffer = create("clCreateBuffer", device.context, c_ulong(0), c_size_t(256), None)
first = create("clCreatePipe", device.context, c_ulong(0), 4, 64, None) if sys.argv[2:] else buffer
for index, argument in enumerate((first, buffer, buffer)):
    call("clSetKernelArg", kernel, index, c_size_t(8), byref(argument))
call("clEnqueueNDRangeKernel", device.queue, kernel, 1, None, sizes([64]), None, 0, None, None)
call("clFinish", device.queue)

size = c_size_t()
call("clGetProgramInfo", device.program, BINARY_SIZES, c_size_t(8), byref(size), None)
copy = ctypes.create_string_buffer(size.value)
call("clGetProgramInfo", device.program, BINARIES, c_size_t(8), byref(ctypes.cast(copy, c_void_p)),
     None)
sys.stdout.buffer.write(copy.raw)
