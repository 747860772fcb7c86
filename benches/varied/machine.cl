// A switch that sends neighbouring work-items different ways on every turn.
kernel void machine(global const uchar *program, global uint *out, int length) {
    uint i = get_global_id(0), a = i, b = 1;
    for (int at = 0; at < length; at++)
        switch (program[at * get_global_size(0) + i]) {
        case 0: a += b; break;
        case 1: b ^= a >> 3; break;
        case 2: a *= 2654435761u; break;
        case 3: b = rotate(b, 7u) + 1; break;
        case 4: a = min(a, b); break;
        default: b -= a;
        }
    out[i] = a ^ b;
}
