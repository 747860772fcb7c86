#define TILE 32

int cell(int row, int column) { return row * TILE + (column ^ row); }

kernel void transpose(global const int *matrix, global int *out,
                      int width, int height) {
    local int cells[TILE * TILE];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    cells[cell(lx, ly)] = matrix[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(x - lx + ly) * height + y - ly + lx] = cells[cell(ly, lx)];
}
