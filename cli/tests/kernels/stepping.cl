// debug-info: full
typedef struct { uint count; float2 range; } Summary;

int twice(int x) {
    int doubled = 2 * x;
    return doubled;
}

kernel void walk(global int *values, int n) {
    local int tile[1024];
    int i = get_global_id(0);
    uint big = -1;
    short history[3];
    Summary summary;
    summary.count = 7, summary.range = (float2)(0.1f, -2);
    history[1] = -i;

    if (i % 2 == 1)
        tile[get_local_id(0)] = twice(i);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 2; k++)
        values[i] += n;
}

// </td><script>document.title = "a < b && c"</script>
kernel void patterns(global const int *in, global const int *index, global int4 *out) {
    int i = get_global_id(0);
    int4 v = in[i];
    v.y = in[0];
    v.z = in[4 * i];
    if (i % 4 == 0) v.w = in[index[i]]; // <b>"one" & 'two'</b>
    out[i] = v;
}
