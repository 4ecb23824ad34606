"""Runs work-groups in the emulator, an instruction at a time."""

import ctypes
import math
import re

from .loader import Memory, NotRun

FAMILIES = {"gfx1100": "rdna3", "gfx1201": "rdna4", "gfx942": "cdna"}
# The emulator has no caches. These are the first words of the instructions that flush them.
FLUSHES = {"rdna3": {0xe0ac0000: 8, 0xe0b00000: 8}, "rdna4": {0xee0ac07c: 12, 0xee0b007c: 12},
           "cdna": {}}
GET_PC = {"rdna3": 0xbe804700, "rdna4": 0xbe804700, "cdna": 0xbe801c00}
EXEC = 126
MOST_STEPS = 500_000


class Machine:
    def __init__(self, emulator, arch):
        self.emulator, self.family = emulator, FAMILIES[arch]
        self.lanes = 64 if self.family == "cdna" else 32
        self.local = Memory(b"", margin=1 << 34)
        self.decoded, self.steps = {}, 0

    def forget_code(self):
        self.decoded, self.steps = {}, 0

    def decode(self, pc):
        """Returns a function that takes a wave and its memories, and whether it then waits."""
        word = ctypes.c_uint32.from_address(pc).value
        if word in FLUSHES[self.family]:
            return lambda wave, _: setattr(wave, "pc", pc + FLUSHES[self.family][word]), False
        if word & 0xff80ff00 == GET_PC[self.family]:
            def get_pc(wave, _):
                wave.pc = pc + 4
                wave._write_sgpr(word >> 16 & 127, wave.pc & 0xffffffff)
                wave._write_sgpr((word >> 16 & 127) + 1, wave.pc >> 32)
            return get_pc, False
        try:
            (program, runtime), instruction = self.emulator._decode_at(pc, self.family)
        except (RuntimeError, NotImplementedError) as error:
            raise NotRun(str(error).partition("\n")[0][:120]) from error
        text = repr(instruction).lower()
        if "shared_base" in text or "private_base" in text:
            raise NotRun("generic pointers to local or private memory")
        if text.startswith("ds_bpermute"):
            return lambda wave, _: self.permute(wave, instruction), False
        if re.match(r"ds_load\w*d16|v_(pk_)?(add|sub)(_nc)?_i16|v_mul_hi_i32_i24", text):
            raise NotRun(f"the emulator gets {text.partition('(')[0]} wrong")
        used = program.arg.globals
        return (lambda _, memories: runtime.fxn(*[memories[i] for i in used]),
                text.startswith(("s_barrier(", "s_barrier_wait")))

    def permute(self, wave, instruction):
        """The emulator's own follows the addresses of lanes that are off, and crashes."""
        on = wave._read_sgpr(EXEC) | wave._read_sgpr(EXEC + 1) << 32
        address, data, result = (getattr(instruction, name).offset & 255
                                 for name in ("addr", "data0", "vdst"))
        words = [wave._read_vgpr(data, lane) * (on >> lane & 1) for lane in range(self.lanes)]
        for lane in range(self.lanes):
            if on >> lane & 1:
                source = (wave._read_vgpr(address, lane) + instruction.offset0) // 4 % self.lanes
                wave._write_vgpr(result, lane, words[source])
        wave.pc += 8

    def run_to_barrier(self, wave, memories):
        waits = False
        while not waits and (pc := wave.pc) != self.emulator.ENDPGM_PC:
            if pc not in self.decoded:
                self.decoded[pc] = self.decode(pc)
            execute, waits = self.decoded[pc]
            execute(wave, memories)
            self.steps += 1
            if self.steps > MOST_STEPS:
                raise NotRun("too many instructions")

    def run_group(self, dispatch, place):
        sizes = [min(group, grid - at * group)
                 for grid, group, at in zip(dispatch.grid, dispatch.group, place)]
        self.local.write(0, b"\xa5" * (1 << 16))
        waves = []
        for first in range(0, math.prod(sizes), self.lanes):
            wave = self.emulator._init_wave(
                dispatch.entry, first, math.prod(sizes), *sizes, 0, dispatch.resources,
                dispatch.private_size, self.family, *place, dispatch.user_words or [0], self.lanes)
            private = Memory(b"\x5a" * dispatch.private_size * self.lanes)
            addresses = [wave.sgpr_buf._buf.va_addr, wave.vgpr_buf._buf.va_addr, 0,
                         self.local.address, private.address, wave.accvgpr_buf._buf.va_addr]
            waves.append((wave, [ctypes.c_uint64(each) for each in addresses], private))
        while waves := [each for each in waves if each[0].pc != self.emulator.ENDPGM_PC]:
            for wave, memories, _ in waves:
                self.run_to_barrier(wave, memories)
