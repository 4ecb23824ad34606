"""Each folder includes only what the tables of docs/architecture.md let it use."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE = re.compile(r"^\| (?:Folder|In `(\S+/)`) \|.*\| May use \|\n.*\n((?:\|.*\n)+)", re.M)
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<(?:llvm|clang|lld)(?:-c)?/)', re.M)


def read_tables():
    """Maps the folder that each table divides to its rows: a folder, and what that may use."""
    tables = {}
    for base, rows in TABLE.findall((ROOT / "docs/architecture.md").read_text()):
        tables[base] = {}
        for row in rows.splitlines():
            folders, *_, uses = row.strip("|").split("|")
            allowed = [base + name for name in re.findall(r"`(.+?)`", uses)]
            allowed += ["LLVM"] * ("LLVM" in uses) + [""] * ("anything" in uses)
            for folder in re.findall(r"`(.+?)`", folders):
                tables[base][base + folder] = tuple(allowed)
    return tables


def read_sources():
    """Maps each source file to its text. A folder without a row is read if the build enters it."""
    entered = (ROOT / "CMakeLists.txt").read_text().replace(")", " ").replace("(", " ").split()
    return {str(path.relative_to(ROOT)): path.read_text(errors="replace")
            for folder in ROOT.iterdir()
            if folder.name != "tests" and (folder.name in entered or folder.name + "/" in TABLES[""])
            for path in folder.rglob("*") if path.suffix in (".c", ".cpp", ".h", ".cl")}


def includes_of(source, text):
    """The project's files, by their paths from its root, and "LLVM"."""
    for name in INCLUDE.findall(text):
        if not name:
            yield "LLVM"
        for path in ((ROOT / source).parent / name, ROOT / name):
            if path.is_file():
                yield str(path.resolve().relative_to(ROOT))
                break


def is_below(path, base):
    return path.startswith(base) and "/" in path[len(base):] if base else True


def faults(sources):
    found = set()
    for source, text in sources.items():
        for base, rows in TABLES.items():
            if not is_below(source, base):
                continue
            own = max(filter(source.startswith, rows), key=len, default=None)
            if not own:
                found.add(f"{source} is in no row")
                continue
            found |= {f"{source} includes {used}" for used in includes_of(source, text)
                      if is_below(used, base) and not used.startswith((own, *rows[own]))}
    return sorted(found)


TABLES = read_tables()


class Folders(unittest.TestCase):
    maxDiff = None

    def test_the_tree_keeps_to_the_tables(self):
        sources = read_sources()
        self.assertIn("codegen-cpu/pipeline.c", sources)
        self.assertEqual(faults(sources), [])

    def test_the_tables_name_what_exists(self):
        names = {name for rows in TABLES.values() for own in rows for name in (own, *rows[own])}
        self.assertEqual([name for name in names - {"LLVM"} if not (ROOT / name).exists()], [])

    def test_what_must_stay_apart_is_reported(self):
        cases = [("runtime-loader/cpu/x.c", "frontend/frontend.h"),
                 ("runtime-loader/cpu/x.c", "support/arena.h"),
                 ("runtime-loader/sched/x.c", "runtime-loader/api/device_program.h"),
                 ("codegen-gpu/amd/x.c", "frontend/frontend.h"),
                 ("ir/x.c", "portable/spirv/spirv.h")]
        cases += [(f"codegen-cpu/{early}/x.c", f"codegen-cpu/{late}/{late}.h")
                  for early in ("analysis", "plan")
                  for late in ("transform", "widen", "entry", "finish")]
        for source, used in cases:
            self.assertEqual(faults({source: f'#include "{used}"'}), [f"{source} includes {used}"])
        self.assertEqual(faults({"targets/x.c": "#include <llvm-c/Core.h>"}),
                         ["targets/x.c includes LLVM"])
        self.assertEqual(faults({"targets/x.c": '#include "../ir/cfg.h"'}),
                         ["targets/x.c includes ir/cfg.h"])
        self.assertEqual(faults({"codegen-cpu/new/x.c": ""}), ["codegen-cpu/new/x.c is in no row"])


if __name__ == "__main__":
    unittest.main()
