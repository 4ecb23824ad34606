"""Launches kernels.cl's kernels, checks them against NumPy, and prints what it sees as JSON.

usage: app.py PROGRAM LAUNCHES.json

A launch has a `kernel`, `n` and a `size`. It may have a `local` size, an `offset`, a number of `times`,
and the byte at which `in` lies in the same allocation as `out`.
"""

import json
import sys
from pathlib import Path

import numpy
import pyopencl as cl

COUNT = 4096
device = cl.get_platforms()[0].get_devices(cl.device_type.GPU)[0]
context = cl.Context([device])
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
path = Path(sys.argv[1])
program = (cl._cl._Program(context, path.read_text()) if path.suffix == ".cl"
           else cl._cl._Program(context, [device], [path.read_bytes()]))
program._build(b"", None)


def apply(launch, out, given):
    n, (width, *rest) = launch["n"], launch["size"]
    if launch["kernel"] == "add":
        first = launch.get("offset", [0])[0]
        out[first:min(n, first + width)] += given[first:min(n, first + width)] + width
    elif launch["kernel"] == "count":
        out[:n] += numpy.bincount(given[:width] % n, minlength=n)
    else:
        depth = n if launch["kernel"] == "product" else 4
        y, x, k = numpy.ogrid[:rest[0], :width, :depth]
        sums = (given[y * n + k] * given[k * n + x]).sum(2)
        if launch["kernel"] == "product":
            out[:sums.size] += sums.ravel()
        else:
            out[:sums.size] = (sums + x[..., 0] // 4 + 10 * (rest[0] // 4) + 400).ravel()


def run(launch):
    memory = numpy.random.default_rng(1).integers(0, 100, 2 * COUNT, numpy.int32)
    whole = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=memory)
    start = launch.get("in", 4 * COUNT)
    out, given = whole.get_sub_region(0, 4 * COUNT), whole.get_sub_region(start, 4 * COUNT)
    kernel = cl._cl.Kernel(program, launch["kernel"])
    for index, value in enumerate([out, given, numpy.int32(launch["n"]), cl.LocalMemory(64)][:kernel.num_args]):
        kernel.set_arg(index, value)
    for _ in range(launch.get("times", 1)):
        cl.enqueue_nd_range_kernel(queue, kernel, launch["size"], launch.get("local"),
                                   launch.get("offset")).wait()
        apply(launch, memory[:COUNT], memory[start // 4:][:COUNT].copy())
    actual = numpy.empty_like(memory)
    cl.enqueue_copy(queue, actual, whole)
    assert (actual == memory).all(), launch
    return [kernel.num_args, kernel.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, device)]


print(json.dumps([sorted(program.get_info(cl.program_info.KERNEL_NAMES).split(";")),
                  *map(run, json.loads(Path(sys.argv[2]).read_text()))]))
