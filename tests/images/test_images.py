"""The image functions against reference.py, on the platform that the environment gives."""

import ctypes
import itertools
import os
import string
import struct
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyopencl as cl

from tests.images import reference as ref
from tests.images.reference import Format, Sampler

HERE = Path(__file__).parent
COUNT = 203  # work-items: whole vectors and a tail
WORDS = {"f": ("float4", "f4"), "h": ("float4", "f4"), "i": ("int4", "i4"), "ui": ("uint4", "u4")}
IN_PLACE = cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR

context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


@dataclass(frozen=True)
class Shape:
    name: str
    sizes: tuple
    suffixes: str
    layers: int = 0

    @property
    def is_depth(self):
        return "depth" in self.name

    @property
    def is_sampled(self):
        return "buffer" not in self.name

    @property
    def extent(self):
        return (*self.sizes, self.layers) if self.layers else self.sizes

    @property
    def formats(self):
        if self.is_depth:
            return [Format(ref.DEPTH, ref.FLOAT), Format(ref.DEPTH, ref.UNORM16)]
        return [each for each in SOME_FORMATS if each.suffix in self.suffixes.split()]


# At least one for each of the library's paths.
REAL_FORMATS = [Format(ref.RGBA, ref.FLOAT), Format(ref.R, ref.FLOAT), Format(ref.BGRA, ref.UNORM8),
                Format(ref.RG, ref.SNORM16)]
INTEGER_FORMATS = [Format(ref.RGBA, ref.UINT32), Format(ref.R, ref.UINT32),
                   Format(ref.R, ref.UINT16)]
SOME_FORMATS = [*REAL_FORMATS, *INTEGER_FORMATS, Format(ref.RGBA, ref.INT8)]

PLANE = Shape("image2d", (75, 6), "f h i ui")
SHAPES = [
    PLANE,
    Shape("image1d", (221,), "f"),
    Shape("image1d_buffer", (221,), "f ui"),
    Shape("image1d_array", (53,), "f", layers=4),
    Shape("image2d_array", (11, 7), "f", layers=3),
    Shape("image2d_depth", (32, 8), "f"),
    Shape("image2d_array_depth", (11, 7), "f", layers=3),
    Shape("image3d", (9, 6, 5), "f i"),
]


def source_for(shape, suffix):
    return string.Template((HERE / "kernels.cl").read_text()).substitute(
        name=f"{shape.name}_{suffix}", image=f"{shape.name}_t", suffix=suffix,
        words=WORDS[suffix][0], axes=("x", "xy", "xyzw")[len(shape.extent) - 1],
        to_words="convert_float4" if suffix == "h" else "",
        from_words="convert_half4" if suffix == "h" else "", colours=".x" * shape.is_depth,
        is_sampled=int(shape.is_sampled), is_first=int(suffix == "f"),
        dimensions=len(shape.sizes), is_array=shape.layers)


def source_of(shapes):
    parts = [source_for(shape, suffix) for shape in shapes for suffix in shape.suffixes.split()]
    return "".join(["#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n",
                    "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n",
                    *parts, (HERE / "idioms.cl").read_text()])


def create_image(shape, form, memory):
    """PyOpenCL's own constructor cannot give a 1D array its size."""
    kind = getattr(cl.mem_object_type, shape.name.replace("_depth", "").upper())
    flags = cl.mem_flags.USE_HOST_PTR | cl.mem_flags.READ_ONLY if form.is_srgb else IN_PLACE
    host, buffer = memory.ctypes.data, None
    if not shape.is_sampled:
        flags, host, buffer = 0, None, cl.Buffer(context, flags, hostbuf=memory)
    row = memory.strides[-3] if len(shape.extent) > 1 else 0
    plane = memory.strides[0] if shape.layers or len(shape.sizes) == 3 else 0
    description = struct.pack("I6N2IP", kind, *(*shape.sizes, 0, 0)[:3], shape.layers, row, plane,
                              0, 0, buffer.int_ptr if buffer else 0)
    create = ctypes.CDLL("libOpenCL.so.1").clCreateImage
    create.restype, create.argtypes = ctypes.c_void_p, [ctypes.c_void_p] * 6
    handle = create(context.int_ptr, flags, struct.pack("2I", form.order, form.type), description,
                    host, None)
    assert handle, f"cannot create {shape} {form}"
    return cl.Image.from_int_ptr(handle, retain=False)


