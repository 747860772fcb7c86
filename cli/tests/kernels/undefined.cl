int first_missing(int);
int second_missing(int);

kernel void call(global int *out) {
    out[0] = first_missing(1) + second_missing(2);
}
