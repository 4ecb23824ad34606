"""darktable 4.2: develops a generated raw photograph through OpenCL, and without it."""

import array
import random
import re
import struct
from pathlib import Path

from .platform import Platform, require

KERNELS = Path("/usr/share/darktable/kernels")

# Each module's version and parameters. darktable adds its usual ones for a raw file. The contrast
# equalizer is left out, since its OpenCL form gives another picture on any platform.
MODULES = {
    "nlmeans": (2, struct.pack("4f", 2, 50, 0.5, 1)),
    "diffuse": (2, struct.pack("ifi11fi", 2, 0, 8, 1, 0, *[1] * 4, 0, *[-0.25, 0.125] * 2, 0)),
    "sharpen": (1, struct.pack("3f", 2, 0.5, 0.5)),
    "bilat": (3, struct.pack("i4f", 1, 0.5, 0.5, 0.25, 0.5)),
}
# The log's names for those, and for the heaviest of the usual ones.
TITLES = ["astrophoto denoise", "diffuse or sharpen", "sharpen", "local contrast",
          "demosaic", "filmic rgb"]


def bayer_pixels(width: int, height: int) -> bytes:
    """Tiles of colour under a gradient, with noise."""
    generator = random.Random(1)
    noise = [generator.randrange(300) for _ in range(4099)]
    tiles = [[generator.randrange(500, 9000) for _ in range(3)] for _ in range(61)]
    return array.array("H", (
        tiles[(x // 47 + y // 31 * 7) % 61][x % 2 + y % 2] * (width + 2 * x) // width +
        noise[(x + y * y) % 4099] for y in range(height) for x in range(width))).tobytes()


def write_dng(path: Path, width: int, height: int) -> None:
    pixels = bayer_pixels(width, height)
    matrix = [part for value in (15, -5, -1, -4, 13, 1, 0, -1, 10) for part in (value, 10)]
    fields = [  # TIFF tag, format, values
        (254, "I", [0]), (256, "I", [width]), (257, "I", [height]), (258, "H", [16]),
        (259, "H", [1]), (262, "H", [32803]), (271, "B", b"ioc\0"), (272, "B", b"test\0"),
        (273, "I", [8]), (277, "H", [1]), (278, "I", [height]), (279, "I", [len(pixels)]),
        (33421, "H", [2, 2]), (33422, "B", [0, 1, 1, 2]), (50706, "B", [1, 4, 0, 0]),
        (50717, "I", [32767]), (50721, "i", matrix), (50728, "i", [1, 1] * 3), (50778, "H", [21]),
    ]
    body, entries = pixels, b""
    for tag, code, values in fields:
        data = struct.pack(f"<{len(values)}{code}", *values)
        kind = 2 if isinstance(values, bytes) else {"B": 1, "H": 3, "I": 4, "i": 10}[code]
        entries += struct.pack("<HHI", tag, kind, len(values) // (2 if code == "i" else 1))
        entries += data.ljust(4, b"\0") if len(data) <= 4 else struct.pack("<I", 8 + len(body))
        body += data + b"\0" * (len(data) % 2)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(body)) + body +
                     struct.pack("<H", len(fields)) + entries + bytes(4))


def write_history(path: Path) -> None:
    steps = "".join(
        f'<rdf:li darktable:num="{number}" darktable:operation="{name}" darktable:enabled="1" '
        f'darktable:modversion="{version}" darktable:params="{parameters.hex()}" '
        'darktable:multi_name="" darktable:multi_priority="0"/>'
        for number, (name, (version, parameters)) in enumerate(MODULES.items()))
    path.write_text(f"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="4"
    darktable:auto_presets_applied="0" darktable:history_end="{len(MODULES)}"
    darktable:iop_order_version="2">
<darktable:history><rdf:Seq>{steps}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>""")


def enable_device(platform: Platform) -> None:
    """darktable records a CPU device that it has not seen before as disabled. Once that is undone,
    it builds all its kernel files."""
    settings = platform.home / "darktable/darktablerc"
    if not settings.exists():
        platform.run("darktable-cltest")
    # The second field is a pause between commands, and the eighth disables the device.
    text, count = re.subn(r"^(cldevice_v4_\w+=\d+) \d+((?: \d+){5}) \d", r"\1 0\2 0",
                          settings.read_text(), flags=re.MULTILINE)
    require(count, "darktable found no device")
    settings.write_text(text)
    log = platform.run("darktable-cltest")
    require("FINALLY: opencl is AVAILABLE" in log, "darktable cannot use the device", log)
    built = {path.name for path in platform.home.glob("darktable/cached*/*.cl.bin")}
    missing = [path.name for path in KERNELS.glob("*.cl") if f"{path.name}.bin" not in built]
    require(built and not missing, f"darktable did not build {missing}", log)


def export(platform: Platform, opencl: bool) -> tuple[array.array, dict[str, float]]:
    """Returns the picture's 16-bit values, and the seconds for the whole and for each of TITLES."""
    output = platform.home / "out.ppm"
    output.unlink(missing_ok=True)
    log = platform.run("darktable-cli", "in.dng", "in.xmp", output, "--core", "-d", "perf", "-d",
                       "opencl", "--conf", f"opencl={opencl}", "--conf",
                       "opencl_device_priority=*/*/+*/*/*")
    require("[opencl_pixelpipe" not in log, "darktable fell back to its own code", log)
    patterns = {"export": r"pixel pipeline processing took ([\d.]+)"}
    for title in TITLES:  # darktable calls any OpenCL device a GPU
        patterns[title] = rf"took ([\d.]+) .* processed `{title}' on {'GPU' if opencl else 'CPU'}"
    seconds = {}
    for title, pattern in patterns.items():
        found = re.search(pattern, log)
        require(found, f"'{title}' did not run with opencl={opencl}", log)
        seconds[title] = float(found[1])
    values = array.array("H", output.read_bytes().split(b"\n", 3)[3])
    values.byteswap()
    return values, seconds


def prepare(platform: Platform, width: int, height: int) -> None:
    enable_device(platform)
    write_dng(platform.home / "in.dng", width, height)
    write_history(platform.home / "in.xmp")


def check(platform: Platform) -> str:
    prepare(platform, 300, 200)
    (found, _), (expected, _) = export(platform, True), export(platform, False)
    require(len(set(expected)) > 5000, "darktable's own export is nearly blank")
    errors = sorted(abs(a - b) / 257 for a, b in zip(found, expected, strict=True))
    mean, most = sum(errors) / len(errors), errors[len(errors) * 99 // 100]
    summary = f"of 255 levels, the exports differ by {mean:.3f} on average, 99% by under {most:.1f}"
    # darktable's two implementations are not quite the same arithmetic.
    require(mean < 0.5 and most < 8, summary)
    return f"{len(list(KERNELS.glob('*.cl')))} kernel files built; {summary}"


def measure(platform: Platform) -> dict[str, float]:
    width, height = 3000, 2000
    prepare(platform, width, height)
    runs = [export(platform, True)[1] for _ in range(2)]
    return {f"darktable {title} (Mpixel/s)": width * height / 1e6 / min(run[title] for run in runs)
            for title in runs[0]}
