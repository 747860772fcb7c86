// Structured control flow, with its merge and continue blocks.
#version 450
layout(local_size_x = 23) in;

layout(binding = 0) buffer Values { int values[]; };

int first_factor(int n) {
    for (int k = 2; k * k <= n; k++) {
        if (n % k == 0) return k;
    }
    return n;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    int n = values[i], total = 0;
    if (n % 11 == 0) return;
    do {
        switch (n % 5) {
        case 0: total += 7;
        case 3: total *= 2; break;
        case 1: n /= 2; continue;
        default: total += first_factor(n);
        }
        if (total > 500 || (n > 50 && first_factor(n) == n)) break;
        n -= 9;
    } while (n > 0);
    values[i] = total;
}
