#version 450
layout(local_size_x = 64, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Spot { float spot[]; };
layout(binding = 1) readonly buffer Strike { float strike[]; };
layout(binding = 2) readonly buffer Years { float years[]; };
layout(binding = 3) writeonly buffer Call { float call[]; };
layout(push_constant) uniform Settings { float rate, sigma; };

float normal_cdf(float d) {
    float k = 1.0 / (1.0 + 0.2316419 * abs(d));
    float series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    float tail = 0.39894228 * exp(-0.5 * d * d) * series;
    return d > 0.0 ? 1.0 - tail : tail;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = sigma * sqrt(t);
    float d1 = (log(s / k) + (rate + 0.5 * sigma * sigma) * t) / spread;
    call[i] = s * normal_cdf(d1) - k * exp(-rate * t) * normal_cdf(d1 - spread);
}
