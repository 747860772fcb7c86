kernel void to_fahrenheit(global const float *celsius,
                          global float *fahrenheit) {
    int i = get_global_id(0);
    fahrenheit[i] = celsius[i] * 1.8f + 32;
}
