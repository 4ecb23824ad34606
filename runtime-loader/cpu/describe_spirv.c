/* cl_khr_spirv_queries: what the compiler reads for the CPU. */
#include "runtime-loader/cpu/describe.h"

static const char *const instruction_sets[] = {"OpenCL.std"};

static const char *const extensions[] = {
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_subgroup_rotate",
};

static const cl_uint capabilities[] = {
    4,    /* Addresses */
    5,    /* Linkage */
    6,    /* Kernel */
    7,    /* Vector16 */
    8,    /* Float16Buffer */
    9,    /* Float16 */
    10,   /* Float64 */
    11,   /* Int64 */
    12,   /* Int64Atomics */
    13,   /* ImageBasic */
    14,   /* ImageReadWrite */
    17,   /* Pipes */
    18,   /* Groups */
    19,   /* DeviceEnqueue */
    20,   /* LiteralSampler */
    22,   /* Int16 */
    38,   /* GenericPointer */
    39,   /* Int8 */
    43,   /* Sampled1D */
    44,   /* Image1D */
    46,   /* SampledBuffer */
    47,   /* ImageBuffer */
    58,   /* SubgroupDispatch */
    61,   /* GroupNonUniform */
    62,   /* GroupNonUniformVote */
    63,   /* GroupNonUniformArithmetic */
    64,   /* GroupNonUniformBallot */
    65,   /* GroupNonUniformShuffle */
    66,   /* GroupNonUniformShuffleRelative */
    67,   /* GroupNonUniformClustered */
    5568, /* SubgroupShuffleINTEL */
    5569, /* SubgroupBufferBlockIOINTEL */
    5570, /* SubgroupImageBlockIOINTEL */
    5612, /* AtomicFloat32MinMaxEXT */
    5613, /* AtomicFloat64MinMaxEXT */
    5616, /* AtomicFloat16MinMaxEXT */
    5629, /* ExpectAssumeKHR */
    6016, /* DotProductInputAll */
    6017, /* DotProductInput4x8Bit */
    6018, /* DotProductInput4x8BitPacked */
    6019, /* DotProduct */
    6025, /* BitInstructions */
    6026, /* GroupNonUniformRotateKHR */
    6033, /* AtomicFloat32AddEXT */
    6034, /* AtomicFloat64AddEXT */
    6095, /* AtomicFloat16AddEXT */
};

cl_int cpu_describe_spirv(cl_device_info name, struct query query)
{
    switch (name) {
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
        return answer_bytes(query, (const void *)instruction_sets, sizeof instruction_sets);
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
        return answer_bytes(query, (const void *)extensions, sizeof extensions);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
        return answer_bytes(query, capabilities, sizeof capabilities);
    default:
        return CL_INVALID_VALUE;
    }
}
