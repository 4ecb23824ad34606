"""The project's own kernels that every target takes: those in OpenCL C 1.2."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCHMARKS = sorted(ROOT.glob("bench/kernels/*.cl"))
CASES = [path for path in sorted(ROOT.glob("tests/cases/*.cl")) if "-cl-std=" not in path.read_text()]
