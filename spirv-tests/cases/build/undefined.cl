// Everything that is missing is named in one log, whichever kernel needs it.
int missing_filter(int value);
void missing_sink(global int *out);
extern constant int missing_table[4];

kernel void first(global int *out) { *out = missing_filter(missing_table[*out]); }
kernel void second(global int *out) { if (*out) missing_sink(out); }
kernel void sound(global int *out) { *out = 1; }
