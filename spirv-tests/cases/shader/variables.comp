// debug-info: full
// `Private`, `Function` and `Workgroup` variables, and parameters that are passed by pointer.
#version 450
layout(local_size_x = 10) in;

layout(binding = 0) writeonly buffer Results { ivec4 results[]; };

struct Span { int low, high; bool is_empty; };
const int PRIMES[5] = int[](2, 3, 5, 7, 11);
int calls = 100;
int trail[4];
shared Span spans[10];

void widen(inout Span span, int value, out int width) {
    span = span.is_empty ? Span(value, value, false) : Span(min(span.low, value), max(span.high, value), false);
    width = span.high - span.low;
    trail[calls++ % 4] = width;
}

void main() {
    int i = int(gl_GlobalInvocationID.x), me = int(gl_LocalInvocationID.x), width;
    Span span = Span(0, 0, true);
    trail = int[](-1, -1, -1, -1);
    for (int k = 0; k <= i % 6; k++) widen(span, PRIMES[(i + k) % 5] * (k + 1), width);
    spans[me] = span;
    barrier();
    Span next = spans[(me + 1) % 10];
    results[i] = ivec4(width, calls, trail[i % 4], next.is_empty ? 0 : next.high);
}
