// Vectors of floats in memory, read as packed triples and written four wide.
kernel void project(global const float *points, constant float4 *matrix, global float4 *out) {
    size_t i = get_global_id(0);
    float3 p = vload3(i, points);
    float4 q = matrix[0] * p.x + matrix[1] * p.y + matrix[2] * p.z + matrix[3];
    out[i] = q / q.w;
}
