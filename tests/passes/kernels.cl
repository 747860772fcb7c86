// One kernel for each pass, with as little else as it can have.

kernel void order(global int *p, int n) {
    if (n) goto second;
first:
    *p = 1;
second:
    if (*p) goto first;
}

kernel void ssa(global int *p, int n) {
    if (n) n = *p;
    *p = n;
}

kernel void rewrite(global int *p, int n) {
    int step = 2;
    do *p += n * step * 4;
    while (*p < n);
}

kernel void promote(global int *p) {
    int pair[2];
    pair[0] = p[0];
    pair[1] = 7;
    *p = pair[0] + pair[1];
}

kernel void unroll(global int *p) {
    int k = 0;
    do p[k] = k;
    while (++k < 2);
}

kernel void straighten(global int *p, int n) {
    int x = *p;
    if (x < 0) x = n;
    *p = x;
}

kernel void short_circuit(global int *p, int a, int b) {
    if (all((int2)(a, b) < 3)) *p = 1;
}

kernel void loads(global int *p, local int *other) {
    *other = *p;
    p[1] = *p;
}

kernel void give_way(global int *lock) {
    while (atomic_xchg(lock, 1)) {}
    atomic_xchg(lock, 0);
}

kernel void regions(global int *unused, global int *p) {
    *p = 1;
}

kernel void bind(global uint *p) {
    *p = get_global_id(0);
}

kernel void close(global int *p) {
    int x = 0;
    do x += *p;
    while (x < 9);
    *p = x;
}

kernel void uniformity(global uint *p, uint n) {
    if (get_local_id(0) < 5) n = *p;
    *p = n + 1;
}

kernel void induction(global uint *p, uint n) {
    uint i = get_local_id(0);
    do *p = i;
    while ((i += 64) < n);
}

kernel void address(global int *p, uint n) {
    p[(uint)get_local_id(0) + n] = 1;
}

kernel void conversions(global uchar *p, uint n) {
    *p = (uchar)(n * 3) + 1;
}

kernel void sweep(global uchar *p, uint n) {
    *p = (uchar)(n * 5) + 1;
}

kernel void fuse(global int *p, int a, int b) {
    if (a < b) *p = *p * a + b;
}

kernel void sums(global int *p, int n) {
    int total = 0;
    for (int k = 0; k < n; k++) total += p[k];
    *p = total;
}
