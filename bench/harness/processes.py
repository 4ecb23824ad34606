"""Runs other programs: once for their output or their cost, or in turns to be timed."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional, Sequence, Union

LAUNCHES_PER_TURN = 4
TURN_SECONDS = 0.25  # a turn starts no launch after this long
PAUSE_SECONDS = 0.005
PATIENCE_SECONDS = 120


class Failure(Exception):
    """A kernel did not build, did not run, or gave a wrong result."""


@dataclass
class Command:
    label: str
    words: Sequence[Union[str, Path]]
    variables: dict[str, str] = field(default_factory=dict)
    one_core: bool = False

    def start(self, errors: Optional[int]) -> "subprocess.Popen[str]":
        allowed = os.sched_getaffinity(0)
        try:
            # The last core, since the first tends to serve the interrupts.
            os.sched_setaffinity(0, {max(allowed)} if self.one_core else allowed)
            return subprocess.Popen(self.words, env={**os.environ, **self.variables}, text=True,
                                    errors="replace", stdin=subprocess.PIPE,
                                    stdout=subprocess.PIPE, stderr=errors)
        except OSError as error:
            raise Failure(str(error)) from error
        finally:
            os.sched_setaffinity(0, allowed)


@dataclass
class Outcome:
    output: str
    errors: str
    milliseconds: float
    megabytes: float  # the peak of resident memory

    def figures(self) -> list[float]:
        return [float(word) for word in self.output.splitlines()[-1].split()]


def run(command: Command) -> Outcome:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        with command.start(log.fileno()) as process:
            assert process.stdout
            watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
            watchdog.start()
            try:
                output = process.stdout.read()
                _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
                process.returncode = os.waitstatus_to_exitcode(status)
            finally:
                watchdog.cancel()
                process.kill()
        log.seek(0)
        errors = log.read()
    if seconds >= PATIENCE_SECONDS:
        raise Failure(f"{command.label} did not end in {PATIENCE_SECONDS} s")
    if process.returncode != 0:
        raise Failure((output + errors).strip()
                      or f"{command.label} ended with status {process.returncode}")
    return Outcome(output, errors, seconds * 1e3, usage.ru_maxrss * 1024 / 1e6)


def run_uncached(command: Command) -> Outcome:
    """Runs a command that finds nothing left by an earlier build."""
    with tempfile.TemporaryDirectory(prefix="ioc-bench-") as cache:
        folders = dict.fromkeys(("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"), cache)
        return run(Command(command.label, command.words, {**command.variables, **folders}))


class Worker:
    """One contender, in a process that is stopped except during its turn."""

    def __init__(self, command: Command) -> None:
        self.label = command.label
        self.process = command.start(errors=None)

    def reply(self) -> str:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
            raise Failure(f"{self.label} did not answer in {PATIENCE_SECONDS} s")
        line: str = self.process.stdout.readline()
        if not line:
            raise Failure(f"{self.label} ended with status {self.process.wait()}")
        return line

    def await_first_launch(self) -> None:
        self.reply()
        self.process.send_signal(signal.SIGSTOP)

    def take_turn(self) -> float:
        assert self.process.stdin
        time.sleep(PAUSE_SECONDS)
        self.process.send_signal(signal.SIGCONT)
        deadline = time.monotonic() + TURN_SECONDS
        times: list[float] = []
        while not times or (len(times) < LAUNCHES_PER_TURN and time.monotonic() < deadline):
            with contextlib.suppress(BrokenPipeError):  # the reply says how it ended
                os.write(self.process.stdin.fileno(), b"\n")
            times.append(float(self.reply()))
        self.process.send_signal(signal.SIGSTOP)
        return min(times)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


@contextlib.contextmanager
def ready_workers(commands: list[Command]) -> Iterator[list[Worker]]:
    with contextlib.ExitStack() as cleanup:
        workers = []
        for command in commands:
            workers.append(Worker(command))
            cleanup.callback(workers[-1].close)
            workers[-1].await_first_launch()
        yield workers


def best_times(workers: list[Worker], rounds: int) -> list[float]:
    turns = [[worker.take_turn() for worker in workers] for _ in range(rounds)]
    return [min(times) for times in zip(*turns)]
