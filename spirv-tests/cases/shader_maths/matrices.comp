#version 450
layout(local_size_x = 5) in;

layout(binding = 0) readonly buffer Matrices { mat4 matrices[]; };
layout(binding = 1) writeonly buffer Products { mat4 products[][5]; };
layout(binding = 2) writeonly buffer Inverses { mat4 inverses[][4]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    mat4 a = matrices[i], b = matrices[(i + 1) % 5];
    products[i][0] = a * b;
    products[i][1] = mat4(mat3x2(a) * mat4x3(b));
    products[i][2] = mat4(transpose(mat2x3(a)) * 3);
    products[i][3] = mat4(outerProduct(a[i % 4].xyz, b[1].xy)) + matrixCompMult(a, b);
    products[i][4] = mat4(a * b[0], b[0] * a, vec4(mat3x2(a) * b[1].xyz, b[1].xyz * mat2x3(a)),
                          vec4(determinant(mat2(a)), determinant(mat3(a)), determinant(a), determinant(dmat3(b))));
    inverses[i] = mat4[](mat4(inverse(mat2(a))), mat4(inverse(mat3(a))), inverse(a), mat4(inverse(dmat4(b))));
}
