// Too large to build in the firmware's heap.
#define TWICE(step) step step

kernel void stir(global uint *words) {
    uint i = get_global_id(0), x = words[i];
    TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(x = rotate(x, 7u) ^ words[x % 64];))))))
    words[i] = x;
}
