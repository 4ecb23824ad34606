"""Prints the GFLOPS of SGEMM and SGEMV in the CLBlast library that the argument names."""

import ctypes
import sys
import timeit

import numpy as np
import pyopencl as cl
import pyopencl.array

ROW_MAJOR, NOT_TRANSPOSED = 101, 111

library = ctypes.CDLL(sys.argv[1])
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


def measure(routine, options, left, right):
    """Both routines compute 1 * left * right + 0 * product, and take their arguments alike."""
    expected = left @ right
    arrays = [cl.array.to_device(queue, each) for each in (left, right, np.zeros_like(expected))]
    a, b, product = ([ctypes.c_void_p(each.data.int_ptr), ctypes.c_size_t(0),
                      ctypes.c_size_t(each.shape[1])] for each in arrays)
    arguments = [*map(ctypes.c_size_t, options), ctypes.c_float(1), *a, *b, ctypes.c_float(0),
                 *product, ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None]

    def call():
        assert routine(*arguments) == 0
        queue.finish()

    call()
    seconds = min(timeit.repeat(call, number=1, repeat=10))
    np.testing.assert_allclose(arrays[2].get(), expected, 1e-4)
    return 2e-9 * left.size * right.shape[1] / seconds


def matrix(rows, columns):
    return random.random((rows, columns), np.float32)


print("SGEMM", measure(library.CLBlastSgemm, [ROW_MAJOR, *[NOT_TRANSPOSED] * 2, *[1024] * 3],
                       matrix(1024, 1024), matrix(1024, 1024)))
print("SGEMV", measure(library.CLBlastSgemv, [ROW_MAJOR, NOT_TRANSPOSED, 4096, 4096],
                       matrix(4096, 4096), matrix(4096, 1)))
