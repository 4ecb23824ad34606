"""The metadata of a code object."""

import re


def read_kernels(notes):
    """The kernels in llvm-readelf's YAML, by name. Each has its own keys, and a list of args."""
    kernels = []
    for line in notes.partition("amdhsa.kernels:")[2].partition("\namdhsa.")[0].splitlines():
        if line.startswith("  - "):
            kernels.append({"args": []})
        if match := re.fullmatch(r"  [- ] \.(\w+): *(.*)", line):
            key = match[1]
            kernels[-1][key] = match[2].strip("'") or []
        elif match := re.fullmatch(r"      ([- ]) \.(\w+): *(.*)", line):
            if match[1] == "-":
                kernels[-1]["args"].append({})
            kernels[-1]["args"][-1][match[2]] = match[3].strip("'")
        elif line.startswith("      - "):
            kernels[-1][key].append(line[8:])
    return {kernel["name"]: kernel for kernel in kernels}