class Image:
    """Random pixels in the host's memory, with gaps after each row and slice."""

    def __init__(self, shape, form, any_bits=False):
        self.shape, self.format = shape, form
        padded = [size + 2 for size in shape.extent]
        count = np.prod(padded) * form.elements
        if form.storage.kind == "f" and not any_bits:
            memory = random.uniform(-1, 1, count).astype(form.storage)
        else:
            memory = np.frombuffer(random.bytes(count * form.storage.itemsize), form.storage).copy()
        self.memory = memory.reshape(*reversed(padded), form.elements)
        self.handle = create_image(shape, form, self.memory)

    def pixels(self, memory):
        """A view of `memory` as [x, y, z, elements]."""
        inside = memory[tuple(slice(size) for size in reversed(self.shape.extent))]
        return np.moveaxis(inside.T, 0, -1)

    def sample(self, sampler, at):
        colours = self.format.decode(self.pixels(self.memory))
        dimensions = len(self.shape.sizes)
        colours = np.moveaxis(colours, -2, 0) if self.shape.layers else colours[None]
        found = ref.sample(colours, self.format.border, sampler,
                           at.T[:dimensions].astype(np.float32), at[:, dimensions])
        return found[:, [0] * 4] if self.shape.is_depth else found


def all_places(shape, margin=0):
    places = np.argwhere(np.ones(np.add(shape.extent, 2 * margin))) - margin
    return np.pad(places, ((0, 0), (0, 4 - len(shape.extent)))).astype(np.int32, order="C")


def random_colours(suffix, count):
    if suffix in "fh":
        colours = random.uniform(-1.2, 1.2, (count, 4)).astype(np.float32)
        special = [0, 1, -1, 0.5, 1e-7, 7e4, -1e30, np.inf, -np.inf, np.nan]
        return np.where(random.random((count, 4)) < 0.2, random.choice(special, (count, 4)),
                        colours).astype(np.float32)
    words = np.frombuffer(random.bytes(16 * count), WORDS[suffix][1]).reshape(count, 4)
    return words >> random.integers(0, 32, (count, 4), words.dtype)


def all_samplers(suffix):
    for normalised, addressing, mode in itertools.product(
            (False, True), ("NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"),
            ("NEAREST", "LINEAR") if suffix in "fh" else ("NEAREST",)):
        if normalised or "REPEAT" not in addressing:
            yield Sampler(normalised, addressing, mode)


def to_argument(value):
    if isinstance(value, Sampler):
        return cl.Sampler(context, value.normalised, getattr(cl.addressing_mode, value.addressing),
                          getattr(cl.filter_mode, value.filter))
    if isinstance(value, Image):
        return value.handle
    return cl.Buffer(context, IN_PLACE, hostbuf=value)


