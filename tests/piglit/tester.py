"""Run piglit's test programs, and read their verdicts."""

import json
import os
import subprocess
from collections import Counter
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
    result: str  # pass, fail, skip, warn, crash or timeout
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


def run_all(tests: list[Test], environment: dict[str, str], strict: bool) -> bool:
    """Prints the tests that did not pass, and the counts. If `strict`, a skip is a failure."""
    counts: Counter[str] = Counter()
    accepted = {"pass"} if strict else {"pass", "skip"}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = pool.map(lambda test: run_one(test, environment, strict), tests)
        for test, verdict in zip(tests, verdicts):
            counts[verdict.result] += 1
            if verdict.result != "pass":
                print(f"{verdict.result}: {test.name}", flush=True)
            if verdict.result not in accepted:
                print("".join(f"    {line}\n" for line in excerpt(verdict.output)), end="")
    print(f"{len(tests)} tests: " + ", ".join(f"{n} {result}" for result, n in counts.most_common()))
    return bool(tests) and set(counts) <= accepted
