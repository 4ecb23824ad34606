"""PyOpenCL's reduction, scan and sort against NumPy's."""

import numpy as np
import pyopencl as cl
import pyopencl.array
from numpy.testing import assert_array_equal
from pyopencl.algorithm import RadixSort
from pyopencl.scan import InclusiveScanKernel

context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
scan = InclusiveScanKernel(context, np.int32, "a + b", neutral="0")
sort = RadixSort(context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])

for count in (1, 257, 100003):
    host = np.random.default_rng(count).integers(0, 1 << 14, count, np.int32)
    values = cl.array.to_device(queue, host)
    assert_array_equal(cl.array.sum(values).get(), host.sum())
    assert_array_equal(cl.array.max(values).get(), host.max())
    assert_array_equal(scan(values, cl.array.empty_like(values)).get(), host.cumsum())
    (ordered,), _ = sort(values, key_bits=14)
    assert_array_equal(ordered.get(), np.sort(host))
print("reduction, scan and sort agree with NumPy")
