// Whole structs and arrays copied, cleared, passed and returned, which compilers turn into memcpy and memset.
typedef struct { char bias; int table[5]; short2 scale; long wide; } Settings;
typedef struct { int key; short payload[6]; } Record;

// Each work-item changes a copy of its own.
kernel void by_value(char before, Settings settings, short3 after, global long *out) {
    size_t i = get_global_id(0);
    settings.table[i % 5] += i;
    if (i & 2) settings.bias = before;
    out[i] = settings.table[i / 2 % 5] * settings.scale.y + settings.bias + settings.wide + after.z;
}

Record doubled(Record record, int at) {
    record.payload[at] *= 2;
    return record;
}

kernel void through_spaces(global const Record *in, constant Record *fallback, global Record *out) {
    local Record shared[9];
    size_t i = get_global_id(0), me = get_local_id(0);
    shared[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    Record mine = shared[8 - me];
    if (mine.key < 0) mine = *fallback;
    Record changed = doubled(mine, i % 6);
    changed.key = mine.payload[i % 6];
    out[i] = changed;
}

// The initialisers run again on every turn of the loop.
kernel void initialised(global int *out) {
    uint i = get_global_id(0);
    int sum = 0;
    for (uint turn = 0; turn <= i % 4; turn++) {
        int zeros[11] = {0}, primes[6] = {2, 3, 5, 7, 11, 13};
        zeros[(i + turn) % 11] = 100;
        primes[(i + turn) % 6] += 1000;
        sum += zeros[i % 11] + primes[i % 6] + primes[turn];
    }
    out[i] = sum;
}

kernel void filled(global uchar *out) {
    uint i = get_global_id(0);
    for (uint k = 0; k < (i * 3 & 7); k++) out[8 * i + k] = 0xab;
}
