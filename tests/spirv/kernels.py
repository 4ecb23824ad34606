"""The project's benchmark kernels and cases, joined so that few runs of a tool cover them."""

import re

from sources import BENCHMARKS, CASES

FILES = BENCHMARKS + CASES


def own_names(text):
    """The names that a file declares outside any function."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*|^#[^\n]*|__attribute__\(\(.*?\)\)+", "",
                  text.replace("\\\n", ""), flags=re.S | re.M)
    tags = re.findall(r"\b(?:struct|union|enum) +(\w+)\s*\{", text)
    for pattern in (r"\{[^{}]*\}", r"\([^()]*\)", r"\[[^][]*\]"):
        while (shorter := re.sub(pattern, "@", text)) != text:
            text = shorter
    return set(tags + re.findall(r"\b([A-Za-z_]\w*)\s*[@;=,]", text)) - {"struct", "union", "enum"}


def joined(paths):
    """Returns one program, in which each file's names end in its number, and its kernels."""
    program, kernels = "", []
    for number, path in enumerate(paths):
        text = path.read_text()
        names = sorted(own_names(text))
        code = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
        kernels += [f"{name}_{number}" for name in
                    re.findall(r"kernel\s+(?:__attribute__\(\(.*?\)\)+\s*)?void\s+(\w+)", code)]
        program += "".join(f"#define {name} {name}_{number}\n" for name in names)
        program += f'#include "{path}"\n'
        program += "".join(f"#undef {name}\n"
                           for name in names + re.findall(r"^#define (\w+)", text, re.M))
    return program, kernels
