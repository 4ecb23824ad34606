/* Images as programs use them: coordinates come from the ids, and samplers are constant. */

constant sampler_t edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__attribute__((noinline)) float4 fetch(read_only image2d_t image, sampler_t sampler, int2 at)
{
    return read_imagef(image, sampler, at);
}

/* It is launched over more than `out`, and has no guard. */
kernel void shift(read_only image2d_t in, write_only image2d_t out, sampler_t unused)
{
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0) - 4, get_global_id(1) - 1);
    write_imagef(out, at, at.x % 3 ? fetch(in, edge, at - 2) : fetch(in, border, at + 2));
}

kernel void mirror_groups(read_only image2d_t in, write_only image2d_t out)
{
    local float4 row[32];
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    row[get_local_id(0)] = read_imagef(in, edge, at);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imagef(out, at, row[31 - get_local_id(0)]);
}

#if __OPENCL_C_VERSION__ >= 200
/* Its pointer is a generic one, which must survive the lowering of images. */
void halve(uint4 *colour) { *colour /= 2; }

/* The second read must see the first write, though nothing else tells the two reads apart. */
kernel void halve_twice(read_write image2d_t image)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    for (int i = 0; i < 2; i++) {
        uint4 colour = read_imageui(image, at);
        halve(&colour);
        write_imageui(image, at, colour);
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    }
}
#endif
