// Accesses that miss their object. In most, one work-item in the middle of a chunk is at fault.
constant int primes[5] = {2, 3, 5, 7, 11};

kernel void read_global(global const int *input, global int *output, int scale, int shift) {
    int i = get_global_id(0);
    output[i] = input[scale * i + shift]; // faults
}

kernel void write_global(global int *output, global int *bystander, long wild) {
    int i = get_global_id(0);
    output[i == 29 ? wild : i] = i; // faults
    if (wild == 12345) *bystander = 0;
}

// With 64-bit addresses, an offset whose low 32 bits lie inside the buffer.
kernel void beyond_32_bits(global const int *input, global int *output, int power) {
    size_t i = get_global_id(0), stride = (size_t)1 << (sizeof(size_t) == 8 ? power : 28);
    output[i] = input[i * stride];
}

// The vector starts inside the buffer and ends outside.
kernel void straddling(global const int *input, global int4 *output) {
    output[get_global_id(0)] = vload4(0, input + get_global_id(0)); // faults
}

kernel void read_constant(global int *output) {
    int i = get_global_id(0);
    output[i] = primes[i == 29 ? 5 + output[0] / 100 : i % 5]; // faults
}

// The element past the end is where the next group's memory might lie.
kernel void write_local(global int *output, local int *scratch) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me + (i == 29)] = i; // faults
    barrier(CLK_LOCAL_MEM_FENCE);
    output[i] = scratch[0];
}

kernel void write_private(global int *output, int wild) {
    int i = get_global_id(0), few[4] = {0}, more[4] = {0};
    few[i == 29 ? wild : i & 3] = i; // faults
    more[i & 3] = i;
    output[i] = few[wild & 3] + more[wild & 3];
}

kernel void atomic(global int *output, int bytes) {
    atomic_add((global int *)((global char *)output + (get_global_id(0) == 29 ? bytes : 0)), 1); // faults
}

// Which buffer is meant is known only at run time.
kernel void either(global const int *input, global const int *longer, global int *output) {
    int i = get_global_id(0);
    output[i] = (i == 29 || i < 5 ? input : longer)[i]; // faults
}
