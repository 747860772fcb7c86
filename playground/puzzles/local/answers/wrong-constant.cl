// Fails with: constant-bytes
#define GROUP 16

kernel void rank(constant int *scores, global int *ranks) {
    int i = get_global_id(0), l = get_local_id(0);
    int lower = 0;
    for (int k = 0; k < GROUP; k++)
        lower += scores[i - l + k] < scores[i];
    ranks[i] = lower;
}
