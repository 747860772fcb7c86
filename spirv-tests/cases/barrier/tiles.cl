// A tile with a border, loaded by a loop that some work-items run once more than others.
__attribute__((reqd_work_group_size(8, 8, 1)))
kernel void box_sum(global const uchar *in, global ushort *out, int width, int height) {
    local uchar tile[10][10];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 8, top = get_group_id(1) * 8;
    for (int row = y; row < 10; row += 8)
        for (int column = x; column < 10; column += 8)
            tile[row][column] =
                in[clamp(top + row - 1, 0, height - 1) * width + clamp(left + column - 1, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + x >= width || top + y >= height) return;
    int sum = 0;
    for (int k = 0; k < 9; k++) sum += tile[y + k / 3][x + k % 3];
    out[(top + y) * width + left + x] = sum;
}
