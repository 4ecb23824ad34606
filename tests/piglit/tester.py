"""Run piglit's test programs, and read their verdicts."""

import json
import os
import subprocess
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PIGLIT = Path(os.environ.get("PIGLIT_DIR", "/usr/lib/x86_64-linux-gnu/piglit"))
PROGRAM_TESTER = PIGLIT / "bin" / "cl-program-tester"
PATIENCE_SECONDS = 180


@dataclass
class Test:
    name: str
    command: list[str | Path]


@dataclass
class Verdict:
    result: str  # pass, fail, skip, warn, crash, timeout or uncompiled
    output: str


def program_test(name: str, path: Path) -> Test:
    return Test(name, [PROGRAM_TESTER, path])


def judge(output: str, status: int, strict: bool) -> str:
    reports = [line.removeprefix("PIGLIT: ") for line in output.splitlines()
               if line.startswith("PIGLIT: ")]
    if status < 0 or not reports or not reports[-1].startswith('{"result"'):
        return "crash"
    result: str = json.loads(reports[-1])["result"]
    if result == "pass" and status != 0:
        return "fail"
    # piglit passes a file even though it skipped some of the tests in it.
    if strict and result == "pass" and any(report.endswith('"skip"}}') for report in reports):
        return "skip"
    return result


def run_one(test: Test, environment: dict[str, str], strict: bool) -> Verdict:
    try:
        done = subprocess.run(test.command, env={**environment, "PIGLIT_SOURCE_DIR": str(PIGLIT)},
                              cwd=PIGLIT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, errors="replace", timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return Verdict("timeout", "")
    return Verdict(judge(done.stdout, done.returncode, strict), done.stdout)


def excerpt(output: str) -> list[str]:
    lines = output.splitlines()
    complaints = [line for line in lines if "error" in line.lower() or '"fail"' in line]
    return complaints[:8] or lines[-8:]


def run_all(tests: list[Test], environment: dict[str, str], strict: bool,
            expected: dict[str, str] | None = None,
            run: Callable[[Test, dict[str, str], bool], Verdict] = run_one) -> bool:
    """Prints the tests that did not pass, and the counts. If `strict`, a skip is a failure.

    With `expected`, the tests that it names must have those results, and all others must pass.
    One that another compiler could not compile is only counted.
    """
    counts: Counter[str] = Counter()
    surprises = 0
    tolerated = {"pass"} if strict else {"pass", "skip"}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = pool.map(lambda test: run(test, environment, strict), tests)
        for test, verdict in zip(tests, verdicts):
            counts[verdict.result] += 1
            accepted = tolerated if expected is None else {expected.get(test.name, "pass")}
            if verdict.result not in {*accepted, "uncompiled"}:
                surprises += 1
                print(f"{verdict.result}: {test.name} (unexpected)")
                print("".join(f"    {line}\n" for line in excerpt(verdict.output)), end="",
                      flush=True)
            elif verdict.result != "pass":
                print(f"{verdict.result}: {test.name}", flush=True)
    print(f"{len(tests)} tests: " + ", ".join(f"{n} {result}" for result, n in counts.most_common()))
    return counts["uncompiled"] < len(tests) and not surprises
