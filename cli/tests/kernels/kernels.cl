// Kernels for the tests of the command. Some of those tests name lines of this file.

kernel void next(global const float *input, global float *out) {
    size_t i = get_global_id(0);
    out[i] = input[i + 1];
}

kernel void spin(global volatile int *flag) {
    while (flag[0] == 0) {}
}

kernel void copy(global const void *from, global void *to) {
    size_t i = get_global_id(0);
    ((global uchar *)to)[i] = ((global const uchar *)from)[i];
}

typedef struct { char tag; long weight; short2 pair; } Item;

kernel void by_value(global long *out, uchar small, int3 vector, Item item, float real) {
    out[0] = small;
    out[1] = vector.x + 10 * vector.y + 100 * vector.z;
    out[2] = item.tag + item.weight + item.pair.x * item.pair.y;
    out[3] = (long)(real * 4.0f);
}

kernel void weigh(global Item *items) {
    global Item *item = &items[get_global_id(0)];
    item->weight += item->tag * item->pair.y;
}

kernel void ids(global uint *out) {
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    out[y * get_global_size(0) + x] = 100 * get_group_id(0) + 10 * get_global_id(1) + get_global_id(0);
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global int *data, local int *scratch) {
    local int bonus[4];
    size_t me = get_local_id(0);
    scratch[me] = data[get_global_id(0)];
    bonus[me] = 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = scratch[3 - me] + bonus[3 - me];
}

kernel void is_null(global const int *maybe, global int *out) {
    out[0] = maybe == 0;
}
