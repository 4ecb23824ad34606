"""Kernels of any length. Every step feeds the result, so that none can be optimised away."""

import random
from typing import Callable

VALUES = 8


def kernel(count: int, step: Callable[[int, str, str, str], str]) -> str:
    """`step` writes the code that changes the first of three variables by the other two."""
    names = [f"v{i}" for i in range(VALUES)]
    choose = random.Random(1)
    lines = ["size_t id = get_global_id(0);",
             "uint lid = get_local_id(0), size = get_local_size(0);"]
    lines += [f"float {name} = in[id + {i} * n];" for i, name in enumerate(names)]
    for i in range(count):
        target = names[i % VALUES]
        lines.append(step(i, target, *choose.sample([n for n in names if n != target], 2)))
    lines.append(f"out[id] = {' + '.join(names)};")
    return ("kernel void generated(global float *out, global const float *in, uint n,\n"
            "                      local float *shared)\n{\n    " + "\n    ".join(lines) + "\n}\n")


def statements(count: int) -> str:
    forms = ["{a} = {a} * {b} + {c};", "{a} = fmin({a}, {b}) - {i}.5f * {c};",
             "{a} += {b} * in[id + {i}];", "{a} = {a} > {b} ? {c} : {a} + {i};",
             "{a} = fabs({a} - {b}) * {c};"]
    return kernel(count, lambda i, a, b, c: forms[i % len(forms)].format(i=i, a=a, b=b, c=c))


def branches(count: int) -> str:
    forms = ["if ({b} > {c}) {a} += in[id + {i}]; else {a} *= {b};",
             "if ({a} < {b}) {{ out[id + {i} * n] = {c}; {a} -= {c}; }}",
             "for (uint k = 0; k < n && {a} < {b}; k++) {a} += {c} * in[k + {i}];"]
    return kernel(count, lambda i, a, b, c: forms[i % len(forms)].format(i=i, a=a, b=b, c=c))


def barriers(count: int) -> str:
    """Each step passes a value through one half of the local array, and the next the other."""
    return kernel(count, lambda i, a, b, c: (
        f"shared[{i % 2} * size + lid] = {b}; barrier(CLK_LOCAL_MEM_FENCE); "
        f"{a} += {c} * shared[{i % 2} * size + min(lid + {i % 7 + 1}, size - 1)];"))


def shuffles(count: int) -> str:
    """Half of them may be skipped, as in the last tile of a matrix product."""
    forms = ["{a} += {b} * intel_sub_group_shuffle({c}, {lane});",
             "if (n > {i}) {a} -= intel_sub_group_shuffle({b}, {lane});"]
    return kernel(count, lambda i, a, b, c: forms[i % len(forms)].format(
        i=i, a=a, b=b, c=c, lane=i % 8))


def maths(count: int) -> str:
    return kernel(count, lambda i, a, b, c: (
        f"{a} = pow(fabs(sin((double){b} + {i})) + 1, 1.5) + log((double){c} * {c} + 1);"))


def calls(count: int) -> str:
    """A long function that is called from many places, as a hash's rounds are."""
    rounds = "".join(f"    a = rotate(a + (b ^ {i * 2654435761 % 2**32}u), {i % 31 + 1}u); b += a;\n"
                     for i in range(64))
    return (f"uint mix_up(uint a, uint b)\n{{\n{rounds}    return a ^ b;\n}}\n"
            + kernel(count, lambda _, a, b, c: f"{a} += mix_up(as_uint({b}), as_uint({c}));"))


def byte_stores(count: int) -> str:
    """An unrolled copy under a mask, to a place that differs for each work-item."""
    return f"""kernel void generated(global uchar *out, global const uchar *in, global const int *at)
{{
    int id = get_global_id(0);
    if (at[id] < 0)
        return;
#pragma unroll
    for (int i = 0; i < {count}; i++)
        out[at[id] + i] = in[id * {count} + i];
}}
"""


# Each shape with the count of its short kernel.
SHAPES = {"statements": (statements, 200), "branches": (branches, 20), "barriers": (barriers, 10),
          "shuffles": (shuffles, 20), "maths": (maths, 20), "calls": (calls, 20),
          "byte stores": (byte_stores, 50)}
