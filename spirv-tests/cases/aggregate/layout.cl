// OpenCL's layout rules, whatever the host's are.
typedef struct { char tag; long wide; short few[3]; int2 pair; struct { uchar low; float real; } inner; } Padded;
typedef struct __attribute__((packed)) { char tag; int word; short rest; long wide; } Packed;
typedef union { uint word; uchar bytes[4]; ushort halves[2]; float real; } Punned;

kernel void padded(global Padded *records, global int *sums) {
    size_t i = get_global_id(0);
    global Padded *it = records + i;
    sums[i] = it->tag + (it->wide >> 32) + it->few[i % 3] + it->pair.y + it->inner.low + (int)it->inner.real;
    it->few[1] = sizeof(Padded);
    it->inner.low = it->tag;
}

kernel void packed(global const Packed *in, global Packed *out) {
    size_t i = get_global_id(0);
    Packed it = in[i];
    it.word += it.rest;
    it.wide ^= it.tag;
    out[get_global_size(0) - 1 - i] = it;
}

kernel void punned(global const uint *in, global uint *out) {
    size_t i = get_global_id(0);
    Punned it = {in[i]}, other;
    it.bytes[1] = it.bytes[3];
    if (i & 1) it.halves[1] = it.bytes[i / 2 % 4];
    other.real = it.bytes[0];
    out[i] = it.word ^ other.word;
}
