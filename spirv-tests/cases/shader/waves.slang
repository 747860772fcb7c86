// HLSL's ways with raw buffers, shared memory and waves.
ByteAddressBuffer input;
RWByteAddressBuffer output;
[vk::constant_id(3)] const uint limit = 50;
groupshared uint kept;

[shader("compute")]
[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint me : SV_GroupIndex) {
    if (me == 0) kept = 0;
    GroupMemoryBarrierWithGroupSync();
    uint2 pair = input.Load2(8 * id.x);
    bool keeps = pair.x < limit;
    uint count = WaveActiveCountBits(keeps);
    if (WaveIsFirstLane()) InterlockedAdd(kept, count);
    GroupMemoryBarrierWithGroupSync();
    output.Store4(16 + 16 * id.x, uint4(kept, WavePrefixSum(pair.y), WaveReadLaneAt(pair.x, 2), WaveActiveMax(pair.y)));
    output.InterlockedMax(4, pair.x * pair.y);
}
