// Fails with: budget
kernel void to_fahrenheit(global const float *celsius,
                          global float *fahrenheit) {
    while (fahrenheit[0] == 0 || celsius[0] != 0)
        fahrenheit[get_global_id(0)] += 1;
}
