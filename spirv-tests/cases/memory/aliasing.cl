// Memory that changes under another name, so that a load cannot be reused or hoisted.

kernel void twice(global int *a, global int *b) {
    size_t i = get_global_id(0);
    int before = a[i];
    b[i] = before + 1;
    for (int turn = 0; turn < 3; turn++) b[i] += a[i];
    a[i] += before + (a == b);
}

kernel void as_bytes(global uint *words, global uchar *bytes, global uint *out) {
    size_t i = get_global_id(0);
    words[i] += 0x01020304;
    uchar picked = bytes[4 * i + i % 4];
    ((global uchar *)(words + i))[1] = picked;
    out[i] = words[i];
}

// A store that is read back is cut to its width first, and a later store that only some make does not kill it.
kernel void forwarded(global char *narrow, global int *out) {
    int i = get_global_id(0);
    narrow[i] = i * 9;
    out[i] = ((volatile global char *)narrow)[i];
    if (i % 3 == 0) narrow[i] = 1;
    out[i] += 1000 * narrow[i];
}
