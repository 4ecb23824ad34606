"""Each folder of the runtime includes only those that docs/runtime.md lists below it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ORDER = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/runtime.md").read_text(), re.M)

sources = sorted((ROOT / "runtime-loader").rglob("*.[ch]"))
assert {source.parent.name for source in sources} == set(ORDER), ORDER
upward = [f"{source.relative_to(ROOT)} includes {used}/" for source in sources
          for used in re.findall(r'#include "runtime-loader/(\w+)/', source.read_text())
          if ORDER.index(used) < ORDER.index(source.parent.name)]
assert not upward, "\n".join(upward)
