/* cl_intel_subgroups, with its extensions to chars, shorts, longs and local memory. */
#define __INTEL __attribute__((overloadable, convergent))

#define __INTEL_SHUFFLES(T)                                                                        \
    T __INTEL intel_sub_group_shuffle(T, uint);                                                    \
    T __INTEL intel_sub_group_shuffle_xor(T, uint);                                                \
    T __INTEL intel_sub_group_shuffle_up(T, T, uint);                                              \
    T __INTEL intel_sub_group_shuffle_down(T, T, uint);
#define __INTEL_VECTORS(F, T) F(T) F(T##2) F(T##3) F(T##4) F(T##8) F(T##16)
__INTEL_VECTORS(__INTEL_SHUFFLES, char)
__INTEL_VECTORS(__INTEL_SHUFFLES, uchar)
__INTEL_VECTORS(__INTEL_SHUFFLES, short)
__INTEL_VECTORS(__INTEL_SHUFFLES, ushort)
__INTEL_VECTORS(__INTEL_SHUFFLES, int)
__INTEL_VECTORS(__INTEL_SHUFFLES, uint)
__INTEL_VECTORS(__INTEL_SHUFFLES, float)
__INTEL_SHUFFLES(long)
__INTEL_SHUFFLES(ulong)
__INTEL_SHUFFLES(half)
#ifdef cl_khr_fp64
__INTEL_SHUFFLES(double)
#endif

#define __INTEL_BLOCK_IN(space, T, suffix, n)                                                      \
    T##n __INTEL intel_sub_group_block_read##suffix##n(const space T *);                           \
    void __INTEL intel_sub_group_block_write##suffix##n(space T *, T##n);
#ifdef __opencl_c_read_write_images
#define __INTEL_BLOCK_IN_BOTH_WAYS(T, suffix, n)                                                   \
    T##n __INTEL intel_sub_group_block_read##suffix##n(read_write image2d_t, int2);                \
    void __INTEL intel_sub_group_block_write##suffix##n(read_write image2d_t, int2, T##n);
#else
#define __INTEL_BLOCK_IN_BOTH_WAYS(T, suffix, n)
#endif
#ifdef __IMAGE_SUPPORT__
#define __INTEL_BLOCK_IN_IMAGE(T, suffix, n)                                                       \
    T##n __INTEL intel_sub_group_block_read##suffix##n(read_only image2d_t, int2);                 \
    void __INTEL intel_sub_group_block_write##suffix##n(write_only image2d_t, int2, T##n);      \
    __INTEL_BLOCK_IN_BOTH_WAYS(T, suffix, n)
#else
#define __INTEL_BLOCK_IN_IMAGE(T, suffix, n)
#endif
#if defined(cl_intel_subgroup_local_block_io) || defined(__SPIR__)
#define __INTEL_BLOCK_IN_LOCAL(...) __INTEL_BLOCK_IN(local, __VA_ARGS__)
#else
#define __INTEL_BLOCK_IN_LOCAL(...)
#endif
#define __INTEL_BLOCK(...)                                                                         \
    __INTEL_BLOCK_IN(global, __VA_ARGS__)                                                          \
    __INTEL_BLOCK_IN_LOCAL(__VA_ARGS__) __INTEL_BLOCK_IN_IMAGE(__VA_ARGS__)
#define __INTEL_BLOCKS(T, suffix)                                                                  \
    __INTEL_BLOCK(T, suffix, ) __INTEL_BLOCK(T, suffix, 2)                                         \
    __INTEL_BLOCK(T, suffix, 4) __INTEL_BLOCK(T, suffix, 8)
__INTEL_BLOCKS(uint, )
__INTEL_BLOCKS(uint, _ui)
__INTEL_BLOCKS(ushort, _us)
__INTEL_BLOCKS(ulong, _ul)
__INTEL_BLOCKS(uchar, _uc)
__INTEL_BLOCK(uchar, _uc, 16)
__INTEL_BLOCK(ushort, _us, 16)

/* For chars and shorts, these are the Khronos functions by other names. */
#define intel_sub_group_broadcast sub_group_broadcast
#define intel_sub_group_reduce_add sub_group_reduce_add
#define intel_sub_group_reduce_min sub_group_reduce_min
#define intel_sub_group_reduce_max sub_group_reduce_max
#define intel_sub_group_scan_exclusive_add sub_group_scan_exclusive_add
#define intel_sub_group_scan_exclusive_min sub_group_scan_exclusive_min
#define intel_sub_group_scan_exclusive_max sub_group_scan_exclusive_max
#define intel_sub_group_scan_inclusive_add sub_group_scan_inclusive_add
#define intel_sub_group_scan_inclusive_min sub_group_scan_inclusive_min
#define intel_sub_group_scan_inclusive_max sub_group_scan_inclusive_max
