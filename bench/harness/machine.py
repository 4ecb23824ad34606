"""What the figures were measured on."""

import os
import platform
import re
from pathlib import Path


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else platform.machine()


def cores() -> int:
    return len(os.sched_getaffinity(0))


def physical_cores() -> int:
    """Counts the hardware threads of one core as one, where the system says which they are."""
    lists = [Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
             for cpu in os.sched_getaffinity(0)]
    return len({path.read_text() if path.exists() else path for path in lists})
