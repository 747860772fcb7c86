// Addresses of every shape, and addresses that nearly have one.
#define PUT(value) *out = (value), out += n

kernel void loads(global const short *in, global short *out, int step) {
    int i = get_global_id(0), n = get_global_size(0);
    out += i;
    PUT(in[i + 1]), PUT(in[3 * i]), PUT(in[n - 1 - i]), PUT(in[100 + step * i]), PUT(in[n]);
    PUT(in[clamp(i - 5, 0, 40)]), PUT(in[(i + 30) % n]), PUT(in[i ^ 1]), PUT(in[i / 2]), PUT(in[i | 2]);
    // In order at both ends, and not in the middle.
    PUT(in[i == 20 ? 21 : i == 21 ? 20 : i]), PUT(in[i == 33 ? 1 : 0]), PUT(in[in[i] & 63]);
}

kernel void stores(global long *strided, global uchar *reversed, global float *scattered, int step) {
    size_t i = get_global_id(0), n = get_global_size(0);
    strided[step * i + 1] = -(long)i;
    if (i % 4 != 1) reversed[n - 1 - i] = i;
    scattered[i * 17 % n] = i;
}

// Indices that wrap in their own type, and so stay inside the buffer.
kernel void wrapping(global const int *in, global int *out, uint nearly, uint huge) {
    uint i = get_global_id(0), n = get_global_size(0);
    out += i;
    PUT(in[nearly + (i + 9)]), PUT(in[(uchar)(i + 230)]), PUT((in + 128)[(char)(i + 100)]);
    PUT(in[i * huge * 2 + i]), PUT(in[i + nearly < 9 ? i + nearly : 0]), PUT((in + 60)[(int)(nearly - i)]);
    PUT(in[(ushort)(i * 65535 + 60)]), PUT(in[(i + nearly) >> 24]);
}

// The rows are narrower than a chunk, and narrower than the pitch.
kernel void rows(constant int *in, global int *out, int pitch) {
    size_t x = get_global_id(0), y = get_global_id(1);
    out[y * pitch + x] = in[x * get_global_size(1) + y] + 100 * in[y] + 10000 * in[x] + in[x + y];
}
