// What WGSL defines and SPIR-V does not, for which naga adds code of its own.
@group(0) @binding(0) var<storage> pairs: array<vec2i>;
@group(0) @binding(1) var<storage, read_write> results: array<array<i32, 10>>;

var<private> calls: i32 = 3;

fn bump(total: ptr<function, i32>, by: i32) {
    *total += by * calls;
    calls++;
}

@compute @workgroup_size(7)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let a = pairs[id.x].x;
    let b = pairs[id.x].y;
    var total: i32;
    var k = 0;
    loop {
        switch (a + k) & 3 {
            case 0, 2: { bump(&total, k); }
            case 1: { continue; }
            default: { total -= 1; }
        }
        continuing {
            k++;
            break if k > (b & 7);
        }
    }
    let parts = modf(f32(a % 100) / 8);
    results[id.x] = array(a / b, a % b, countLeadingZeros(a), countTrailingZeros(a), firstLeadingBit(b),
        extractBits(a, 28u, 9u), dot4I8Packed(u32(a), u32(b)), dot(vec2(a, b), vec2(3, b)), total,
        i32(parts.fract * 8 + parts.whole * 100));
}
