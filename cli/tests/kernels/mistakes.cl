// cl-std: CL2.0
// spirv-version: 1.3
// debug-info: full
//
// Each kernel runs as two groups of 64, on two buffers of 128 ints that count up from 0. A comment `! CLASS COUNT`
// marks the line of each finding, with the number of work-items that make the mistake. The others must get none.
// A count of `*` is for a race in which the order of the chunks, or of the code, decides who comes second.

#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define KERNEL(name) kernel void name(global int *a, global int *b)
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE

typedef struct { char tag; int value; } Padded;
typedef struct { int slot[3], count; } Bag;
typedef struct { int count, items[1]; } List;

KERNEL(past_a_buffer) { b[I] = a[I + 3]; } // ! out-of-bounds 3
KERNEL(before_a_buffer) { b[I - 2] = 1; } // ! out-of-bounds 2
KERNEL(past_a_private_array) {
    int small[4] = {1, 2, 3, 4};
    b[I] = small[L % 8]; // ! out-of-bounds 64
}
KERNEL(past_a_local_array) {
    local int tile[60];
    tile[L] = 1; // ! out-of-bounds 8
}
KERNEL(past_one_of_two_buffers) { b[I] = (I % 2 ? a + 128 : b)[I]; } // ! out-of-bounds 64
KERNEL(one_missing_guard) {
    int x = a[I + 3]; // ! out-of-bounds 3
    b[2 * I - 122 > 127 ? 128 : I] = x;
}
KERNEL(past_a_row) {
    local int tile[8][8];
    tile[L / 8][L % 8] = 1;
    barrier(LOCAL);
    if (L < 56) b[I] = tile[L / 8][L % 8 + 1]; // ! out-of-bounds 14
}
KERNEL(past_a_row_and_into_a_race) {
    local int tile[9][8];
    tile[L / 8][L % 8] = 1;
    tile[L / 8][L % 8 + (L == 7)] = 2; // ! out-of-bounds 2
}
KERNEL(before_a_row_of_a_buffer) { if (I >= 4) b[I] = ((global int (*)[4])a)[I / 4][I % 4 - 1]; } // ! out-of-bounds 31
KERNEL(into_the_next_member) { if (I < 32) atomic_inc(&((global Bag *)b)[I].slot[I % 4]); } // ! out-of-bounds 8
KERNEL(past_a_private_member) {
    Bag bag = {{1, 2, 3}, 4};
    b[I] = bag.slot[L % 4]; // ! out-of-bounds 32
}
constant Bag bags[2] = {{{1, 2, 3}, 4}, {{5, 6, 7}, 8}};
KERNEL(past_a_constant_member) { b[I] = bags[L % 2].slot[L % 4]; } // ! out-of-bounds 32
KERNEL(pointers_may_cross_rows) {
    int table[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}}, *flat = &table[0][0], sum = 0;
    for (int *p = table[0], *end = &table[0][L % 2 + 3]; p != end; p++) sum += *p;
    b[I] = sum + flat[L % 8] + ((int *)table)[L % 8] + (&table[0][1])[L % 7] + vload8(0, table[0]).s7;
}
KERNEL(a_last_member_of_one_may_be_longer) { b[I] = ((global List *)a)->items[L]; }
KERNEL(through_null) {
    global int *p = I < 5 ? 0 : b;
    p[I] = 1; // ! null-pointer 5
}
KERNEL(misaligned) { b[I] = *(global int *)((global char *)a + L); } // ! misaligned 96
KERNEL(misaligned_vector) { b[I] = (0, *(global int4 *)(a + L)).y; } // ! misaligned 96
KERNEL(misaligned_vstore) { if (I == 0) vstore2((int2)1, 0, (global int *)((global char *)b + 2 + I)); } // ! misaligned 1
KERNEL(misaligned_halves) { b[I] = vloada_half4(0, (global half *)a + L).x; } // ! misaligned 96
KERNEL(vload_needs_less_alignment) { b[I] = vload4(0, a + L).y + vload4(0, (global uchar *)a + L).x; }

