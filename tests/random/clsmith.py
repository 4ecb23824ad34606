"""Kernels that CLSmith wrote. The first line of each says how to launch it."""

import math
import re
from pathlib import Path
from typing import Any

from .kernel import Kernel
from .model import Statement

ORACLE_SECONDS = 2  # nothing bounds their loops


def with_headers(path: Path) -> str:
    """The file's text in one piece, so that a failing kernel can be kept alone."""
    return re.sub(r'^#include "(.+)"', lambda match: with_headers(path.with_name(match[1])),
                  path.read_text(), flags=re.M)


def arguments(words: list[str], size: list[int], local: list[int]) -> list[dict[str, Any]]:
    items = math.prod(size)
    groups = items // math.prod(local)

    def filled(type_name: str, count: int, first: int = 0, step: int = 0) -> dict[str, Any]:
        return {"type": type_name, "count": count, "series": [first, step], "scratch": True}

    listed = [filled("ulong", items) | {"output": "result"}]
    if "--atomics" in words:
        listed += [filled("uint", int(words[words.index("--atomics") + 1]) * groups)] * 2
    optional = {"---atomic_reductions": filled("uint", groups),
                "---emi": filled("uint", 1024, 1024, -1),
                "---fake_divergence": filled("uint", max(size), 10, 1),
                "---inter_thread_comm": filled("ulong", items, 1)}
    return listed + [argument for word, argument in optional.items() if word in words]


def read(folder: Path, seed: int) -> Kernel:
    path = folder / f"{seed}.cl"
    text = with_headers(path)
    words = text.partition("\n")[0].split()
    if "-g" not in words or "-l" not in words:
        raise OSError(f"{path} does not start with CLSmith's line of sizes")
    size, local = ([int(each) for each in words[words.index(option) + 1].split(",")]
                   for option in ("-g", "-l"))
    if re.search(r"__local uint32_t lb_\d+\[32\]", text):
        # --barriers gives each work-item one of 32 words, whatever sizes the first line has.
        size, local = [256, 1, 1], [32, 1, 1]
    launch = {"kernel": "entry", "seed": seed, "global": size, "local": local,
              "offset": [0] * len(size), "arguments": arguments(words, size, local)}
    return Kernel(seed, f"clsmith{seed}", Statement(), launch, text, {"seconds": ORACLE_SECONDS})
