"""Runs each measurement of scripts/bench once, and reports on saved runs. No time is judged."""

import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = Path(__file__).resolve().parents[2] / "bench/bench.py"
BUILD = Path(sys.argv.pop(1))
SVG = "{http://www.w3.org/2000/svg}"


class Measurements(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def bench(self, *words, status=0):
        done = subprocess.run([sys.executable, "-B", SCRIPT, "--build", BUILD, *words], text=True,
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def measure(self, *words):
        self.bench("--rounds=1", "--json=run.json", *words)
        tables = json.loads((self.folder / "run.json").read_text())["tables"]
        for table in tables.values():
            for row in table["rows"].values():
                figures = [cell for cell in row.values() if not isinstance(cell, str)]
                self.assertTrue(figures and all(0 <= cell < math.inf for cell in figures), row)
        return {name: table["rows"] for name, table in tables.items()}

    def save(self, name, simd, **tables):
        run = {"command": f"made {name}", "processor": "A", "cores": 16, "physical_cores": 16,
               "simd": simd, "platforms": {"ioc": "ioc", "Intel": "Intel"}, "ours": True,
               "tables": {key: {"title": key, **table} for key, table in tables.items()}}
        (self.folder / name).write_text(json.dumps(run))
        return name

    def test_against_a_peer(self):
        # The peer is ioc's own runtime, building from source.
        tables = self.measure("--measure=kernels,launch,idle,startup,compile", "binomial",
                              "--peer", BUILD / "etc/OpenCL/vendors")
        self.assertEqual(list(tables["launch"]), ["one_item", "many_groups"])
        self.assertEqual(list(tables["idle"]["mandelbrot"]), ["ioc ms", "ioc2 ms"])
        for name in "kernels", "startup", "compile":
            row = tables[name]["binomial"]
            self.assertAlmostEqual(row["vs ioc2"], row["ioc2 ms"] / row["ioc ms"])
        self.assertIn("| `binomial` | 255 |", self.bench("--report", "run.json"))

    def test_alone(self):
        tables = self.measure("--measure=peak,bandwidth,threads,growth",
                              "kmeans", "reduce_tree", "binomial")
        self.assertEqual({name: list(rows) for name, rows in tables.items()},
                         {"peak": ["kmeans"], "bandwidth": ["reduce_tree"], "threads": ["binomial"],
                          "growth": ["statements", "branches", "barriers", "shuffles", "maths", "calls",
                                     "byte stores"]})
        row = tables["bandwidth"]["reduce_tree"]
        ours = row.pop("ioc GB/s")
        best = max(rate for heading, rate in row.items() if heading.endswith("GB/s"))
        self.assertAlmostEqual(row["ioc %"], 100 * ours / best)

    def test_every_probe_does_its_work(self):
        host = BUILD / "bench/bench-host"
        for line in subprocess.check_output([host, "probes"], text=True).splitlines():
            simd, *probes = line.split()
            for probe in probes:
                said = subprocess.check_output([host, "probe", simd, probe, "1000000"], input=b"")
                self.assertEqual(said, b"ready\n")

    def test_verdicts(self):
        report = self.bench("--report", self.save(
            "a.json", "avx2", kernels={"rows": {"x": {"vs Intel": 8}, "y": {"vs Intel": 0.5}}},
            compile={"rows": {"x": {"ioc MB": 201}}},
            threads={"rows": {"x": {"ioc gain": 15}}, "failures": {"y": "wrong"}},
            growth={"rows": {"x": {"time ratio": 15}}}))
        for line in ("mean | at least 1.5 | 2.00 | met", "at least 0.9 | 0.50 (y) | missed",
                     "at most 200 | 201.00 | missed", "at least 13 | y failed | missed",
                     "time | at most 15 | 15.00 | met"):
            self.assertIn(line, report)
        self.assertNotIn("PoCL", report)

    def test_runs_are_joined_and_drawn(self):
        kernels = {"rows": {"<x>": {"vs Intel": 8}, "y": {"vs Intel": 2}}}
        report = self.bench("--chart=chart.svg", "--report",
                            self.save("a.json", "avx2", kernels=kernels),
                            self.save("b.json", "avx512", kernels=kernels),
                            self.save("c.json", "avx2", idle={"rows": {"x": {"ioc ms": 1}}}))
        self.assertEqual([line for line in report.splitlines() if line.startswith("#")],
                         ["## AVX2, 16 cores", "### kernels", "### idle",
                          "## AVX-512, 16 cores", "### kernels"])
        texts = [text.text for text in ElementTree.parse(self.folder / "chart.svg").iter(f"{SVG}text")]
        self.assertIn("<x>", texts)
        self.assertEqual(texts.count("Intel: 4.00×"), 2)

    def test_bad_requests(self):
        (self.folder / "list.json").write_text("[]")
        for words, message in (
                (["--measure=speed"], "'speed' is not one of"),
                (["--measure=peak", "--rounds=0"], "times nothing"),
                (["--json=none/run.json"], "cannot write in none"),
                (["--report", "none.json"], "cannot read none.json"),
                (["--report", "list.json"], "not a run that --json saved"),
                (["--chart=c.svg", "--report", self.save("a.json", "avx2")], "a chart needs")):
            self.assertIn(message, self.bench(*words, status=2))


if __name__ == "__main__":
    unittest.main()
