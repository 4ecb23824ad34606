"""Does what AMD's runtime does with a code object: loads it, and lays out a launch."""

import ctypes
import math
import mmap
import struct
import subprocess
from dataclasses import dataclass

from ..metadata import read_kernels

LOAD, RELOCATIONS, DYNAMIC_SYMBOLS = 1, 4, 11
ABSOLUTE, RELATIVE = 3, 13


class NotRun(Exception):
    """The launch needs something that the emulator lacks."""


class Memory:
    """Has spare bytes on both sides, since the emulator also reads for lanes that are off."""

    def __init__(self, contents, margin=1 << 24):
        self.margin, self.size = margin, len(contents)
        self.pages = mmap.mmap(-1, self.size + 2 * margin, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS |
                               getattr(mmap, "MAP_NORESERVE", 0x4000))
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.pages)) + margin
        self.write(0, contents)

    def write(self, offset, contents):
        self.pages[self.margin + offset:self.margin + offset + len(contents)] = contents

    def read(self):
        return self.pages[self.margin:self.margin + self.size]


@dataclass
class Dispatch:
    entry: int
    resources: int  # the descriptor's second word of them
    user_words: list
    grid: list
    group: list
    private_size: int
    kept: list


class CodeObject:
    def __init__(self, path):
        file = path.read_bytes()
        segments_at, sections_at = struct.unpack_from("<QQ", file, 32)
        segment_count, _, section_count = struct.unpack_from("<HHH", file, 56)
        segments = [struct.unpack_from("<IIQQQQQQ", file, segments_at + 56 * i)
                    for i in range(segment_count)]
        loaded = [each for each in segments if each[0] == LOAD]
        self.image = Memory(bytes(max(each[3] + each[6] for each in loaded)))
        for _, _, offset, address, _, size, _, _ in loaded:
            self.image.write(address, file[offset:offset + size])

        sections = [struct.unpack_from("<4xI16xQQI", file, sections_at + 64 * i)
                    for i in range(section_count)]
        self.link(file, sections)
        self.kernels = read_kernels(
            subprocess.check_output(["llvm-readelf-22", "--notes", path], text=True))

    def link(self, file, sections):
        def table(kind, form):
            return [(link, row) for own, offset, size, link in sections if own == kind
                    for row in struct.iter_unpack(form, file[offset:offset + size])]

        symbols = [(file[sections[link][1] + name:].partition(b"\0")[0].decode(), value)
                   for link, (name, value) in table(DYNAMIC_SYMBOLS, "<I4xQ8x")]
        self.symbols = dict(symbols)
        for _, (place, kind, symbol, addend) in table(RELOCATIONS, "<QIIq"):
            base = {ABSOLUTE: symbols[symbol][1], RELATIVE: 0}[kind]
            self.image.write(place, struct.pack("<Q", self.image.address + base + addend))

    def dispatch(self, name, ranges, arguments):
        """`ranges` has an offset, size and group size for each dimension. An argument is Memory,
        the bytes of a value, or the size of local memory."""
        kernel = self.kernels[name]
        offsets, grid, group = map(list, zip(*ranges, *[(0, 1, 1)] * (3 - len(ranges))))
        most = int(kernel["max_flat_workgroup_size"])
        if not group[0]:
            group = [int(size) for size in kernel.get("reqd_workgroup_size", [])] or [
                math.gcd(grid[0], most), 1, 1]
        if math.prod(group) > most:
            raise NotRun(f"a group of {math.prod(group)} is larger than the code allows")
        block, kept = self.argument_block(kernel, offsets, iter(arguments))
        packet = Memory(struct.pack("<2xH3H2x3I40x", len(ranges), *group, *grid))

        at = self.symbols[kernel["symbol"]]
        entry, resources, wanted = struct.unpack_from("<16xq28xIH", self.image.read(), at)
        private = int(kernel["private_segment_fixed_size"])
        offered = [[0] * 4, words_of(packet), [0, 0], words_of(block), [0, 0], [0, 0], [private]]
        user = [word for bit, words in enumerate(offered) if wanted >> bit & 1 for word in words]
        return Dispatch(self.image.address + at + entry, resources, user, grid, group, private,
                        [packet, block, kept])

    def argument_block(self, kernel, offsets, given):
        block = Memory(bytes(int(kernel["kernarg_segment_size"])))
        printed = Memory(struct.pack("<II", 0, 1 << 20) + bytes(1 << 20))
        local_end = int(kernel["group_segment_fixed_size"])
        hidden = {f"hidden_global_offset_{axis}": offset for axis, offset in zip("xyz", offsets)}
        hidden["hidden_printf_buffer"] = printed.address
        for slot in kernel["args"]:
            kind = slot["value_kind"]
            if kind in ("image", "sampler"):
                raise NotRun("images")
            value = hidden.get(kind, 0) if kind.startswith("hidden") else next(given)
            if kind == "dynamic_shared_pointer":
                start = local_end + -local_end % int(slot["pointee_align"])
                value, local_end = start, start + value
            value = value.address if isinstance(value, Memory) else value
            if isinstance(value, int):
                value = value.to_bytes(int(slot["size"]), "little")
            if len(value) != int(slot["size"]):
                raise AssertionError(f"an argument of {len(value)} bytes is described as {slot}")
            block.write(int(slot["offset"]), value)
        return block, printed


def words_of(memory):
    return [memory.address & 0xffffffff, memory.address >> 32]
