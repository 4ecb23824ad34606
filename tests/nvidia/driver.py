"""Just enough of OpenCL, through ctypes, to run a binary in NVIDIA's driver."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p

GPU, READ_WRITE_COPY, READ_ONLY_COPY, WRITE_ONLY_COPY = 4, 33, 36, 34


class ImageDescription(ctypes.Structure):
    _fields_ = [("type", c_uint), ("sizes", c_size_t * 4), ("pitches", c_size_t * 2),
                ("levels", c_uint * 2), ("buffer", c_void_p)]


def sizes(numbers):
    return (c_size_t * len(numbers))(*numbers) if numbers else None


class Driver:
    """The first GPU of the first platform. Raises OSError if there is none."""

    def __init__(self):
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.device = c_void_p(), c_void_p()
        self.call("GetPlatformIDs", 1, byref(platform), None)
        self.call("GetDeviceIDs", platform, c_uint64(GPU), 1, byref(self.device), None)
        self.context = self.create("Context", None, 1, byref(self.device), None, None)
        self.queue = self.create("CommandQueue", self.context, self.device, c_uint64(0))

    def call(self, name, *args):
        status = getattr(self.library, f"cl{name}")(*args)
        if status:
            raise OSError(f"cl{name} gave {status}")

    def create(self, name, *args):
        function, status = getattr(self.library, f"clCreate{name}"), c_int()
        function.restype = c_void_p
        handle = function(*args, byref(status))
        if status.value:
            raise OSError(f"clCreate{name} gave {status.value}")
        return c_void_p(handle)

    def arch(self):
        major, minor = c_uint(), c_uint()
        for query, value in ((0x4000, major), (0x4001, minor)):  # cl_nv_device_attribute_query
            self.call("GetDeviceInfo", self.device, query, c_size_t(4), byref(value), None)
        return f"sm_{major.value}{minor.value}"

    def load(self, binary):
        program = self.create("ProgramWithBinary", self.context, 1, byref(self.device),
                              sizes([len(binary)]), byref(ctypes.c_char_p(binary)), None)
        self.call("BuildProgram", program, 0, None, b"", None, None)
        return program

    def buffer(self, data):
        return self.create("Buffer", self.context, c_uint64(READ_WRITE_COPY), c_size_t(len(data)),
                           data)

    def image(self, flags, order, channel_type, kind, extent, data=None, buffer=None):
        """`extent` is the width, height, depth and number of layers."""
        description = ImageDescription(kind, sizes(extent), buffer=buffer)
        return self.create("Image", self.context, c_uint64(flags & 7 if buffer else flags),
                           (c_uint * 2)(order, channel_type), byref(description),
                           None if buffer else data)

    def sampler(self, normalised, addressing, filtering):
        return self.create("Sampler", self.context, normalised, addressing, filtering)

    def run(self, program, name, args, items=(1,), group=None, offset=None):
        """An argument is a handle, the bytes of a value, or a size of local memory."""
        kernel = self.create("Kernel", program, name.encode())
        for index, arg in enumerate(args):
            size, value = ((arg, None) if isinstance(arg, int) else
                           (len(arg), arg) if isinstance(arg, bytes) else (8, byref(arg)))
            self.call("SetKernelArg", kernel, index, c_size_t(size), value)
        self.call("EnqueueNDRangeKernel", self.queue, kernel, len(items), sizes(offset),
                  sizes(items), sizes(group), 0, None, None)
        self.call("Finish", self.queue)

    def read(self, buffer, size):
        data = ctypes.create_string_buffer(size)
        self.call("EnqueueReadBuffer", self.queue, buffer, 1, c_size_t(0), c_size_t(size), data, 0,
                  None, None)
        return data.raw

    def read_image(self, image, region, size):
        data = ctypes.create_string_buffer(size)
        self.call("EnqueueReadImage", self.queue, image, 1, sizes([0, 0, 0]), sizes(region),
                  c_size_t(0), c_size_t(0), data, 0, None, None)
        return data.raw
