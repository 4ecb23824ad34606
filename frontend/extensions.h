/* Sets of extensions that several devices have, as initialisers for an array of names. */
#ifndef IOC_FRONTEND_EXTENSIONS_H
#define IOC_FRONTEND_EXTENSIONS_H

/* Part of the language since OpenCL C 1.1, so every device has them. */
#define CORE_EXTENSIONS                                                                            \
    "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",                           \
        "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",                 \
        "cl_khr_local_int32_extended_atomics"

#define LONG_ATOMIC_EXTENSIONS "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"

#endif
