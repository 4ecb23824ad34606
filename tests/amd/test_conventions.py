"""The code keeps to what AMD's runtime expects."""

import re
import unittest

from code_objects import GENERATIONS, AmdTest

ARGUMENTS = """
typedef struct { char c; float4 v; short s[3]; } Mixed;
typedef struct { char c[3]; } Small;
typedef struct __attribute__((packed)) { char c; long l; } Packed;
typedef struct __attribute__((aligned(64))) { int i; } Aligned;
typedef struct { double d; } Single;
typedef union { char c[5]; int i; } Either;
#ifdef __AMDGCN__
#define OFFSET (((constant size_t *)__builtin_amdgcn_implicitarg_ptr())[0])
#else
#define OFFSET get_global_offset(0)
#endif

kernel void values(global long *out, char c, short3 s, uchar u, double d, char3 v, long16 l, float f)
{
    out[OFFSET] = c + s.z + u + d + v.z + l.sf + f;
}
kernel void structures(char c, Mixed m, Small s, Packed p, Aligned a, Either e, char d, Single g,
                       global long *out)
{
    out[OFFSET] = c + m.s[d] + s.c[2] + p.l + a.i + e.i + g.d;
}
kernel __attribute__((reqd_work_group_size(8, 4, 2), work_group_size_hint(8, 4, 2),
                      vec_type_hint(uint4)))
void pointers(global int *out, local char *c, local float4 *v, constant int *table,
              const global int *restrict in, volatile global int *flag, local Mixed *m)
{
    out[OFFSET] = *c + v->w + *table + *in + *flag + m->c;
}
kernel void images(global int *out, read_only image2d_t a, sampler_t s, write_only image3d_t b,
                   image1d_buffer_t c, image2d_array_t d)
{
    out[OFFSET] = 0;
}
kernel void prints(int i) { printf("%d %lu\\n", i, OFFSET); }
"""
COMPARED = ["kernarg_segment_size", "kernarg_segment_align", "max_flat_workgroup_size",
            "reqd_workgroup_size", "workgroup_size_hint", "vec_type_hint", "wavefront_size",
            "language", "language_version", "symbol"]


def without_inferences(arg):
    return {key: value for key, value in arg.items() if key != "actual_access"}


