kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }
