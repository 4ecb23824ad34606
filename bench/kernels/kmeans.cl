/* The assignment step of k-means: the nearest centre to each point. */
kernel void kmeans(global int *membership, global const float *points, global const float *centres,
                   int n, int clusters, int features)
{
    uint point = get_global_id(0);
    if (point < n) {
        float least = FLT_MAX;
        int nearest = 0;
        for (int c = 0; c < clusters; c++) {
            float distance2 = 0.0f;
            for (int f = 0; f < features; f++) {
                float d = points[f * n + point] - centres[c * features + f];
                distance2 += d * d;
            }
            if (distance2 < least) {
                least = distance2;
                nearest = c;
            }
        }
        membership[point] = nearest;
    }
}
