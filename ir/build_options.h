/* What the build options ask of each stage. frontend/build_options.h reads them from text. */
#ifndef IOC_IR_BUILD_OPTIONS_H
#define IOC_IR_BUILD_OPTIONS_H

#include "support/arena.h"

#include <stdbool.h>

typedef LIST(const char *) option_words;

struct language_standard {
    const char *name;        /* as in -cl-std */
    unsigned opencl_version; /* the first to have it, such as 120 */
};

struct build_options {
    option_words clang_args; /* passed on as they are */
    option_words include_folders;
    const struct language_standard *standard;
    const char *source_name; /* -s, or NULL */
    bool optimise;           /* false for -cl-opt-disable */
    bool debug_info;         /* -g */
    bool check_bounds;       /* -check-bounds */
    bool warnings_are_errors;
    bool create_library, enable_link_options;
    bool is_for_runtime; /* on whose platform every device that ioc knows is OpenCL 3.0 */
    bool kernel_arg_info;
    bool uniform_groups; /* -cl-uniform-work-group-size */

    /* Those of one vendor's compiler, which do nothing for other targets. */
    option_words intel_words, nvidia_words, amd_words; /* as given */
    unsigned most_registers;                           /* -cl-nv-maxrregcount, or 0 */
    int nvidia_level, amd_level;                       /* -cl-nv-opt-level and -O, or -1 */
    bool nvidia_is_verbose;

    /* The -cl- options of these names, each also set by those that imply it. */
    bool denorms_are_zero, correctly_rounded_divide_sqrt;
    bool mad_enable, no_signed_zeros, unsafe_math, finite_math, fast_relaxed_math;
};

#endif
