//! What orders two accesses for `spirloom check`, and its advice where nothing does.

use crate::{Folder, Ran};

/// Checks a kernel's body in four groups of 16, with sub-groups of 8.
fn check(body: &str) -> Ran {
    let folder = Folder::new();
    let source = format!(
        "#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
        #define C(index) ((global atomic_int *)c + (index))
        int partial(int x) {{ if (x > 3) return 1; }}
        kernel void k(global int *a, global int *c) {{
            int g = get_global_id(0), l = get_local_id(0), w = get_group_id(0);
            local int t[16];
            {body}
        }}"
    );
    folder.write("k.cl", source);
    folder.run("check k.cl -g 64 -l 16 -a zeros:256 -a zeros:16 --sub-group-size 8 --options=-cl-std=CL2.0")
}

fn is_clean(body: &str) {
    check(body).exits(0, &[]).says(&["no findings\n"]);
}

fn finds(body: &str, words: &str) {
    check(body).exits(1, &[words]).says(&["1 finding\n"]);
}

#[test]
fn an_atomic_orders_no_access_that_happens_whatever_it_reads() {
    for index in [0, 15] {
        finds(&format!("t[l] = l; int slot = atomic_fetch_add(C(0), 1); a[slot] = t[{index}];"), "data race on `t`");
    }
    finds("t[l] = l; if (atomic_fetch_add(C(0), 1) == 9) a[99] = 1; a[g] = t[0];", "data race on `t`");
    finds("if (g == 0) c[1] = 0; FENCE; a[atomic_inc(c)] = g; atomic_add(c + 1, g);", "[atomic-race]");
    finds("if (l == 0) { a[w] = 1; FENCE; a[8 + w] = atomic_inc(c); if (w == 3) a[64] = a[0]; }", "[data-race]");
}

#[test]
fn an_atomic_orders_the_accesses_that_depend_on_it() {
    // By their address, as in a list.
    is_clean("a[1 + g] = g; int before = atomic_exchange(C(0), 1 + g); a[128 + g] = a[before];");
    // By a wait, a return, a choice of value, and a flag in memory.
    is_clean("if (l) return; if (w) while (!atomic_load(C(w - 1))) {} a[w + 1] = a[w]; atomic_store(C(w), 1);");
    is_clean("a[g] = g; if (atomic_fetch_add(C(0), 1) != 63) return; a[64] = a[20];");
    is_clean("a[g] = g; int from = g; if (atomic_fetch_add(C(0), 1) == 63) from = 20; a[64 + g] = a[from];");
    is_clean(
        "a[g] = g; t[l] = 0; FENCE; barrier(CLK_LOCAL_MEM_FENCE);
        if (l == 0 && atomic_inc(c) == 3) t[0] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t[0]) a[64 + l] = a[l];",
    );
}

#[test]
fn only_the_last_to_count_may_reset_the_counter() {
    is_clean("a[g] = g; FENCE; if (atomic_inc(c) == 63) { a[64] = a[20]; *c = 0; }");
    finds("FENCE; if (atomic_inc(c) == 62) *c = 0;", "[atomic-race]");
    finds("FENCE; atomic_inc(c + 1); if (atomic_inc(c) == 63) c[1] = 0;", "[atomic-race]");
}

#[test]
fn a_sub_group_barrier_orders_the_memory_that_it_names() {
    let body = |flag: &str| format!("a[g] = g; sub_group_barrier({flag}); a[64 + g] = a[g ^ 1];");
    is_clean(&body("CLK_GLOBAL_MEM_FENCE"));
    finds(&body("CLK_LOCAL_MEM_FENCE"), "the sub-group barrier between them does not order global memory");
}

#[test]
fn a_reader_is_not_forgotten_between_two_that_are_ordered() {
    let groups = |who: &str| {
        format!(
            "if (l) return; if (w < 3) a[8 + w] = *a; if ({who}) {{ FENCE; atomic_inc(c); }}
            if (w == 3) {{ while (atomic_or(c, 0) < 2) {{}} *a = 5; }}"
        )
    };
    is_clean(&groups("w < 3"));
    finds(&groups("w == 0 || w == 2"), "work-item (16, 0, 0) reads it");
    finds(
        "if (l == 1) a[8 + g] = a[w]; if (l == 9) a[8 + g] = a[w]; if (l == 2) a[8 + g] = a[w];
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE); if (l == 0) a[w] = 5;",
        "work-item (9, 0, 0) reads it",
    );
}

#[test]
fn the_advice_names_the_barrier_that_is_at_fault() {
    let tiles = |first: &str, second: &str| {
        format!("for (int i = 0; i < 4; i++) {{ t[l] = i; {first}; a[g] += t[15 - l]; {second}; }}")
    };
    let barrier = "barrier(CLK_LOCAL_MEM_FENCE)";
    finds(&tiles(barrier, "barrier(CLK_GLOBAL_MEM_FENCE)"), "add `CLK_LOCAL_MEM_FENCE` to it");
    finds(&tiles(&format!("if (i == 0) {barrier}"), barrier), "has skipped it");
    finds(&tiles(barrier, ""), "add a second");
    finds(
        "event_t e = async_work_group_copy(t, a, 4, 0); if (l < 2) wait_group_events(1, &e);",
        "reached this `wait_group_events`",
    );
}

#[test]
fn the_advice_names_a_missing_fence() {
    let fence = "put `mem_fence(CLK_GLOBAL_MEM_FENCE)` before";
    finds("if (l == 0) { while (atomic_cmpxchg(c, 0, 1)) {} ++*a; atomic_xchg(c, 0); }", fence);
    finds("if (l == 0) { a[w] = w; if (atomic_inc(c) == 3) a[64] = a[0]; }", fence);
}

#[test]
fn an_unset_value_is_put_down_to_its_cause() {
    finds("a[g] = partial(g);", "make every function return a value");
    finds("t[g] = g; barrier(CLK_LOCAL_MEM_FENCE); a[g] = t[15 - l];", "[out-of-bounds]");
}
