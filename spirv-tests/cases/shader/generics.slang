// Slang's matrices are row-major, and it gives a struct another type for each layout that it is stored in.
interface IShape { float area(); }
struct Box : IShape { float2 sides; float area() { return sides.x * sides.y; } }
struct Wedge : IShape { float base, height; float area() { return base * height / 2; } }
struct Pair { Box box; Wedge wedge; }
struct Settings { float2x3 mix; float weights[2]; }

StructuredBuffer<Pair> pairs;
ConstantBuffer<Settings> settings;
RWStructuredBuffer<float2> results;

float weighted<T : IShape>(T shape, uint which) { return shape.area() * settings.weights[which % 2]; }

[shader("compute")]
[numthreads(6, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uniform float bias) {
    uint count, stride;
    pairs.GetDimensions(count, stride);
    if (id.x >= count) return;
    Pair pair = pairs[id.x];
    results[id.x] = mul(settings.mix, float3(weighted(pair.box, id.x), weighted(pair.wedge, id.x + 1), bias));
}
