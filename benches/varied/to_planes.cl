// Unsigned indices, split by division and remainder by uniform values.
kernel void to_planes(global const uchar *interleaved, global float *planes, uint pixels, uint channels) {
    uint i = get_global_id(0), channel = i / pixels, pixel = (i + pixels) % pixels;
    planes[i] = interleaved[pixel * channels + channel] * (1.0f / 256);
}
