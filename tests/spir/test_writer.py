"""The SPIR that ioc writes is LLVM 3.2's. Today's readers accept more, so loading proves little."""

import re
import struct
from pathlib import Path

from ..cli.harness import IocTest

EVERYTHING = (Path(__file__).parent / "everything.cl").read_text()
LAYOUT = ("e-p:{0}:{0}:{0}-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64"
          "-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128"
          "-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024")

MODULE, ATTRIBUTES, CONSTANTS, FUNCTION, SYMBOLS, METADATA, TYPES = 8, 9, 11, 12, 14, 15, 17
ANY = range(1 << 20)
# The records of LLVM 3.2 that SPIR can use, by block and code, with their numbers of operands.
# A later encoding has another code or, as for a load or an alloca, another length.
RECORDS = {
    MODULE: {1: [1], 2: ANY, 3: ANY, 7: [9], 8: [10]},
    ATTRIBUTES: {1: ANY[2::2]},
    CONSTANTS: {1: [1], 2: [0], 3: [0], 4: [1], 6: [1], 7: ANY, 8: ANY, 9: ANY, 10: [3, 4],
                11: [3], 12: ANY[2::2], 20: ANY[2::2], 22: ANY},
    FUNCTION: {1: [1], 2: [3, 4], 3: [3], 4: ANY, 6: [2], 7: [3], 8: [3], 10: [0, 1], 11: [1, 3],
               12: ANY[5::4], 15: [0], 16: ANY[3::2], 19: [4], 20: [3], 24: [4], 26: ANY, 27: ANY,
               28: [3], 29: [3], 30: ANY, 34: ANY},
    SYMBOLS: {1: ANY, 2: ANY},
    METADATA: {1: ANY, 4: ANY, 6: ANY, 8: ANY[::2], 10: ANY},
    TYPES: {1: [1], 2: [0], 3: [0], 4: [0], 5: [0], 6: [1], 7: [1], 8: [2], 10: [0], 11: [2],
            12: [2], 16: [0], 18: ANY, 19: ANY, 20: ANY, 21: ANY},
}


