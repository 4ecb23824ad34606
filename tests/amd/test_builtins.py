"""Every built-in links, and those that the hardware has become its instructions.

With GENERATE_ALL_FOR set to an architecture, each overload goes through the code generator too.
"""

import os
import re
import unittest

from code_objects import GENERATIONS, AmdTest
from overloads import Overloads

GENERATE_ALL_FOR = os.environ.get("GENERATE_ALL_FOR")


class Builtins(AmdTest, Overloads):
    def test_every_overload_links(self):
        """A missing overload is reported before the optimiser can drop the calls."""
        declarations = list(self.declarations())
        self.assertGreater(len(declarations), 9000)
        arch, step = GENERATE_ALL_FOR or "gfx1030", 100 if GENERATE_ALL_FOR else 5000
        for first in range(0, len(declarations), step):
            kernels = list(self.program(declarations[first:first + step], 2 if GENERATE_ALL_FOR else 20))
            skip = "" if GENERATE_ALL_FOR else "if (get_local_size(3) == 1) return;"
            self.build("".join(kernels).replace("event = 0;", "event = 0;" + skip), arch, more=())
            self.assertEqual(len(self.check_complete(arch)), len(kernels))

    def test_every_function_has_code(self):
        """The first scalar overload of each name, and the first for double."""
        chosen = {}
        for result, name, types in self.declarations():
            signature = " ".join([result, *types])
            if "image" not in name and not re.match(r"convert_\w+\d|v\w+\d", name):
                chosen.setdefault((name, "double" in signature), (result, name, types))
        self.build("".join(self.program(list(chosen.values()))), "gfx803", more=())
        self.check_complete("gfx803")

    def test_every_image_function_has_code(self):
        declarations = [each for each in self.declarations() if "image" in each[1]]
        self.assertGreater(len(declarations), 100)
        for arch in GENERATIONS:
            with self.subTest(arch=arch):
                listing = self.listing("".join(self.program(declarations)), arch)
                self.check_complete(arch)
                self.check_listing()
                for instruction in ("image_sample_lz", "image_load", "image_store",
                                    "buffer_load_format_xyzw", "buffer_store_format_xyzw"):
                    self.assertIn(instruction, listing)

    def test_hardware_instructions(self):
        for call, instruction in {
                "native_sin(x)": "v_sin_f32", "native_cos(x)": "v_cos_f32",
                "native_exp(x)": "v_exp_f32", "native_log(x)": "v_log_f32",
                "native_rsqrt(x)": "v_rsq_f32", "native_sqrt(x)": "v_sqrt_f32",
                "native_recip(x)": "v_rcp_f32", "exp(x)": "v_exp_f32", "log2(x)": "v_log_f32",
                "rsqrt(x)": "v_rsq_f32", "fma(x, x, x)": "v_fma_f32",
                "as_float2(mul24(as_int2(x), as_int2(x)))": "v_mul_i32_i24"}.items():
            with self.subTest(call=call):
                listing = self.listing("kernel void k(global float2 *a) { a += get_local_id(0);"
                                       f"float2 x = *a; *a = {call}; }}", "gfx803")
                self.assertEqual(listing.count(instruction), 2)

    def test_sqrt_is_correctly_rounded_on_request(self):
        source = "kernel void k(global float *a) { *a = sqrt(*a); }"
        self.assertNotIn("v_fma", self.listing(source))
        self.assertIn("v_fma", self.listing(source, options="-cl-fp32-correctly-rounded-divide-sqrt"))

    def test_users_function_keeps_a_builtins_name(self):
        listing = self.listing("float __attribute__((overloadable)) native_sin(float x) { return 123; }"
                               "kernel void k(global float *a) { *a = native_sin(*a) + native_cos(*a); }")
        self.assertIn("v_cos_f32", listing)
        self.assertNotIn("v_sin_f32", listing)


unittest.main()
