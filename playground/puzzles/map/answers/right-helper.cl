float convert(float degrees) { return (degrees + 40.0) * 9 / 5 - 40; }

kernel void to_fahrenheit(global float *c, global float *f) {
    f[get_global_id(0)] = convert(c[get_global_id(0)]);
}