KERNEL(neighbours_in_lockstep) {
    local int tile[64];
    tile[L] = 0;
    barrier(LOCAL);
    int seen = tile[L ^ 1];
    tile[L] = seen + 1; // ! data-race 128
}
KERNEL(all_write_one_place) { b[get_group_id(0)] = 1000 + I; } // ! data-race 126
KERNEL(all_write_one_value) { b[0] = 7; } // ! same-value-race 127
KERNEL(lost_update) { if (I < 64) b[0]++; } // ! data-race *
KERNEL(one_missing_barrier) {
    local int left[66], right[64];
    left[L + 1] = right[L] = 1;
    b[I] = left[L % 62 + 2] + left[L % 62 + 1] + right[63 - L]; // ! data-race *
}
KERNEL(a_missing_barrier_and_a_lost_update) {
    a[I] = 1000;
    if (I < 64) b[0]++; // ! data-race *
    if (a[I ^ 1] == 5) a[I] = 0; // ! data-race *
}
KERNEL(a_loop_needs_a_second_barrier) {
    local int tile[64];
    for (int k = 0; k < 2; k++) {
        tile[L] = k; // ! data-race *
        barrier(LOCAL);
        b[I] += tile[63 - L];
    }
}
KERNEL(a_reduction_is_no_barrier) {
    b[I] = 1000;
    int sum = work_group_reduce_add(1);
    a[I] = sum + b[I ^ 1]; // ! data-race 128
}
KERNEL(a_fence_widens_a_barrier) {
    b[I] = 1000;
    mem_fence(GLOBAL);
    barrier(LOCAL);
    a[I] = b[I ^ 1];
}
KERNEL(between_groups) {
    b[I] = 1000;
    barrier(GLOBAL);
    if (I >= 64) a[I] = b[L]; // ! data-race 64
}
KERNEL(an_early_reader_is_remembered) {
    int seen = b[0];
    barrier(GLOBAL);
    if (I == 127) b[0] = seen + 1; // ! data-race 1
}
KERNEL(the_last_reader_writes) {
    int seen = b[get_group_id(0)];
    if (L == 63) b[get_group_id(0)] = seen + 1; // ! data-race 2
}
KERNEL(wrong_fence) {
    b[I] = 1000;
    barrier(LOCAL);
    a[I] = b[I ^ 1]; // ! data-race 128
}
KERNEL(right_fence) {
    b[I] = 1000;
    barrier(GLOBAL);
    a[I] = b[I ^ 1];
}
KERNEL(neighbouring_bytes) { ((global char *)b)[I] = a[I]; }
KERNEL(one_byte_of_a_word) {
    b[I] = -1;
    barrier(LOCAL);
    if (I == 0) ((global char *)b)[7] = 1; // ! data-race 1
}
KERNEL(only_atomics) { atomic_add(b, a[I]); }
KERNEL(atomic_against_plain) {
    local int count;
    if (L == 0) count = 0;
    barrier(LOCAL);
    int seen = L == 1 ? count : 0;
    if (L == 2) atomic_add(&count, 1); // ! atomic-race 2
    b[I] = seen;
}
KERNEL(the_last_group_collects) {
    if (L != 0) return;
    a[get_group_id(0)] = 5;
    if (atomic_fetch_add((global atomic_int *)b, 1) == 1) b[1] = a[0] + a[1];
}
KERNEL(a_relaxed_atomic_orders_nothing) {
    if (L != 0) return;
    a[get_group_id(0)] = 5;
    if (atomic_inc(b) == 1) b[1] = a[0]; // ! data-race 1
}
KERNEL(one_group_clears_a_counter) {
    if (I == 0) *b = 0;
    barrier(GLOBAL);
    a[I] = atomic_inc(b); // ! atomic-race 64
}
KERNEL(a_failed_exchange_only_reads) {
    if (atomic_cmpxchg(b, 0, 1) == 0) a[0] = *b;
}

