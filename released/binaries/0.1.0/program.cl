int twice(int value);

#ifndef ONLY_KERNEL
int twice(int value) { return 2 * value; }
#endif

#ifndef ONLY_FUNCTION
// Each of four work-items doubles the sum of the values up to its own.
kernel void sums(global int *restrict values) {
    local int copy[4];
    int sum = 0, me = get_global_id(0);
    copy[me] = values[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i <= me; i++)
        sum += copy[i];
    values[me] = twice(sum);
}
#endif
