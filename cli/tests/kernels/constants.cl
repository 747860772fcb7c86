// llvm-spirv turns these calls into specialisation constants.
int __attribute__((overloadable)) __spirv_SpecConstant(int id, int fallback);
float __attribute__((overloadable)) __spirv_SpecConstant(int id, float fallback);

kernel void scale(global float *out) {
    out[0] = __spirv_SpecConstant(1, 2) * __spirv_SpecConstant(7, 1.5f);
}
