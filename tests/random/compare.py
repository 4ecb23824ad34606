"""Build and run kernels in several ways, and find where the results differ."""

import json
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .. import buildtree
from .kernel import Kernel, source
from .model import Statement

PATIENCE_SECONDS = 240
Outputs = dict[str, list[int]]


class Failure(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


@dataclass(frozen=True)
class Way:
    """One way to run a kernel: through ioc, or from source on a peer."""

    name: str
    vendors: Path
    ioc: Path | None = None
    simd: str | None = None
    lanes: int | None = None


@dataclass
class Outcome:
    vectorised: int = 0
    failures: list[tuple[Kernel, Failure]] = field(default_factory=list)


def execute(step: str, command: list[str | Path], environment: dict[str, str]) -> str:
    try:
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace",
                              timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{step} hung", f"no end in {PATIENCE_SECONDS} s") from None
    last_words = "\n".join(done.stdout.strip().splitlines()[-12:])
    if done.returncode == -signal.SIGALRM:
        raise Failure(f"{step} hung", "the launch did not finish")
    if done.returncode < 0:
        raise Failure(f"{step} crashed", f"{signal.strsignal(-done.returncode)}\n{last_words}")
    if done.returncode > 0:
        is_source_error = re.search(r":\d+:\d+: error: ", done.stdout)
        raise Failure(f"{step} {'found an error' if is_source_error else 'failed'}", last_words)
    return done.stdout


def run(way: Way, folder: Path) -> tuple[list[Outputs], int]:
    """Returns each kernel's outputs, and how many kernels were vectorised."""
    environment = buildtree.environment(way.vendors, folder, way.simd, way.lanes)
    program, results, vectorised = folder / "kernels.cl", folder / "results.json", 0
    if way.ioc:
        binary = folder / "kernels.ir"
        log = execute(f"the {way.name} build", [way.ioc, f"-simd={way.simd}", f"-input={program}",
                                                f"-ir={binary}", "-bo=-w"], environment)
        program = binary
        vectorised = len(set(re.findall(r'Kernel "(\w+)" was successfully vectorized', log)))
        if way.lanes == 1 and vectorised:
            raise Failure("the one-lane build was vectorised", log)
    execute(f"the {way.name} run", [sys.executable, "-I", Path(__file__).with_name("device.py"),
                                    program, folder / "launches.json", results], environment)
    return json.loads(results.read_text()), vectorised


def first_difference(actual: Outputs, expected: Outputs) -> str | None:
    for name, values in expected.items():
        wrong = [i for i, pair in enumerate(zip(actual[name], values)) if pair[0] != pair[1]]
        if wrong:
            return (f"{name}[{wrong[0]}] is {actual[name][wrong[0]]:#x}, not {values[wrong[0]]:#x}"
                    f" ({len(wrong)} of {len(values)} differ)")
    return None


def compare_together(kernels: list[Kernel], ways: list[Way]) -> Outcome:
    outcome = Outcome()
    with tempfile.TemporaryDirectory(prefix="ioc-random-") as scratch:
        folder = Path(scratch)
        (folder / "kernels.cl").write_text(source(kernels))
        (folder / "launches.json").write_text(json.dumps([kernel.launch for kernel in kernels]))
        runs = [run(way, folder) for way in ways]
    outcome.vectorised = sum(vectorised for _, vectorised in runs)
    for index, kernel in enumerate(kernels):
        for way, (outputs, _) in zip(ways[1:], runs[1:]):
            if difference := first_difference(outputs[index], runs[0][0][index]):
                kind = f"{way.name} differs from {ways[0].name}"
                outcome.failures.append((kernel, Failure(kind, difference)))
                break
    return outcome


def compare(kernels: list[Kernel], ways: list[Way]) -> Outcome:
    """The first way is the oracle."""
    try:
        return compare_together(kernels, ways)
    except Failure as failure:
        if len(kernels) == 1:
            return Outcome(failures=[(kernels[0], failure)])
        singles = [compare([kernel], ways) for kernel in kernels]
        failures = [each for single in singles for each in single.failures]
        together = Failure(f"with the {len(kernels) - 1} seeds after it", str(failure))
        return Outcome(sum(single.vectorised for single in singles),
                       failures or [(kernels[0], together)])


def reduce(kernel: Kernel, ways: list[Way], kind: str, tree: Statement) -> None:
    """Removes each statement of `tree` without which the kernel still fails in the same way."""
    for index in reversed(range(len(tree))):
        statement = tree[index]
        if isinstance(statement, Statement):
            del tree[index]
            if [failure.kind for _, failure in compare([kernel], ways).failures] != [kind]:
                tree.insert(index, statement)
                reduce(kernel, ways, kind, statement)
