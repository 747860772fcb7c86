typedef struct {
    uchar tag, spare;
    ushort count;
    float weight;
} record;

kernel void byte_order(constant uint *words, global uchar *bytes, global record *records, global ulong *totals,
                       uint scalar, ushort2 pair, record extra) {
    for (int i = 0; i < 8; i++) bytes[i] = ((constant uchar *)words)[i];
    vstore4(as_uchar4(scalar), 2, bytes);
    vstore4(as_uchar4(pair), 3, bytes);
    records[0].tag += extra.tag;
    records[0].count += extra.count;
    records[0].weight += extra.weight;
    totals[0] += (ulong)words[1] + scalar + pair.y;
}