class Checks:
    """What must hold for `program`, however it was made."""

    def launch(self, name, size, *values, local=None):
        kernel, arguments = cl.Kernel(self.program, name), [to_argument(each) for each in values]
        for index, argument in enumerate(arguments):
            kernel.set_arg(index, argument)
        cl.enqueue_nd_range_kernel(queue, kernel, size, local).wait()

    def check_read(self, image, suffix, at, sampler=None):
        out = np.zeros((len(at), 4), WORDS[suffix][1])
        action = "read" if not sampler else "sample_int" if at.dtype == np.int32 else "sample_float"
        self.launch(f"{action}_{image.shape.name}_{suffix}", (len(at),), image,
                    *[sampler] * bool(sampler), at, out)
        relative, absolute = 0, 0
        if suffix == "h":
            relative, absolute = 2 ** -11, 1e-6
        elif sampler and sampler.filter == "LINEAR":
            absolute = 1e-6
        elif suffix == "f" and image.format.storage.kind != "f":
            relative = 1e-5 if image.format.is_srgb else 1.5 * 2 ** -23
        np.testing.assert_allclose(out, image.sample(sampler or Sampler(), at), relative, absolute,
                                   err_msg=f"{image.shape} {image.format} {sampler}")

    def check_write(self, image, suffix):
        """Also writes all around the image, which must do nothing."""
        at = all_places(image.shape, margin=1)
        dimensions = len(image.shape.sizes)
        at = at[(at[:, dimensions] >= 0) & (at[:, dimensions] < max(image.shape.layers, 1))]
        colours = random_colours(suffix, len(at))
        exact = colours.astype(np.float16).astype(np.float32) if suffix == "h" else colours
        inside = ((at[:, :dimensions] >= 0) & (at[:, :dimensions] < image.shape.sizes)).all(1)
        expected = image.memory.copy()
        places = tuple(at[inside].T[:len(image.shape.extent)])
        image.pixels(expected)[places] = image.format.encode(exact[inside])
        self.launch(f"write_{image.shape.name}_{suffix}", (len(at),), image, at, colours)
        np.testing.assert_array_equal(image.memory, expected, f"{image.shape} {image.format}")

    def cases(self):
        for shape in self.shapes:
            for form in shape.formats:
                yield Image(shape, form), form.suffix
            if "h" in shape.suffixes:
                yield Image(shape, Format(ref.RGBA, ref.HALF)), "h"

    def test_reads_and_writes(self):
        for image, suffix in self.cases():
            self.check_read(image, suffix, all_places(image.shape, margin=1))
            self.check_write(image, suffix)

    def test_samplers(self):
        for image, suffix in self.cases():
            if not image.shape.is_sampled:
                continue
            for addressing in ("CLAMP_TO_EDGE", "CLAMP"):
                self.check_read(image, suffix, all_places(image.shape, margin=2),
                                Sampler(addressing=addressing))
            for sampler in all_samplers(suffix):
                self.check_read(image, suffix, self.coordinates(image.shape, sampler), sampler)

    @staticmethod
    def coordinates(shape, sampler):
        """Many lie on the edges and centres of pixels, and a few far away."""
        sizes = np.pad(shape.extent, (0, 4 - len(shape.extent)), constant_values=1)
        at = random.uniform(-1.2, 2.2, (COUNT, 4)) * sizes
        at[::2] = np.rint(at[::2] * 2) / 2
        at[:8] *= 10.0 ** random.integers(0, 12, (8, 4))
        if sampler.normalised:
            at[:, :len(shape.sizes)] /= shape.sizes
        return at.astype(np.float32)

    def test_queries(self):
        for shape in self.shapes:
            form, out = shape.formats[1], np.zeros(2 + len(shape.extent), np.int32)
            self.launch(f"query_{shape.name}_f", (1,), Image(shape, form), out)
            self.assertEqual(list(out), [form.order, form.type, *shape.extent])

    def check_copy(self, source, target, colours):
        expected = target.format.encode(colours.astype(np.float32))
        np.testing.assert_array_equal(target.pixels(target.memory).reshape(expected.shape),
                                      expected, str(source.format))

    def test_constant_samplers(self):
        at = all_places(PLANE)
        for form in REAL_FORMATS:
            source, target = Image(PLANE, form), Image(PLANE, form)
            self.launch("shift", np.add(PLANE.sizes, 9).tolist(), source, target, Sampler())
            self.check_copy(source, target,
                            np.where(at[:, :1] % 3, source.sample(Sampler(), at - 2),
                                     source.sample(Sampler(addressing="CLAMP"), at + 2)))

    def test_barrier(self):
        for form in REAL_FORMATS:
            source, target = Image(PLANE, form), Image(PLANE, form)
            self.launch("mirror_groups", (96, PLANE.sizes[1]), source, target, local=(32, 1))
            self.check_copy(source, target,
                            source.sample(Sampler(), all_places(PLANE) ^ [31, 0, 0, 0]))


class Source(Checks, unittest.TestCase):
    shapes = SHAPES

    @classmethod
    def setUpClass(cls):
        cls.program = cl.Program(context, source_of(cls.shapes)).build("-cl-std=CL3.0")

    def test_every_format(self):
        listed = cl.get_supported_image_formats(context, cl.mem_flags.READ_ONLY,
                                                cl.mem_object_type.IMAGE2D)
        formats = [Format(each.channel_order, each.channel_data_type) for each in listed]
        self.assertLessEqual({*SOME_FORMATS, Format(ref.SRGBA, ref.UNORM8)}, set(formats))
        for form in formats:
            shape = SHAPES[5] if form.order == ref.DEPTH else PLANE
            image = Image(shape, form, any_bits=True)
            self.check_read(image, form.suffix, all_places(shape, margin=1),
                            Sampler(addressing="CLAMP"))
            if not form.is_srgb:
                self.check_write(image, form.suffix)

    def test_without_optimisation(self):
        self.program = cl.Program(context, source_of([])).build("-cl-opt-disable")
        self.test_constant_samplers()

    def test_read_write(self):
        for form in INTEGER_FORMATS:
            image = Image(PLANE, form)
            expected = image.pixels(image.memory) // 4
            self.launch("halve_twice", PLANE.sizes, image)
            np.testing.assert_array_equal(image.pixels(image.memory), expected)


class Portable(Checks):
    """The source goes through a portable format, which ioc writes and reads."""

    shapes = [Shape("image2d", PLANE.sizes, "f ui"), *SHAPES[2:4], SHAPES[7]]

    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "k.cl").write_text(source_of(cls.shapes))
            for options in (["-cmd=compile", "-input=k.cl", f"-{cls.option}=k.{cls.extension}"],
                            ["-cmd=build", f"-input=k.{cls.extension}", "-ir=k.bin"]):
                subprocess.run([os.environ["IOC"], "-q", *options], cwd=folder, check=True)
            binary = Path(folder, "k.bin").read_bytes()
        cls.program = cl.Program(context, context.devices, [binary]).build()


class Spir(Portable, unittest.TestCase):
    option, extension = "spir64", "bc"


class SpirV(Portable, unittest.TestCase):
    option, extension = "spirv64", "spv"
