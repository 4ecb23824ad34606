/* Each work-item sorts its own entries of a list, so the costly branch has one lane on. */
kernel void one_lane_at_a_time(global int *rows, global const int *owner, int n)
{
    int me = get_global_id(0), count = 0;
    global int *row = rows + me * 32;
    for (int i = 0; i < n; i++) {
        if (owner[i] != me)
            continue;
        for (int copy = 0; copy < 8; copy++) {
            int value = (i * 2654435761u + copy * 40503u * i) >> 8, at = min(count++, 31);
            for (; at > 0 && row[at - 1] > value; at--)
                row[at] = row[at - 1];
            row[at] = value;
        }
    }
}
