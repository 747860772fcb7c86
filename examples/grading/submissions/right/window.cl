// A submission that is a folder can have headers of its own.
#include "assignment.h"
#include "stage.h"

kernel void window(global const int *in, global int *out, int n) {
    local int staged[GROUP + WINDOW];
    int start = get_group_id(0) * GROUP, me = get_local_id(0);
    stage(staged, in + start, min(GROUP, n - start) + WINDOW - 1);
    if (start + me < n) {
        int8 terms = vload8(0, staged + me);
        int4 pairs = terms.lo + terms.hi;
        out[start + me] = pairs.x + pairs.y + pairs.z + pairs.w;
    }
}