class Conventions(AmdTest):
    def test_arguments_agree_with_clang(self):
        for arch in ("gfx803", "gfx1030"):
            self.build(ARGUMENTS, arch)
            self.llvm_tool("clang", "--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-O2",
                           "-mcode-object-version=4", "-cl-std=CL1.2", "-cl-kernel-arg-info", "-c",
                           "t.cl", "-o", "clang.o")
            ours, theirs = self.kernels(), self.kernels("clang.o")
            self.assertEqual(list(ours), ["values", "structures", "pointers", "images", "prints"])
            for name, kernel in ours.items():
                with self.subTest(arch=arch, kernel=name):
                    # Clang's object calls a library for printf, so it keeps every hidden argument.
                    count = 5 if name == "prints" else None
                    self.assertEqual([without_inferences(arg) for arg in kernel["args"][:count]],
                                     [without_inferences(arg) for arg in theirs[name]["args"][:count]])
                    self.assertEqual({key: kernel.get(key) for key in COMPARED},
                                     {key: theirs[name].get(key) for key in COMPARED})

    def loads(self, expression):
        """The bytes that `expression` reads, as (source, offset, type)."""
        self.build(f"kernel void k(global ulong *out) {{ *out = {expression}; }}")
        text = self.text("t.ll")
        places = {name: (source, 0) for name, source
                  in re.findall(r"(%\S+) = .*call .*@llvm.amdgcn.(\w+).ptr", text)}
        for name, base, offset in re.findall(r"(%\S+) = getelementptr .* (%\S+), i64 (\d+)", text):
            places[name] = (places[base][0], int(offset))
        return [(*places[name], kind) for kind, name
                in re.findall(r"= load (\w+), ptr addrspace\(4\) (%[\w.]+)", text)]

    def test_work_item_functions_read_the_right_fields(self):
        """The offsets are those of hsa_kernel_dispatch_packet_t, and of the metadata."""
        self.assertEqual(self.loads("get_work_dim()"), [("dispatch", 2, "i16")])
        for d, axis in enumerate("xyz"):
            self.assertEqual(self.loads(f"get_local_size({d})"),
                             [("dispatch", 4 + 2 * d, "i16"), ("dispatch", 12 + 4 * d, "i32")])
            self.assertEqual(self.loads(f"get_global_size({d})"), [("dispatch", 12 + 4 * d, "i32")])
            self.assertEqual(self.loads(f"get_global_offset({d})"), [("implicitarg", 8 * d, "i64")])
            hidden = {arg["value_kind"]: int(arg["offset"]) for arg in self.kernels()["k"]["args"]}
            self.assertEqual(hidden[f"hidden_global_offset_{axis}"], 8 + 8 * d)
            self.assertIn(("implicitarg", 8 * d, "i64"), self.loads(f"get_global_id({d})"))
            self.assertIn(f"workitem.id.{axis}", self.text("t.ll"))
            self.assertIn(f"workgroup.id.{axis}", self.text("t.ll"))

    def test_dimensions_beyond_the_third(self):
        self.build("kernel void k(global int *out) { *out = get_global_id(3) + get_local_id(3) +"
                   "get_group_id(3) + get_global_offset(3) + 100 * get_global_size(3) +"
                   "10 * get_local_size(3) + get_num_groups(3); }")
        self.assertIn("store i32 111,", self.text("t.ll"))

    def test_pointers_keep_their_size_in_memory(self):
        self.build("""
            typedef struct { local int *l; private int *p; int x; } Holder;
            kernel void k(global Holder *out, local int *first)
            {
                Holder none = {0};
                out[1].x = sizeof(Holder) + (none.l == first);
            }""")
        self.assertRegex(self.text("t.ll"), r"getelementptr .*%out, i64 40")
        # Offset zero is a valid place in local memory, and is not null.
        self.assertNotIn("ptr addrspace(3) %first, null", self.text("t.ll"))

    def test_local_and_private_memory_avoid_flat_instructions(self):
        listing = self.listing("""
            kernel void k(global int *out, volatile local int *shared, int n)
            {
                local int tile[64];
                volatile int own[64];
                for (int i = 0; i < n; i++)
                    own[i] = tile[i] = shared[i];
                barrier(CLK_LOCAL_MEM_FENCE);
                *out = own[*out] + (n & 1 ? tile : shared)[n];
            }""")
        self.assertIn("ds_read", listing)
        self.assertIn("buffer_load", listing)
        self.assertNotRegex(listing, r"flat_(load|store)|src_shared_base")

    def test_scopes(self):
        local_only = r", !mmra"
        for statement, patterns in {
                "barrier(CLK_GLOBAL_MEM_FENCE)": [r'fence syncscope\("workgroup"\) release\n.*s.barrier.*\n'
                                                  r' *fence syncscope\("workgroup"\) acquire\n'],
                "barrier(CLK_LOCAL_MEM_FENCE)": [r'\("workgroup"\) release' + local_only, "s.barrier",
                                                 r'\("workgroup"\) acquire' + local_only],
                "mem_fence(CLK_GLOBAL_MEM_FENCE)": [r'fence syncscope\("agent"\) acq_rel\n'],
                "write_mem_fence(CLK_LOCAL_MEM_FENCE)": [r'\("workgroup"\) release' + local_only],
                "atomic_xor(g, *l)": [r'atomicrmw .*xor ptr addrspace\(1\).*\("agent"\) monotonic'],
                "atomic_cmpxchg(l, 1, 2)": [r'cmpxchg .*addrspace\(3\).*\("workgroup"\) monotonic'],
        }.items():
            with self.subTest(statement=statement):
                listing = self.listing(f"kernel void k(global int *g, local int *l) {{ {statement}; }}")
                for pattern in patterns:
                    self.assertRegex(self.text("t.ll"), pattern)
                self.assertNotIn("global_atomic_cmpswap", listing)

    def test_restrict_does_not_hide_other_work_items_stores(self):
        self.build("""
            int exchange(local int *restrict p) { *p = 1; barrier(CLK_LOCAL_MEM_FENCE); return *p; }
            kernel void k(global int *out, local int *restrict p) { *out = exchange(p); }""")
        self.assertRegex(self.text("t.ll"), r"(?s)s\.barrier.*load i32, ptr addrspace\(3\)")

    def test_denormals(self):
        for options, mode in (("", 3), ("-cl-denorms-are-zero", 0)):
            self.build("kernel void k(global float *a) { *a *= 3; }", "gfx803", options)
            self.assertIn(f".amdhsa_float_denorm_mode_32 {mode}\n",
                          self.llvm_tool("llvm-objdump", "-D", "--section=.rodata", "t.co"))

    def test_sampler_descriptors(self):
        """Word 0 has each axis's edge rule and the flag for pixel coordinates; word 2 the filters.
        The other bits are those of ROCm's device libraries."""
        for flags, words in {
                "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST": (0x8092, 0),
                "CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR": (0x81b6, 0x500000),
                "CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR | CLK_NORMALIZED_COORDS_TRUE": (0, 0x500000),
                "CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_TRUE":
                    (0x49, 0)}.items():
            self.build(f"constant sampler_t s = {flags}; kernel void k(image2d_t i, global float4 *out)"
                       "{ *out = read_imagef(i, s, (float2)(2.9f, 5000)); }")
            self.assertIn(f"<4 x i32> <i32 {0x10003000 | words[0]}, i32 {0xfff000}, "
                          f"i32 {1 << 29 | words[1]}, i32 {1 << 30}>", self.text("t.ll"))
            if words[0] & 0x8000:
                centred = "float 2.500000e+00, float 5.000500e+03" in self.text("t.ll")
                self.assertEqual(centred, "NEAREST" in flags)

    def test_image_queries(self):
        self.build("kernel void k(image2d_t i, global int *out) { *out = get_image_width(i); }")
        self.assertRegex(self.text("t.ll"), r"getelementptr .*%i, i64 40")
        for arch in GENERATIONS:
            self.build("kernel void k(image2d_array_t i, global int *out)"
                       "{ *out = get_image_height(i); }", arch)
            self.assertRegex(self.text("t.ll"), rf"and i32 %\S+, {65535 if arch == 'gfx1201' else 16383}")

    def test_printf_formats(self):
        for arguments, entry in {
                r'"plain\n"': r"1:0:plain\n",
                r'"%4zu %td", get_global_id(0), 1L': "1:2:8:8:%4lu %ld",
                r'"a: %d%% %lu %f\r\n", 1, 2UL, 3.0f': r"1:3:4:8:8:a\72 %d%% %lu %f\r\n",
                r'"%v4hlf %v3hd %v2hhd", (float4)1, (short3)2, (char2)3': "1:3:16:8:8:%v4hlf %v3hd %v2hhd",
                r'"%s|%3s|%s", "abc", "", "four", "unused"': "1:2:4:8:%s|   |%s"}.items():
            self.build(f"kernel void k(void) {{ printf({arguments}); }}", options="-w")
            self.assertIn(f"amdhsa.printf:\n  - '{entry}'\n", self.notes())

    def test_printf_record(self):
        self.build('kernel void k(void) { printf("%s %d", "four", 77); }')
        text = self.text("t.ll")
        self.assertRegex(text, r"(?s)implicitarg.ptr.*i64 24")
        stored = re.findall(r"store (.*), ptr addrspace\(1\)", text)
        self.assertEqual(stored, ["i32 1", "<4 x i8> <i8 102, i8 111, i8 117, i8 114>",
                                  "<4 x i8> zeroinitializer", "i32 77"])


unittest.main()
