//! The profiler's counts, against values that are worked out from its model.

#![cfg(all(feature = "source", feature = "printf"))]

use spirloom::check::Profiler;
use spirloom::check::profile::{Count, Profile};

use crate::Sample;

fn profile(body: &str, global: usize, local: usize) -> Profile {
    let mut profiler = Profiler::new();
    Sample { body, global, local }.run(&mut profiler, |launch| _ = launch.finish().unwrap());
    profiler.profiles().remove(0)
}

fn totals<const N: usize>(profile: &Profile, names: [&str; N]) -> [f64; N] {
    names.map(|name| Count::named(name).unwrap().of(&profile.totals).unwrap())
}

/// Each case is a store by one warp, on a line of its own.
#[test]
fn bank_conflicts_are_the_passes_beyond_the_fewest() {
    let cases = [
        ("float", "i", 0),
        ("float", "7", 0),
        ("float", "i / 2", 0),
        ("float", "2 * i", 1),
        ("float", "3 * i", 0),
        ("float", "8 * i", 7),
        ("float", "32 * i", 31),
        ("float", "33 * i", 0),
        ("float", "i % 4 * 32", 3),
        ("char", "i", 0),
        ("short", "4 * i", 1),
        // Each half of the warp takes one pass; and then two.
        ("long", "i", 0),
        ("long", "2 * i", 2),
        // The same for each quarter.
        ("float4", "i", 0),
        ("float3", "i", 0),
        ("float4", "2 * i", 4),
        ("float4", "8 * i", 4 * 7),
        // Two accesses of 16 bytes, at a stride of 32.
        ("float8", "i", 2 * 4),
    ];
    let stores = cases.map(|(ty, index, _)| format!("((local {ty} *)tile)[{index}] = 1;\n"));
    let profile = profile(&format!("local float8 tile[256];\n{}", stores.concat()), 32, 32);
    assert_eq!(Vec::from_iter(profile.accesses.iter().map(|it| it.counts.bank_conflicts)), cases.map(|it| it.2));
}

#[test]
fn only_the_active_lanes_of_one_warp_conflict() {
    // Each group has a warp with 32 words in one bank, and another with 8.
    let profile = profile("local int tile[2048]; int me = get_local_id(0); if (me < 40) tile[32 * me] = 1;", 128, 64);
    assert_eq!(totals(&profile, ["bank-conflicts", "local-writes", "local-reads"]), [2.0 * (31.0 + 7.0), 80.0, 0.0]);
    assert_eq!((profile.accesses[0].warps, profile.accesses[0].sample.bank_conflicts), (4, 31));
}

#[test]
fn a_warp_fetches_whole_blocks() {
    let cases = [
        ("data[i] = 1", [128, 128]),
        ("data[i + 1] = 1", [128, 256]),
        ("data[2 * i] = 1", [128, 256]),
        ("data[32 * i] = 1", [128, 32 * 128]),
        ("data[5] = 1", [4, 128]),
        ("((global int4 *)data)[i] = 1", [512, 512]),
        ("((global int4 *)data)[i].y = 1", [128, 512]),
        ("((global char *)data)[i] = 1", [32, 128]),
    ];
    let profile = profile(&cases.map(|(store, _)| format!("{store};\n")).concat(), 32, 32);
    let bytes = profile.accesses.iter().map(|it| [it.counts.bytes_used, it.counts.bytes_fetched]);
    assert_eq!(Vec::from_iter(bytes), cases.map(|it| it.1));
}

#[test]
fn accesses_are_counted_by_space_and_direction() {
    let body = "local int tile[16];
        tile[i % 16] = data[i] + data[i + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(tile);
        if (i < 3) atomic_add(data + 99, tile[1]);
        vstore4((int4)1, 100 + i, data);";
    let profile = profile(body, 32, 16);
    let global = ["global-reads", "global-writes", "global-atomics", "global-accesses", "global-bytes"];
    assert_eq!(totals(&profile, global), [64, 32, 3, 99, 64 * 4 + 32 * 16 + 3 * 4].map(f64::from));
    let local = ["local-reads", "local-writes", "local-atomics", "local-bytes", "barriers"];
    assert_eq!(totals(&profile, local), [3, 32, 32, 67 * 4, 32].map(f64::from));
}

#[test]
fn operations_are_counted_for_each_scalar() {
    // A multiply-add of four components, a dot product of four products and three sums, and a square root.
    let body = "global float4 *v = (global float4 *)data; float4 x = v[i];
        v[i << 1 >> 1] = sqrt(dot(fma(x, x, x), x));";
    let names = ["float-operations", "integer-operations", "float-operations-per-byte", "operations-per-byte"];
    let [float, integer] = [8.0 + 7.0 + 1.0, 2.0];
    assert_eq!(
        totals(&profile(body, 8, 8), names),
        [8.0 * float, 8.0 * integer, float / 32.0, (float + integer) / 32.0]
    );
}

/// Such a group is two chunks.
#[test]
fn a_group_of_1024_parts_only_where_its_work_items_do() {
    let body = "for (int k = 0; k < 2; k++)
            if (i / 512 == k)
                data[i] = k;
        barrier(CLK_GLOBAL_MEM_FENCE);
        int n = i / 500;
        while (n-- > 0)
            if (i >= 1010)
                data[i]++;
        data[i]++;";
    let timeline = profile(body, 1024, 1024).timeline;
    assert!(timeline.moments.iter().all(|moment| moment.active.len() == 1));
    let partings = timeline.moments.iter().filter(|it| it.active[0] != (0..1024));
    let partings = Vec::from_iter(partings.map(|it| (it.line - Sample::FIRST_LINE, it.active[0].clone())));
    let turns = [(6, 500..1024), (7, 1010..1024), (5, 500..1024), (6, 1000..1024), (7, 1010..1024), (5, 1000..1024)];
    assert_eq!(partings, [&[(2, 0..512), (2, 512..1024)][..], &turns].concat());
}

#[test]
fn a_work_item_may_wait_for_one_of_another_chunk() {
    let body = "if (i == 0) while (atomic_add(data, 0) != 7) {}
        if (i == 1023) atomic_xchg(data, 7);";
    assert!(profile(body, 1024, 1024).totals.global.atomics >= 2);
}

#[test]
fn a_copy_of_any_size_is_one_access() {
    for floats in [64.0, 65.0] {
        let body = format!(
            "typedef struct {{ float x[{floats}]; }} Row;
             float zeros[{floats}] = {{0}};
             ((global Row *)data)[i] = ((global Row *)data)[16 + i];"
        );
        let found = totals(&profile(&body, 16, 16), ["global-accesses", "constant-bytes", "bytes-used"]);
        assert_eq!(found, [32.0, 0.0, 2.0 * 16.0 * 4.0 * floats]);
    }
}
