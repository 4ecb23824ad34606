"""How fast the kernels run: against the peers, against the machine's limits, and with each core."""

from dataclasses import replace

from harness import machine
from harness.processes import Command
from harness.results import Cells, Table
from harness.setting import Bench, Platform, source_of


def time_places(bench: Bench) -> int:
    if any(platform.device == "gpu" for platform in bench.platforms):
        return 4
    return 3 if machine.cores() > 4 else 2


def sizes(bench: Bench) -> str:
    return ", at the large sizes" if bench.large else ""


def gpu_limits(bench: Bench) -> tuple[float, float]:
    """The best flops and bytes in a millisecond that any of the platforms reaches."""
    flops, size = ((kernel.flops + kernel.bytes)
                   / min(bench.race(name, bench.launchers(name, source_of(name))))
                   for name, kernel in bench.listed("list-limits").items())
    print(f"limits: {flops / 1e9:.1f} TFLOP/s, {size / 1e9:.2f} TB/s")
    return flops, size


def kernels(bench: Bench) -> Table:
    known = bench.kernels()
    limits = gpu_limits(bench) if bench.is_on_gpu() and bench.large and bench.rounds else None

    def measure(name: str) -> Cells:
        times = bench.race(name, bench.launchers(name, source_of(name)))
        figures: Cells = bench.compared("ms", times) if times else {"result": "right"}
        if limits:
            kernel = known[name]
            figures["bandwidth %"] = 100 * (kernel.bytes or kernel.footprint) / times[0] / limits[1]
            figures["peak %"] = 100 * kernel.flops / times[0] / limits[0] if kernel.flops else "-"
        return {"local": known[name].local_size, "lanes": bench.lanes, **figures}

    table = Table(f"Time of a launch{sizes(bench)}", places=time_places(bench))
    table.fill(known, measure).add_means()
    print(f"\n{len(table.rows)} of {len(known)} kernels passed")
    return table


def shares(bench: Bench, name: str, work: int, unit: str, probes: dict[str, Command]) -> Cells:
    """The rate of each probe, and each platform's share of the best of them."""
    count = len(bench.platforms)
    times = bench.race(name, bench.launchers(name, source_of(name)), list(probes.values()))
    rates = [work / time / 1e6 for time in times[:count]]
    limits = {f"{probe} {unit}": 1e3 / time for probe, time in zip(probes, times[count:])}
    percentages = [100 * rate / max(limits.values()) for rate in rates]
    return {**limits, **bench.each(unit, rates[:1]), **bench.each("%", percentages)}


def peak(bench: Bench) -> Table:
    flops = {name: kernel.flops for name, kernel in bench.kernels().items() if kernel.flops}
    return Table(f"Share of the FMA peak{sizes(bench)}").fill(
        flops, lambda name: shares(bench, name, flops[name], "GFLOP/s",
                                   {"peak": bench.probe("fma")}))


def bandwidth(bench: Bench) -> Table:
    known = {name: kernel for name, kernel in bench.kernels().items() if kernel.bytes}
    patterns = [name for name in bench.probes()[1] if name != "fma"]

    def measure(name: str) -> Cells:
        footprint = known[name].footprint
        probes = {pattern: bench.probe(pattern, footprint) for pattern in patterns}
        return {"MB": footprint / 1e6, **shares(bench, name, known[name].bytes, "GB/s", probes)}

    return Table(f"Share of the best memory bandwidth{sizes(bench)}").fill(known, measure)


def threads(usual: Bench) -> Table:
    bench = usual.at_large_sizes()
    count = len(bench.platforms)

    def alone(platform: Platform, name: str) -> Command:
        program = bench.binary() if platform.ours else source_of(name)
        renamed = replace(platform, label=f"{platform.label} on one core")
        return replace(bench.launcher(renamed, name, program), one_core=True)

    def measure(name: str) -> Cells:
        together = bench.launchers(name, source_of(name))
        singly = [alone(platform, name) for platform in bench.platforms]
        fma = bench.probe("fma")
        *times, fma_all, fma_one = bench.race(name, together + singly,
                                              [fma, replace(fma, one_core=True)])
        gains = [one / every for every, one in zip(times, times[count:])]
        return {"one core ms": times[count], "all cores ms": times[0],
                **bench.each("gain", gains), "peak's gain": fma_one / fma_all}

    names = [name for name, kernel in bench.kernels().items() if kernel.scales]
    title = f"Speed-up of {machine.cores()} cores over one{sizes(bench)}"
    return Table(title).fill(names, measure).add_means()
