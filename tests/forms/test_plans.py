"""Which forms a kernel gets, and what NVIDIA's back end makes of its loops."""

import os
import re
import unittest

from harness import ROOT, IocTest

NO_TOOLS = {"PATH": os.devnull}
KERNELS = ROOT / "bench/kernels"


def kernel(body, start=""):
    return (f"{start}\nkernel void k(global float *out, global const float *in, int n) "
            f"{{ int i = get_global_id(0); {body} }}")


class Plans(IocTest):
    def path(self, source):
        return self.write("k.cl", source) if isinstance(source, str) else source

    def forms(self, source, options="", arch="sm_90"):
        """Each one's factors, and its bytes of local memory."""
        self.ioc(self.path(source), f"-arch={arch}", "-container", "-ir=k.ir", f"-bo={options}", env=NO_TOOLS)
        return [(factors, int(size)) for factors, size in
                re.findall(r"Form (\w+) of .*local (\d+)", self.ioc("-cmd=info", "k.ir").stdout)]

    def ptx(self, source, **variables):
        self.ioc(self.path(source), "-arch=sm_90", "-ir=k.ptx", env={**NO_TOOLS, **variables})
        return self.text("k.ptx")

    def test_neighbours_share_tiles(self):
        self.assertEqual(self.forms(KERNELS / "matmul_tiled.cl")[0], ("4x4", 4 * 2048))

    def test_choices(self):
        for name, first in (("saxpy", "4x1"), ("jacobi2d", "2x4"), ("reduce_tree", "8x1"), ("xtea", "4x1"),
                            ("transpose_naive", "4x2"), ("gemv", "1x1"), ("mandelbrot", "1x1")):
            self.assertEqual(self.forms(KERNELS / f"{name}.cl")[0][0], first, name)

    def test_what_has_no_form(self):
        copy = "out[i] = in[i];"
        self.assertTrue(self.forms(kernel(copy), "-cl-std=CL3.0"))
        for body, start in ((copy + "mem_fence(CLK_GLOBAL_MEM_FENCE);", ""),
                            ("out[i] = ((volatile global float *)out)[n];", ""),
                            ("while (atomic_add((global int *)out, 0) < i);" + copy, ""),
                            ("out[i] = sub_group_reduce_add(in[i]);", ""),
                            ("out[i] = get_global_size(n);", ""),
                            ("out[i] = ((global float *global *)in)[0][i];", ""),
                            ('printf("%d", i);', ""),
                            ("out[i] = shared;", "global float shared;")):
            self.assertEqual(self.forms(kernel(body, start), "-cl-std=CL3.0"), [], body)
        for options in "-g", "-cl-opt-disable":
            self.assertEqual(self.forms(kernel(copy), options), [])

    def test_a_kernel_that_has_its_own_tile_of_registers(self):
        body = ("float16 s = 0, t = 0, u = 0; for (int j = 0; j < n; j++) { s += in[j] * in[j * n + i]; t += s * in[j + 1]; "
                "u += t * in[j + 2]; } vstore16(s + t + u, i, out);")
        self.assertEqual({factors for factors, _ in self.forms(kernel(body))}, {"1x1"})

    def test_other_vendors_have_none(self):
        self.assertEqual(self.forms(KERNELS / "saxpy.cl", arch="gfx1100"), [])

    def test_a_barrier_that_only_some_groups_reach(self):
        body = "local float t[64]; t[i % 64] = in[i]; if (in[get_group_id(0)] > 0) barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[n];"
        self.assertEqual({factors for factors, _ in self.forms(kernel(body))}, {"1x1"})

    def test_a_bare_binary_has_one_kernel_for_any_group(self):
        coarse, plain = self.ptx(KERNELS / "matmul_tiled.cl"), self.ptx(KERNELS / "matmul_tiled.cl", IOC_GPU_FORMS="none")
        self.assertEqual(coarse.count(".entry"), 1)
        self.assertIn(".maxnreg 64", coarse)
        self.assertGreaterEqual(coarse.count("fma."), 16 * 16 + plain.count("fma."))

    def test_wide_loads(self):
        row = "float s = 0; for (int j = {}; j < n; j++) s += in[i * n + j]; out[i] = s;"
        self.assertRegex(self.ptx(kernel(row.format(0))), r"(?s)vote\.sync\.all.*ld\.global\.v")
        self.assertNotIn("vote", self.ptx(kernel(row.format("((global const int *)in)[i]"))))

    def test_a_sum_stays_in_a_register(self):
        loops = re.findall(r"(?s)(\$L__\w+):\n([^:]*)bra\s+\1;",
                           self.ptx(kernel("for (int j = 0; j < n; j++) out[i] += in[j * n + i];")))
        self.assertEqual({"st.global" in body for _, body in loops if "ld.global" in body}, {False, True})

    def test_clearing_is_shared_between_barriers(self):
        body = ("local float t[500]; for (int j = 0; j < 500; j++) t[j] = {}; t[i] = in[i]; "
                "barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[n];")
        self.assertEqual(self.ptx(kernel(body.format(0))).count("bar.sync"), 3)
        self.assertEqual(self.ptx(kernel(body.format("i")), IOC_GPU_FORMS="none").count("bar.sync"), 1)
        self.assertEqual(self.forms(kernel(body.format(0))), [])

    def test_local_arguments_are_apart(self):
        source = ("kernel void k(global int *out, local int *a, local int *b) { int i = get_local_id(0); "
                  "a[i] = 1; b[i] = 2; out[i] = a[i]; barrier(CLK_LOCAL_MEM_FENCE); out[i + 64] = a[i]; }")
        self.assertRegex(self.ptx(source), r"(?s)^(?:(?!ld\.shared).)*bar\.sync.*ld\.shared")

    def test_a_bad_setting(self):
        for setting in "4", "0x1", "8x4", "2x2,":
            result = self.ioc(KERNELS / "saxpy.cl", "-arch=sm_90", env={"IOC_GPU_FORMS": setting}, status=16)
            self.assertIn("IOC_GPU_FORMS is not a list of", result.stdout)


if __name__ == "__main__":
    unittest.main()
