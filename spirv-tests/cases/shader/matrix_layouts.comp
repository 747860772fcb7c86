// Whole matrices, columns and elements, by constant and by varying indices, in each order and layout.
#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 3) in;

struct Boxed { mat3x2 matrix; };

#define MEMBERS { mat2x3 columns[3]; layout(row_major) mat2x3 rows[3]; layout(row_major) Boxed boxed[3]; }
layout(std140, binding = 0) uniform Wide MEMBERS wide;
layout(std430, binding = 1) buffer Middle MEMBERS middle;
layout(scalar, binding = 2) buffer Tight MEMBERS tight;

#define SWAP_ORDER(to, from) to.rows[i] = from.columns[i]; to.columns[i] = from.rows[i]; to.boxed[i] = from.boxed[i];

void main() {
    uint i = gl_GlobalInvocationID.x;
    SWAP_ORDER(middle, wide)
    middle.rows[i][i % 2] += wide.rows[2 - i][1];
    SWAP_ORDER(tight, middle)
    tight.rows[i][1][i] = wide.rows[i][i % 2][2 - i];
    tight.boxed[i].matrix[i].y = wide.columns[1][i % 2].z;
}
