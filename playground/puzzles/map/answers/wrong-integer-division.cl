// Fails with: is not as expected
kernel void to_fahrenheit(global const float *celsius,
                          global float *fahrenheit) {
    int i = get_global_id(0);
    fahrenheit[i] = celsius[i] * (9 / 5) + 32;
}
