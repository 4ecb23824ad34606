"""Take from libclc the functions that the library declares as libclc_NAME, as spir64 IR.

libclc's plain NVPTX build is generic code: only its calling convention, the number of its
constant address space and its attributes tie it to that target.
"""

import argparse
import re
import subprocess
from pathlib import Path

PREFIX = "libclc_"

# Patterns and their replacements, applied in order to each line.
RETARGETING = [
    (r"^(target |attributes |!).*", ""),
    (r",? ![\w.]+ !\d+", ""),
    (r" #\d+", ""),
    (r"\baddrspace\(4\)", "addrspace(2)"),
    (r"\b(fastcc|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc) ", ""),
    (r"^define (?:dso_local |hidden |internal |linkonce_odr )*(.*) \{$",
     r"define linkonce_odr spir_func \1 alwaysinline nounwind {"),
    (r"\bcall (?!.*@llvm\.)", "call spir_func "),
    (r".*@llvm\.assume.*", ""),
]


def wanted_symbols(library: str) -> dict[str, str]:
    """Map libclc's mangled names to those that the library uses."""
    symbols = {}
    for length, rest in re.findall(rf"^declare .*@_Z(\d+){PREFIX}(\w+)\(", library, re.MULTILINE):
        symbols[f"_Z{int(length) - len(PREFIX)}{rest}"] = f"_Z{length}{PREFIX}{rest}"
    return symbols


def extract(opt: str, libclc: str, symbols: list[str]) -> str:
    command = [opt, "-S", "-passes=internalize,globaldce", libclc,
               "-internalize-public-api-list=" + ",".join(symbols)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def retarget(module: str, symbols: dict[str, str]) -> str:
    for pattern, replacement in RETARGETING:
        module = re.sub(pattern, replacement, module, flags=re.MULTILINE)
    return re.sub(r"(?<=@)_Z\w+", lambda name: symbols.get(name[0], PREFIX + name[0]), module)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opt", help="LLVM's opt program")
    parser.add_argument("libclc", help="libclc's nvptx64--.bc")
    parser.add_argument("library", type=Path, help="our library, as LLVM text")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    library = args.library.read_text()
    symbols = wanted_symbols(library)
    target = "".join(re.findall(r"^target .*\n", library, re.MULTILINE))
    module = extract(args.opt, args.libclc, list(symbols))
    args.output.write_text(target + retarget(module, symbols))


if __name__ == "__main__":
    main()
