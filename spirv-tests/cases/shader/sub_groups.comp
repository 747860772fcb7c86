// vulkan: 1.1
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 32) in;

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) writeonly buffer Results { int results[]; };
shared int staged[32];

#define PUT(value) results[at++] = int(value)

void main() {
    uint i = gl_GlobalInvocationID.x, me = gl_SubgroupInvocationID, at = 24 * i;
    int x = values[i];
    PUT(gl_SubgroupSize + 100 * gl_NumSubgroups + 10000 * gl_SubgroupID);
    PUT(gl_SubgroupLtMask.x ^ gl_SubgroupEqMask.x << 16);
    PUT(subgroupAdd(x));
    PUT(subgroupInclusiveMax(float(x)));
    PUT(subgroupExclusiveAdd(ivec2(1, x)).y);
    PUT(subgroupClusteredMin(x, 4));
    PUT(subgroupXor(x > 0));
    PUT(int(subgroupAll(x > -90)) + 2 * int(subgroupAny(x > 90)) + 4 * int(subgroupAllEqual(i / 16)));
    PUT(subgroupBroadcast(x, 3));
    PUT(subgroupShuffle(x, me * 3 % gl_SubgroupSize));
    PUT(subgroupShuffleXor(x, 5));
    int above = subgroupShuffleDown(x, 1), below = subgroupShuffleUp(x, 2);
    PUT(me + 1 < gl_SubgroupSize ? above : 0);
    PUT(me >= 2 ? below : 0);
    PUT(subgroupQuadBroadcast(x, 2));
    PUT(subgroupQuadSwapHorizontal(x) + 2 * subgroupQuadSwapVertical(x) + 4 * subgroupQuadSwapDiagonal(x));
    uvec4 odd = subgroupBallot((x & 1) == 1);
    PUT(odd.x);
    PUT(subgroupBallotBitCount(odd) + 100 * subgroupBallotExclusiveBitCount(odd));
    PUT(subgroupBallotFindLSB(odd) + 100 * subgroupBallotFindMSB(odd));
    PUT(int(subgroupInverseBallot(odd)) + 2 * int(subgroupBallotBitExtract(odd, 1)));
    staged[i % 32] = x;
    subgroupBarrier();
    PUT(staged[i % 32 ^ 1]);
    if (x < 0) {
        PUT(subgroupElect());
        PUT(subgroupBroadcastFirst(x));
        PUT(subgroupInclusiveAdd(x));
        PUT(subgroupBallot(true).x);
    }
}
