/* Each work-item has a row of coordinates, whose length is an argument. */
kernel void nearest_centre(global int *out, global const int *points, global const int *centres,
                           int count, int length)
{
    int i = get_global_id(0), best = 0, least = INT_MAX;
    for (int j = 0; j < count; j++) {
        int distance = 0;
        for (int k = 0; k < length; k++) {
            int d = points[i * length + k] - centres[j * length + k];
            distance += d * d;
        }
        if (distance < least) {
            least = distance;
            best = j;
        }
    }
    out[i] = best;
}
