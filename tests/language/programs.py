"""The self-checking programs in this folder, and how to launch them."""

import re
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent
GROUPS, GROUP_SIZE = 3, 20  # as in check.h
ITEMS = GROUPS * GROUP_SIZE
LANGUAGES = {"half.cl": "CL1.2", "generic.cl": "CL2.0", "atomics.cl": "CL3.0",
             "optional.cl": "CL3.0", "classes.cl": "CLC++", "constructors.cl": "CLC++2021",
             "names.cl": "CL1.2", "overloads.cl": "CLC++", "from_c.cl": "CL1.2",
             "sub_groups.cl": "CL2.0", "bit_fields.cl": "CL1.2", "float_atomics.cl": "CL3.0",
             "intel_sub_groups.cl": "CL1.2"}
THROUGH_SPIRV = [name for name in LANGUAGES if name != "constructors.cl"]
PORTABLE = [name for name in THROUGH_SPIRV if name not in ("bit_fields.cl", "float_atomics.cl",
                                                           "intel_sub_groups.cl")]


def launches_of(source):
    """For tests/random/device.py."""
    expanded = subprocess.run(["cc", "-E", "-xc", "-I", FOLDER, source], capture_output=True,
                              text=True, check=True).stdout
    arguments = [{"type": "uint", "count": ITEMS, "output": "failed"},
                 {"type": "ulong", "count": ITEMS, "output": "scratch"}]
    return [{"kernel": name, "seed": 1, "global": [ITEMS], "local": [GROUP_SIZE], "offset": [0],
             "arguments": arguments} for name in re.findall(r"(\w+)\(global uint \*failed", expanded)]
