// Lesson 1: each work-item adds one pair of numbers.

kernel void add(global const int *a, global const int *b, global int *sum, int n) {
    int i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

kernel void add_guarded(global const int *a, global const int *b, global int *sum, int n) {
    int i = get_global_id(0);
    if (i < n)
        sum[i] = a[i] + b[i];
}
