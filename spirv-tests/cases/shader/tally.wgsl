// Shared memory starts as zeros in WGSL.
@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 9>;

var<workgroup> counts: array<atomic<u32>, 8>;
var<workgroup> first: u32;

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) me: u32) {
    if me == 0 {
        first = words[id.x];
    }
    let bytes = unpack4xU8(words[id.x] ^ workgroupUniformLoad(&first));
    for (var k = 0; k < 4; k++) {
        atomicAdd(&counts[bytes[k] % 8], 1u);
    }
    workgroupBarrier();
    if me < 8 {
        atomicAdd(&bins[me], atomicLoad(&counts[me]));
    }
    loop {
        let seen = atomicLoad(&bins[8]);
        if atomicCompareExchangeWeak(&bins[8], seen, seen + bytes.x).exchanged {
            break;
        }
    }
}
