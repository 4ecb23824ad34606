"""OpenCL C that calls the built-in functions, made from Clang's declarations of them."""

import os
import re
import subprocess
from pathlib import Path

ATOMICS = [f"{space}_int32_{kind}_atomics" for space in ("global", "local")
           for kind in ("base", "extended")] + ["int64_base_atomics", "int64_extended_atomics"]
EXTENSIONS = ["fp16", "fp64", "3d_image_writes", *ATOMICS]
CALLS_IN_KERNEL = 40


def declarations():
    """Yields the result, name and parameter types of each overload in OpenCL C 1.2."""
    clang = Path(os.environ["LLVM_BINDIR"]) / "clang"
    extensions = "-cl-ext=-all," + ",".join("+cl_khr_" + name for name in EXTENSIONS)
    header = subprocess.run(
        [clang, "--target=spir64", "-xcl", "-cl-std=CL1.2", "-cl-no-stdinc", "-Xclang", extensions,
         "-Xclang", "-finclude-default-header", "-E", "-P", "-"],
        input="", stdout=subprocess.PIPE, text=True, check=True).stdout
    header = re.sub(r"__attribute__\(\((\w+)\)\)", r"@\1", header)
    for result, name, parameters in re.findall(
            r"^([\w @]*@overloadable[\w @]*?) (\w+) ?\(([^()]*)\);", header, re.MULTILINE):
        types = [] if parameters in ("", "void") else parameters.split(",")
        yield (re.sub(r"@\w+", "", result).strip(), name,
               [re.match(r".*\*|\s*(?:const |unsigned |\w+_only )*\w+", kind, re.S)[0].strip()
                for kind in types])


def argument(kind, slot, images):
    if "image" in kind:
        return images.setdefault(kind, f"image{len(images)}")
    if "event_t" in kind:
        return "&event" if "*" in kind else "event"
    if "sampler_t" in kind:
        return "sampler"
    if "*" not in kind:
        return f"*(global {kind} *)(g + {slot})"
    space = re.search(r"global|local|constant|$", kind)[0] or "private"
    return f"({kind}){space[0]}"


def kernel(number, overloads):
    images, lines = {}, []
    for row, (result, name, types) in enumerate(overloads):
        call = f"{name}({', '.join(argument(kind, i, images) for i, kind in enumerate(types))})"
        target = {"void": "", "event_t": "event = "}.get(
            result, f"*(global {result} *)(g + {4 + row}) = ")
        lines.append(f"    {target}{call};\n")
    parameters = "".join(f", {kind} {name}" for kind, name in images.items())
    return (f"kernel void calls{number}(global long16 *g, local long16 *l, constant long16 *c,\n"
            f"                   sampler_t sampler{parameters}) {{\n"
            f"    long16 p[2] = {{g[0], g[1]}};\n    event_t event = 0;\n"
            f"{''.join(lines)}    g[3] = p[0];\n}}\n")


def source(every):
    """Calls one in `every` overloads of each function, and all of those for images and atomics.
    Returns the source and the number of calls."""
    groups = {}
    for overload in declarations():
        family = re.sub(r"^(convert|vload|vstore)(a?_half)?.*", r"\1\2", overload[1])
        groups.setdefault(family, []).append(overload)
    chosen = []
    for family, overloads in groups.items():
        step = 1 if re.search("image|atom", family) else every
        chosen += overloads[min(step, len(overloads)) // 2::step]
    text = "".join(f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n" for name in EXTENSIONS)
    for start in range(0, len(chosen), CALLS_IN_KERNEL):
        text += kernel(start, chosen[start:start + CALLS_IN_KERNEL])
    return text, len(chosen)
