kernel void shift(read_only image2d_t in, write_only image2d_t out, sampler_t sampler, int by)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, at + (int2)(by, 0)));
}

kernel void gather(read_only image3d_t volume, read_only image1d_array_t rows,
                   read_only image1d_buffer_t row, global uint *out)
{
    out[0] = read_imageui(volume, (int4)(1, 2, 3, 0)).x;
    out[1] = read_imageui(rows, (int2)(1, 2)).x;
    out[2] = read_imageui(row, 2).x;
}
