// Races whose outcome does not reach the results, so that only the checker can tell.
#version 450
layout(local_size_x = 20) in;

layout(constant_id = 0) const int MISTAKE = 0;
layout(binding = 0) coherent buffer Values { int values[]; };
layout(binding = 1) writeonly buffer Results { int results[]; };
shared int staged[20];

void main() {
    uint i = gl_GlobalInvocationID.x, me = gl_LocalInvocationIndex, next = (me + 1) % 20;
    staged[me] = 1;
    barrier();
    staged[me] = 2;
    if (MISTAKE != 1) barrier();
    int seen = staged[next];
    values[i] = 2;
    if (MISTAKE != 2) {
        memoryBarrierBuffer();
        barrier();
    }
    seen *= values[MISTAKE == 3 ? (i + 20) % 40 : i - me + next];
    results[i] = int(seen > 0);
}
