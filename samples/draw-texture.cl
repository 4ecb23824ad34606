/* Rings round the middle of the image, on a slope of blue. */
kernel void paint(write_only image2d_t image)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int2 from_middle = at - get_image_dim(image) / 2;
    int ring = (from_middle.x * from_middle.x + from_middle.y * from_middle.y) / 64 % 256;
    write_imagef(image, at, (float4)(ring, 255 - ring, at.y % 256, 255) / 255);
}
