"""Build and run kernels on the oracle and in other ways, and find where the results differ."""

import json
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .. import buildtree
from .buffers import elements
from .kernel import Kernel, source
from .model import Statement

PATIENCE_SECONDS = 240
HERE = Path(__file__).parent
Outputs = dict[str, list[int]]
RawOutputs = dict[str, tuple[str, bytes]]

# With no optimisation, so that the oracle shares none of LLVM's passes with ioc either.
CLANG = ["clang-22", "-O0", "-w", "-ffp-contract=off", "-fPIC", "-shared", "-nostdlib",
         "-Wl,-Bsymbolic"]
TRAPS = ["-fsanitize=signed-integer-overflow,array-bounds,float-cast-overflow", "-fsanitize-trap=all"]
AS_AUTHOR_MEANT = "-DOMITTED_BARRIER=barrier(CLK_LOCAL_MEM_FENCE)"
FORMS = {"source": None, "spirv": "-spirv64", "spir": "-spir64"}


class Failure(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind

    def __str__(self) -> str:
        return ": ".join(self.args)


def execute(step: str, command: list[str | Path], environment: dict[str, str] | None = None,
            seconds: int = PATIENCE_SECONDS) -> str:
    try:
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace",
                              timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Failure(f"{step} hung", f"no end in {seconds} s") from None
    last_words = "\n".join(done.stdout.strip().splitlines()[-12:])
    if done.returncode == -signal.SIGALRM:
        raise Failure(f"{step} hung", "the launch did not finish")
    if done.returncode < 0:
        raise Failure(f"{step} crashed", f"{signal.strsignal(-done.returncode)}\n{last_words}")
    if done.returncode > 0:
        is_source_error = re.search(r":\d+:\d+: error: ", done.stdout)
        raise Failure(f"{step} {'found an error' if is_source_error else 'failed'}", last_words)
    return done.stdout


def launch(who: str, program: Path, launches: list[dict[str, object]],
           environment: dict[str, str] | None = None, options: str = "") -> list[RawOutputs]:
    listed, results = program.with_name("launches.json"), program.with_name("results.pickle")
    listed.write_text(json.dumps(launches))
    execute(f"{who}'s run", [sys.executable, "-I", "-S", HERE / "device.py", program, listed,
                             results, options], environment)
    outputs: list[RawOutputs] = pickle.loads(results.read_bytes())
    return outputs


class Oracle:
    def __init__(self, scratch: Path) -> None:
        self.library, items = scratch / "liboracle.so", scratch / "work_items.o"
        execute("the oracle's build", [*CLANG, "-O1", "-ffreestanding", "-c",
                                       HERE / "oracle/work_items.c", "-o", items])
        execute("the oracle's build", [*CLANG, "-cl-std=CL3.0", "-cl-no-stdinc",
                                       HERE / "oracle/builtins.cl", items, "-o", self.library])

    def run(self, kernels: list[Kernel], program: Path) -> list[RawOutputs]:
        compiled = program.with_suffix(".so")
        execute("the oracle's build", [*CLANG, *TRAPS, "-cl-std=CL3.0", AS_AUTHOR_MEANT, program,
                                       self.library, "-o", compiled])
        return launch("the oracle", compiled,
                      [kernel.launch | kernel.oracle_limits for kernel in kernels])


@dataclass(frozen=True)
class Peer:
    """Another OpenCL platform, which builds the source itself."""

    name: str
    vendors: Path
    standard: str

    def run(self, kernels: list[Kernel], program: Path) -> tuple[list[RawOutputs], int]:
        # Peers need not take buffers at odd addresses.
        launches = [kernel.launch | {"arguments": [each | {"gap": 0, "at_end": False, "size": 0}
                                                   for each in kernel.launch["arguments"]]}
                    for kernel in kernels]
        return launch(self.name, program, launches,
                      buildtree.environment(self.vendors, program.parent),
                      f"-w -cl-std={self.standard} {AS_AUTHOR_MEANT}"), 0


@dataclass(frozen=True)
class Ioc:
    ioc: Path
    vendors: Path
    standard: str
    form: str
    simd: str
    lanes: int
    build_seconds: int
    name: str = "ioc"

    def run(self, kernels: list[Kernel], program: Path) -> tuple[list[RawOutputs], int]:
        """Also returns how many kernels were vectorised."""
        environment = buildtree.environment(self.vendors, program.parent, self.simd, self.lanes)
        options, binary = f"-bo=-w -cl-std={self.standard}", program.with_suffix(".ir")
        if option := FORMS[self.form]:
            module = program.with_suffix(f".{self.form}")
            execute(f"ioc's {option}", [self.ioc, "-cmd=compile", f"-input={program}", options,
                                        f"{option}={module}"], environment, self.build_seconds)
            program, options = module, "-bo=-w"
        log = execute("ioc's build", [self.ioc, f"-simd={self.simd}", f"-input={program}", options,
                                      f"-ir={binary}"], environment, self.build_seconds)
        vectorised = len(set(re.findall(r'Kernel "(\w+)" was successfully vectorized', log)))
        if self.lanes == 1 and vectorised:
            raise Failure("the one-lane build was vectorised", log)
        launches = [kernel.launch for kernel in kernels]
        return launch(self.name, binary, launches, environment), vectorised


@dataclass
class Outcome:
    vectorised: int = 0
    failures: list[tuple[Kernel, Failure]] = field(default_factory=list)


def first_difference(actual: Outputs, expected: Outputs) -> str | None:
    for name, values in expected.items():
        wrong = [i for i, pair in enumerate(zip(actual[name], values)) if pair[0] != pair[1]]
        if wrong:
            return (f"{name}[{wrong[0]}] is {actual[name][wrong[0]]:#x}, not {values[wrong[0]]:#x}"
                    f" ({len(wrong)} of {len(values)} differ)")
    return None


def first_raw_difference(actual: RawOutputs, expected: RawOutputs) -> str | None:
    names = [name for name in expected if actual[name] != expected[name]]
    return first_difference(*({name: elements(each[name][1], each[name][0]) for name in names}
                              for each in (actual, expected)))


def compare_together(kernels: list[Kernel], oracle: Oracle, ways: list[Ioc | Peer]) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="ioc-random-") as scratch:
        program = Path(scratch) / "kernels.cl"
        program.write_text(source(kernels))
        expected = oracle.run(kernels, program)
        runs = [way.run(kernels, program) for way in ways]
    outcome = Outcome(sum(vectorised for _, vectorised in runs))
    for index, kernel in enumerate(kernels):
        for way, (outputs, _) in zip(ways, runs):
            if difference := first_raw_difference(outputs[index], expected[index]):
                failure = Failure(f"{way.name} differs from the oracle", difference)
                outcome.failures.append((kernel, failure))
                break
    return outcome


def compare(kernels: list[Kernel], oracle: Oracle, ways: list[Ioc | Peer]) -> Outcome:
    try:
        return compare_together(kernels, oracle, ways)
    except Failure as failure:
        if len(kernels) == 1:
            return Outcome(failures=[(kernels[0], failure)])
        singles = [compare([kernel], oracle, ways) for kernel in kernels]
        failures = [each for single in singles for each in single.failures]
        together = Failure(f"with the {len(kernels) - 1} seeds after it", str(failure))
        return Outcome(sum(single.vectorised for single in singles),
                       failures or [(kernels[0], together)])


def reduce(kernel: Kernel, oracle: Oracle, ways: list[Ioc | Peer], kind: str, tree: Statement) -> None:
    """Removes each statement of `tree` without which the kernel still fails in the same way."""
    for index in reversed(range(len(tree))):
        statement = tree[index]
        if isinstance(statement, Statement):
            del tree[index]
            if [failure.kind for _, failure in compare([kernel], oracle, ways).failures] != [kind]:
                tree.insert(index, statement)
                reduce(kernel, oracle, ways, kind, statement)