class WriterTest(IocTest):
    def listing(self, source, *options):
        self.write("t.cl", source)
        self.ioc("-cmd=compile", "t.cl", "-llvm-spir64=t.ll", "-spir64=t.bc", *options)
        self.llvm_tool("opt", "-mtriple=unknown", "-passes=verify", "-disable-output", "t.bc")
        return self.text("t.ll")

    def records(self, name):
        """Each record's block, code and operands."""
        dump = self.llvm_tool("llvm-bcanalyzer", "-dump", "-non-symbolic", name)
        blocks, records = [], []
        for line in dump.split("Summary of")[0].splitlines():
            if entered := re.search(r"(?:BlockID=|<UnknownBlock)(\d+)", line):
                blocks.append(int(entered[1]))
            elif "</" in line.split(">")[0]:
                blocks.pop()
            elif code := re.search(r"codeid=(\d+)|<UnknownCode(\d+)", line):
                records.append((blocks[-1], int(code[1] or code[2]),
                                [int(n) for n in re.findall(r" op\d+=(-?\d+)", line)]))
        return records

    def strangers(self, name):
        return [(block, code) for block, code, operands in self.records(name)
                if len(operands) not in RECORDS.get(block, {}).get(code, [])]

    def test_records_are_those_of_llvm_3_2(self):
        self.write("t.cl", EVERYTHING)
        for options in ("", "-cl-opt-disable -g", "-cl-fast-relaxed-math"):
            self.ioc("-cmd=compile", "t.cl", "-spir32=a.bc", "-spir64=b.bc", f"-bo={options}")
            for name in ("a.bc", "b.bc"):
                self.assertEqual(self.bytes(name)[:4], b"BC\xc0\xde")
                self.assertEqual(self.strangers(name), [])
                self.assertEqual(self.records(name)[0], (MODULE, 1, [1]))
                used = {code for block, code, _ in self.records(name) if block == FUNCTION}
                self.assertLessEqual({2, 3, 6, 7, 8, 10, 11, 12, 19, 20, 24, 28, 30, 34}, used)

    def test_the_check_refuses_later_bitcode(self):
        self.listing(EVERYTHING)
        self.llvm_tool("opt", "-mtriple=unknown", "t.bc", "-o", "new.bc")
        self.assertLessEqual({(FUNCTION, 20), (FUNCTION, 44), (TYPES, 25)},
                             set(self.strangers("new.bc")))

    def test_switch_has_its_hash(self):
        self.listing("kernel void k(global int *p) { switch (*p) { case 1: p[1] = 1; break; "
                     "case -9: p[2] = 3; } }")
        switch, = [ops for block, code, ops in self.records("t.bc") if (block, code) == (FUNCTION, 12)]
        self.assertEqual((switch[0], switch[4], switch[7], switch[11]), (0x4B5000B, 2, 2, 19))

    def test_text_and_bitcode_are_one_module(self):
        for options in ("-bo=", "-bo=-cl-opt-disable"):
            self.listing(EVERYTHING, options)
            self.llvm_tool("llvm-as", "t.ll", "-o", "again.bc")
            first, second = (
                sorted(re.sub(r" *;.*|source_filename.*| #\d+", "", line) for line in
                       self.llvm_tool("llvm-dis", name, "-o", "-").splitlines())
                for name in ("t.bc", "again.bc"))
            self.assertEqual(first, second)

    def test_targets(self):
        self.write("t.cl", EVERYTHING)
        self.ioc("-cmd=compile", "t.cl", "-llvm-spir32=32.ll", "-llvm-spir64=64.ll")
        for bits, name, size in ((32, "spir", "j"), (64, "spir64", "m")):
            text = self.text(f"{bits}.ll")
            self.assertIn(f'datalayout = "{LAYOUT.format(bits)}"', text)
            self.assertIn(f'triple = "{name}-unknown-unknown"', text)
            self.assertIn(f"@_Z6vload4{size}PKU3AS2f(i{bits}, float addrspace(2)*)", text)
        self.assertEqual(self.listing(EVERYTHING), self.text("64.ll"))

    def test_types_and_names(self):
        text = self.listing(EVERYTHING)
        for expected in (
                "@images(%opencl.image2d_t addrspace(1)* %in, %opencl.image2d_t addrspace(1)* %out, "
                "%opencl.image2d_array_t addrspace(1)* %layers, i32 %sampler, i32 %linear)",
                "@memory(<4 x float> addrspace(1)* %data, %struct.settings* byval(",
                "@memory.tile = internal addrspace(3) global [16 x <4 x float>]",
                "@fetch(%opencl.image2d_t addrspace(1)* %in, i32 39,",
                "@_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_i(",
                "%opencl.event_t* @_Z21async_work_group_copyPU3AS3Dv4_fPKU3AS1S_m9ocl_event(",
                "@_Z17wait_group_eventsiP9ocl_event(i32, %opencl.event_t**)",
                "@_Z10atomic_addPVU3AS1ii(i32 addrspace(1)*, i32)",
                "@_Z11vload_half4mPKU3AS1Dh(i64, half addrspace(1)*)",
                "declare spir_func i32 @printf(i8 addrspace(2)*, ...)"):
            self.assertIn(expected, text)
        self.assertEqual(len(re.findall("declare.*@_Z15get_image_width", text)), 1)
        self.assertEqual(set(re.findall(r"@llvm\.(\w+)", text)), {"memcpy"})
        self.assertNotRegex(text, r"[ (](ptr|poison|fneg|freeze|addrspacecast)\b|@__clang|__translate")
        self.assertNotRegex(text, r" call (?!spir_func|void @llvm)")

    def test_metadata(self):
        text = self.listing(EVERYTHING, "-bo=-cl-kernel-arg-info -DX=1 -cl-mad-enable")
        for name, node in (("spir.version", "i32 1, i32 2"), ("ocl.version", "i32 1, i32 2"),
                           ("used.extensions", '!"cl_khr_int64_base_atomics"'),
                           ("used.optional.core.features", '!"cl_images", !"cl_doubles"'),
                           ("compiler.options", '!"-cl-kernel-arg-info", !"-cl-mad-enable"')):
            number = re.search(rf"^!opencl\.{name} = !{{(!\d+)}}", text, re.M)[1]
            self.assertIn(f"\n{number} = !{{{node}}}\n", text)
        for node in ('!"kernel_arg_addr_space", i32 1, i32 0, i32 1, i32 1, i32 1, i32 3',
                     '!"kernel_arg_access_qual", !"read_only", !"write_only", !"read_only", !"none"',
                     '!"kernel_arg_base_type", !"float4*", !"settings", !"int*"',
                     '!"kernel_arg_name", !"data", !"s"',
                     '!"reqd_work_group_size", i32 1, i32 2, i32 3',
                     '!"vec_type_hint", <4 x i32> undef, i32 0'):
            self.assertIn(node, text)
        self.assertRegex(text, r"!opencl.kernels = !\{!\d+, !\d+\}")
        self.assertNotIn("kernel_arg_name", self.listing(EVERYTHING))

    def test_contraction_follows_the_pragma(self):
        source = "kernel void k(global float *p) { p[0] = p[1] * p[2] + p[3]; }"
        self.assertIn("!opencl.enable.FP_CONTRACT", self.listing(source))
        self.assertNotIn("FP_CONTRACT", self.listing("#pragma OPENCL FP_CONTRACT OFF\n" + source))

    def test_loops_that_ask_are_unrolled(self):
        source = "kernel void k(global float *p) {{\n{}\nfor (int i = 0; i < 5; i++) p[i] = i; }}"
        for pragma, options, stores in (("#pragma unroll", "", 5), ("#pragma unroll 5", "-g", 5),
                                        ("", "", 1), ("#pragma unroll 1", "-g", 1),
                                        ("#pragma unroll", "-cl-opt-disable", 1)):
            listing = self.listing(source.format(pragma), f"-bo={options}")
            self.assertEqual(listing.count("store float "), stores, (pragma, options))

    def test_constants_keep_their_bits(self):
        self.listing(EVERYTHING)
        text = self.llvm_tool("llvm-dis", "t.bc", "-o", "-")
        tiny = struct.unpack("<Q", struct.pack("<d", *struct.unpack("<f", struct.pack("<f", 1e-40))))
        self.assertIn(f"float -2.500000e+00, float 0x7FF0000000000000, float 0x{tiny[0]:X}]", text)
        self.assertIn("<{ i8 97, i64 -9223372036854775808 }>", text)

    def test_intrinsics_become_builtins(self):
        text = self.listing("kernel void k(global float *f, global uint *u) { "
                            "*f = __builtin_fabsf(*f); *u = __builtin_ctz(*u); }")
        self.assertIn("call spir_func float @_Z4fabsf(", text)
        self.assertIn("call spir_func i32 @_Z8popcountj(", text)

    def test_what_spir_lacks_is_an_error(self):
        for statement, message in (("typedef int __attribute__((ext_vector_type(5))) v;"
                                    "*p = ((global v *)p)[1][*p];", "the type <5 x i32>"),
                                   ("*p = __builtin_readcyclecounter();", "'llvm.readcyclecounter'"),
                                   ("__sync_fetch_and_add(p, 1);", "the instruction")):
            self.write("t.cl", f"kernel void k(global long *p)\n{{ {statement} }}")
            log = self.ioc("-cmd=compile", "t.cl", "-spir64=t.bc", status=1).stdout
            self.assertRegex(log, rf"t.cl:2:\d+: error: SPIR 1.2 cannot express {message}")
            self.assertEqual(self.new_files(), {"t.cl"})
