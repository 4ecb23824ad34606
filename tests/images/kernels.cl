/* The test repeats this for each image type and kind of colour, and fills in the placeholders. In a
 * buffer, coordinates and colours are always four words. */

kernel void read_$name(read_only $image image, global int4 *at, global $words *out)
{
    size_t i = get_global_id(0);
    out[i] = $to_words(read_image$suffix(image, at[i].$axes));
}

kernel void write_$name(write_only $image image, global int4 *at, global $words *in)
{
    size_t i = get_global_id(0);
    write_image$suffix(image, at[i].$axes, $from_words(in[i])$colours);
}

#if $is_sampled
kernel void sample_int_$name(read_only $image image, sampler_t sampler, global int4 *at,
                             global $words *out)
{
    size_t i = get_global_id(0);
    out[i] = $to_words(read_image$suffix(image, sampler, at[i].$axes));
}

kernel void sample_float_$name(read_only $image image, sampler_t sampler, global float4 *at,
                               global $words *out)
{
    size_t i = get_global_id(0);
    out[i] = $to_words(read_image$suffix(image, sampler, at[i].$axes));
}
#endif

#if $is_first
kernel void query_$name(write_only $image image, global int *out)
{
    *out++ = get_image_channel_order(image);
    *out++ = get_image_channel_data_type(image);
    *out++ = get_image_width(image);
#if $dimensions > 1
    *out++ = get_image_height(image) | get_image_dim(image).y;
#endif
#if $dimensions > 2
    *out++ = get_image_depth(image) | get_image_dim(image).z | get_image_dim(image).w;
#elif $is_array
    *out++ = get_image_array_size(image);
#endif
}
#endif
