"""An application that builds from source, and prints what it sees as JSON.

usage: app.py PROGRAMS.json

A program has a `source` or an `il` file, and may have `options`, `constants`, and `parts` to compile
and link with `headers`. Its kernel `k` takes a buffer and a number.
"""

import json
import os
import sys
import warnings
from pathlib import Path

import numpy
import pyopencl as cl

warnings.simplefilter("ignore")
kind = cl.device_type.GPU if "IOC_TEST_ON_GPU" in os.environ else cl.device_type.DEFAULT
device = cl.get_platforms()[0].get_devices(kind)[0]
context = cl.Context([device])
queue = cl.CommandQueue(context)


class BuildError(Exception):
    pass


def build(about):
    options = about.get("options", "")
    if "parts" in about:
        headers = [(name, cl.Program(context, text)._get_prg())
                   for name, text in about.get("headers", {}).items()]
        parts = [cl.Program(context, part)._get_prg() for part in about["parts"]]
        for part in parts:
            part.compile(options.encode(), None, headers)
        return cl._cl._Program.link(context, parts, b"", None)
    if "il" in about:
        program = cl._cl._create_program_with_il(context, Path(about["il"]).read_bytes())
        for number, value in about.get("constants", []):
            program.set_specialization_constant(number, numpy.int32(value))
    elif about.get("is_cached"):
        return cl.Program(context, about["source"]).build(options.split())._get_prg()
    else:
        program = cl._cl._Program(context, about["source"])
    try:
        program._build(options.encode(), None)
    except cl.Error:
        raise BuildError(program.get_build_info(device, cl.program_build_info.LOG)) from None
    return program


def run(about):
    try:
        program = build(about)
    except (cl.Error, BuildError) as error:
        return {"error": str(error)}
    kernel = cl._cl.Kernel(program, "k")
    seen = {"names": program.get_info(cl.program_info.KERNEL_NAMES),
            "status": program.get_build_info(device, cl.program_build_info.STATUS),
            "type": program.get_build_info(device, cl.program_build_info.BINARY_TYPE),
            "owns": kernel.get_info(cl.kernel_info.PROGRAM).int_ptr == program.int_ptr,
            "has_binary": bool(program.get_info(cl.program_info.BINARIES)[0]),
            "compiles": [device.compiler_available, device.linker_available]}
    if "source" in about and not about.get("is_cached"):
        seen["source"] = program.get_info(cl.program_info.SOURCE).rstrip("\0")
        seen["options"] = program.get_build_info(device, cl.program_build_info.OPTIONS)
    if "-cl-kernel-arg-info" in about.get("options", ""):
        seen["argument"] = kernel.get_arg_info(1, cl.kernel_arg_info.NAME)
    del program
    values = numpy.zeros(4, numpy.int32)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    kernel.set_arg(0, buffer)
    for number in about.get("numbers", [1]):
        kernel.set_arg(1, numpy.int32(number))
        cl.enqueue_nd_range_kernel(queue, kernel, (4,), None)
    cl.enqueue_copy(queue, values, buffer)
    return {**seen, "value": int(values[3])}


print(json.dumps([run(about) for about in json.loads(Path(sys.argv[1]).read_text())]))
