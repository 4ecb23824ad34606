"""Each command of docs/tutorial.md does what the page says."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from harness import IOC, ROOT, IocTest

sys.path.insert(0, str(ROOT))
from tests import buildtree

PAGE = (ROOT / "docs/tutorial.md").read_text()


def pattern(shown):
    """`...` is any text in a line or, alone, any lines. Any run of blanks is like another."""
    lines = [r"(?:.*\n)*" if line == "..." else
             ".*".join(" +".join(map(re.escape, re.split(" +", part))) for part in re.split(r" *\.\.\. *", line))
             + r"\n" for line in shown.splitlines()]
    return rf"\A{''.join(lines)}\Z"


class Tutorial(IocTest):
    def test_commands(self):
        for name, source in re.findall(r"`(\w+\.cl)`:\n\n```c\n(.*?)```", PAGE, re.S):
            self.write(name, source)
        build = Path(IOC).parents[1]
        environment = buildtree.environment(buildtree.write_icd(build, self.folder), self.folder)
        environment["PATH"] = f"{build / 'bin'}:{environment['PATH']}"
        session = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.S))
        steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", session, re.M)
        self.assertEqual(len(steps), PAGE.count("\n$ "))
        self.assertGreater(len(steps), 5)
        for command, shown in steps:
            with self.subTest(command):
                result = subprocess.run(command, shell=True, cwd=self.folder, env=environment, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
                self.assertEqual(result.returncode, 0, result.stdout)
                self.assertRegex(result.stdout, pattern(shown))


if __name__ == "__main__":
    unittest.main()