#define FLAG(index) ((global atomic_int *)b + (index))
#define HAND_OVER(release, acquire) if (I == 0) { *a = 5; release; } if (I == 64 && (acquire)) b[2] = *a;
#define STORE(order, scope) atomic_store_explicit(FLAG(0), 9, memory_order_##order, memory_scope_##scope)
#define LOAD(order, scope) atomic_load_explicit(FLAG(0), memory_order_##order, memory_scope_##scope) == 9
#define FENCE(flags, order, scope) atomic_work_item_fence(flags, memory_order_##order, memory_scope_##scope)

KERNEL(release_and_acquire) { HAND_OVER(STORE(release, device), LOAD(acquire, device)) }
KERNEL(fences_release_and_acquire) {
    HAND_OVER(FENCE(GLOBAL, release, device); STORE(relaxed, device), LOAD(relaxed, device) && (FENCE(GLOBAL, acquire, device), 1))
}
KERNEL(another_address) { HAND_OVER(STORE(release, device), atomic_load(FLAG(1))) } // ! data-race 1
KERNEL(no_acquire) { HAND_OVER(STORE(release, device), LOAD(relaxed, device)) } // ! data-race 1
KERNEL(an_unread_result) { HAND_OVER(STORE(release, device), (atomic_fetch_add(FLAG(0), 1), 1)) } // ! data-race 1
KERNEL(a_narrow_fence) { HAND_OVER(FENCE(GLOBAL, release, work_group); STORE(relaxed, device), LOAD(acquire, device)) } // ! data-race 1
KERNEL(a_local_fence) { HAND_OVER(FENCE(LOCAL, release, device); STORE(relaxed, device), LOAD(acquire, device)) } // ! data-race 1
KERNEL(a_narrow_scope) { atomic_fetch_add_explicit(FLAG(0), 1, memory_order_acq_rel, memory_scope_work_group); } // ! atomic-race 64
KERNEL(a_leader_hands_over_for_its_group) {
    if (I < 64) a[I] = 1000;
    barrier(GLOBAL);
    if (L == 0) b[1 + I] = atomic_exchange(FLAG(0), 7);
    barrier(GLOBAL);
    if (I >= 64 && b[65] == 7) a[I] = a[L];
}
KERNEL(a_sub_group_barrier_orders_its_own) {
    b[I] = 1000;
    sub_group_barrier(GLOBAL);
    a[I] = b[I ^ 1];
    if (L == 16) a[I] = b[I - 1]; // ! data-race 2
}

KERNEL(unset_branch) {
    int x;
    if (L < 60) x = 1;
    if (x > 0) b[I] = 1; // ! unset-value 8
}
KERNEL(unset_address) {
    int x;
    b[I] = a[x]; // ! unset-value 128
}
KERNEL(unset_through_a_loop) {
    float sum;
    for (int k = 0; k < L; k++) sum += sqrt((float)k);
    b[I] = as_int(sum); // ! unset-value 128
}
KERNEL(unset_and_used_thrice) {
    int x;
    if (x > 0) b[I] = 1; // ! unset-value 128
    b[I] = 100 / x + a[x];
}
KERNEL(unset_but_never_used) {
    int x, y = x + 1, copy[2];
    copy[L % 2] = y;
    b[I] = 1;
}
KERNEL(unset_in_a_filled_array) {
    int x, cells[4];
    for (int k = 0; k < 4; k++) cells[k] = k;
    if (L == 3) cells[a[I] % 4] = x;
    b[I] = cells[3]; // ! unset-value 2
}
KERNEL(unset_element_on_one_path) {
    int cells[2];
    cells[0] = 1;
    if (L != 0) cells[1] = 2;
    b[I] = cells[0] + cells[1]; // ! unset-value 2
}
KERNEL(unset_component) {
    int4 v;
    v.x = 1;
    v = v + v;
    a[I] = v.x;
    b[I] = v.y; // ! unset-value 128
}
KERNEL(unset_byte_of_a_packed_vector) {
    uchar4 v, kept[2];
    v.y = 1;
    kept[L % 2] = v;
    uchar4 w = kept[L % 2];
    a[I] = w.y;
    b[I] = w.z; // ! unset-value 128
}
KERNEL(unset_local) {
    local int tile[64];
    if (L >= 4) tile[L] = 1;
    barrier(LOCAL);
    b[I] = tile[63 - L]; // ! unset-value 8
}
KERNEL(unset_counter) {
    local int count;
    atomic_inc(&count);
    barrier(LOCAL);
    b[I] = count; // ! unset-value 128
}
KERNEL(unset_and_printed) {
    int x;
    if (I == 0) printf("%d %d\n", 1, x); // ! unset-value 1
}
KERNEL(padding_is_not_unset) {
    Padded p;
    p.tag = 1, p.value = 2;
    if (I < 64) ((global Padded *)b)[I] = p;
}
KERNEL(unset_member) {
    Padded p;
    p.tag = 1;
    if (I < 64) ((global Padded *)b)[I] = p; // ! unset-value 64
}

