// Fails with: race
kernel void to_fahrenheit(global const float *celsius,
                          global float *fahrenheit) {
    for (int i = 0; i < get_global_size(0); i++)
        fahrenheit[i] = celsius[i] * 1.8f + 32;
}
