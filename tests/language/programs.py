"""The self-checking programs in this folder, and how to launch them."""

import re
from pathlib import Path

FOLDER = Path(__file__).parent
GROUPS, GROUP_SIZE = 3, 20  # as in check.h
ITEMS = GROUPS * GROUP_SIZE
LANGUAGES = {"half.cl": "CL1.2", "generic.cl": "CL2.0", "atomics.cl": "CL3.0",
             "optional.cl": "CL3.0", "classes.cl": "CLC++", "constructors.cl": "CLC++2021",
             "names.cl": "CL1.2", "overloads.cl": "CLC++", "from_c.cl": "CL1.2",
             "sub_groups.cl": "CL2.0"}
PORTABLE = [name for name in LANGUAGES if name != "constructors.cl"]


def launches_of(source):
    """For tests/random/device.py."""
    arguments = [{"type": "uint", "count": ITEMS, "output": "failed"},
                 {"type": "ulong", "count": ITEMS, "output": "scratch"}]
    return [{"kernel": name, "seed": 1, "global": [ITEMS], "local": [GROUP_SIZE], "offset": [0],
             "arguments": arguments} for name in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.M)]