KERNEL(divergent_barrier) {
    if (L >= 54) barrier(LOCAL); // ! barrier-divergence 10
}
KERNEL(copy_done_right) {
    local int tile[64];
    event_t event = async_work_group_copy(tile, a + 64 * get_group_id(0), 64, 0);
    wait_group_events(1, &event);
    b[I] = tile[63 - L];
}
KERNEL(copy_differs) {
    local int tile[64];
    event_t event = async_work_group_copy(tile, a + L, 64, 0); // ! async-copy 126
    wait_group_events(1, &event);
}
KERNEL(copy_by_some) {
    local int tile[64];
    event_t event = 0;
    if (L < 50) event = async_work_group_copy(tile, a, 64, 0); // ! async-copy 28
    wait_group_events(1, &event);
}
KERNEL(one_copy_of_two_is_awaited) {
    local int first[64], second[64];
    event_t event = async_work_group_copy(first, a, 64, 0);
    async_work_group_copy(second, a, 64, 0); // ! async-copy 2
    wait_group_events(1, &event);
}
KERNEL(different_events) {
    local int tile[64];
    event_t events[2];
    for (int k = 0; k < 2; k++) events[k] = async_work_group_copy(tile + 32 * k, a, 32, 0);
    wait_group_events(1, events + L / 60); // ! async-copy 8
}
KERNEL(no_such_event) {
    event_t event = 0;
    wait_group_events(1, &event); // ! async-copy 128
}
KERNEL(two_tiles_in_turn) {
    local int tiles[2][64];
    event_t event = async_work_group_copy(tiles[0], a, 64, 0);
    for (int k = 0; k < 3; k++) {
        event_t next = async_work_group_copy(tiles[~k & 1], a + k, 64, 0);
        wait_group_events(1, &event);
        b[I] += tiles[k & 1][63 - L];
        barrier(LOCAL);
        event = next;
    }
    wait_group_events(1, &event);
}
KERNEL(a_barrier_ends_no_copy) {
    local int tile[64];
    event_t event = async_work_group_copy(tile, a, 64, 0);
    barrier(LOCAL);
    b[I] = tile[L]; // ! data-race 128
    wait_group_events(1, &event);
}
KERNEL(copy_is_used_too_soon) {
    local int tile[64];
    event_t event = async_work_group_copy(tile, a, 64, 0);
    b[I] = tile[L]; // ! data-race 128
    wait_group_events(1, &event);
}

KERNEL(division_by_zero) { b[I] = 100 % (a[I] / 3); } // ! division-by-zero 3
KERNEL(conversion_out_of_range) { b[I] = (uchar)(a[I] * 2.5f); } // ! conversion-range 25
KERNEL(conversion_in_range) { b[I] = convert_uchar_sat(a[I] * 2.5f) + (uint)-0.5f + (char)(-1.5f - a[I]); }
