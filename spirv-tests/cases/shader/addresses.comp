// vulkan: 1.2
// Buffer device addresses: in push constants, in a buffer, and as integers.
#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 7) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int values[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Cell { int value; };
layout(push_constant) uniform Pointers { Node head; uint64_t results; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int sum = 0;
    for (Node node = head; uvec2(node) != uvec2(0); node = node.next) sum = 10 * sum + node.values[i];
    Cell cell = Cell(results + 4) + i;
    cell.value = sum;
}
