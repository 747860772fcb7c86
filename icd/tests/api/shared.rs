//! Shared virtual memory.

#![cfg(target_pointer_width = "64")]

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::client::*;
use crate::process::in_child;

/// An allocation of words, each of which can hold a number or a pointer.
fn words<const N: usize>(client: &Client) -> &'static [AtomicUsize; N] {
    let start = cl!(clSVMAlloc(client.context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 8 * N, 0));
    assert!(!start.is_null() && start.addr().is_multiple_of(128));
    from_c(start)
}

fn values<const N: usize>(words: &[AtomicUsize; N]) -> [usize; N] {
    words.each_ref().map(|word| word.load(SeqCst))
}

fn kernel_on<T>(client: &Client, source: &str, argument: &T) -> cl_kernel {
    let kernel = client.compiled(source, null_mut());
    ok!(clSetKernelArgSVMPointer(kernel, 0, to_c(argument)));
    kernel
}

fn reach(kernel: cl_kernel, pointers: &[*mut c_void]) {
    ok!(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, size_of_val(pointers), to_c(pointers)));
}

/// The report, if it faults.
fn run(client: &Client, kernel: cl_kernel, size: usize) -> Result<(), String> {
    client.launch(kernel, size, &[]);
    if cl!(clFinish(client.queue)) == CL_SUCCESS { Ok(()) } else { Err(client.take_report()) }
}

const THROUGH: &str = "kernel void k(global ulong *global *table) {
    local ulong staged[8];
    ulong own[8];
    size_t i = get_global_id(0);
    own[i] = (ulong)&table[0][i];
    staged[i] = own[i];
    table[0][i] = staged[i];
}";

#[test]
fn a_pointer_in_memory_leads_into_its_allocation_and_no_further() {
    let client = Client::new();
    let (table, target) = (words::<1>(&client), words::<3>(&client));
    table[0].store(to_c(&target[1]).addr(), SeqCst);
    let kernel = kernel_on(&client, THROUGH, table);
    assert!(run(&client, kernel, 2).unwrap_err().contains("invalid pointer"));
    reach(kernel, &[null_mut(), to_c(table)]);
    let copy = create!(clCloneKernel(kernel)).unwrap();
    assert_eq!(run(&client, copy, 2), Ok(()));
    assert_eq!(values(target), [0, to_c(&target[1]).addr(), to_c(&target[2]).addr()]);
    let report = run(&client, copy, 3).unwrap_err();
    assert!(report.contains("write past the end of `<SVM allocation>`"), "{report}");
    cl!(clSVMFree(client.context, to_c(target)));
    assert!(run(&client, copy, 2).unwrap_err().contains("invalid pointer"));
}

#[test]
fn the_checker_sees_races_through_pointers_and_allocations_that_are_not_named() {
    let body = || {
        let client = Client::new();
        let (table, target) = (words::<1>(&client), words::<1>(&client));
        table[0].store(to_c(target).addr(), SeqCst);
        let kernel = kernel_on(&client, "kernel void k(global long *global *t) { **t = get_global_id(0); }", table);
        for named in [target, table] {
            reach(kernel, &[to_c(named)]);
            assert_eq!(run(&client, kernel, 2), Ok(()));
        }
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_CHECK", "1"), ("SPIRLOOM_ALLOW", "leak")], body) else { return };
    let reports: Vec<_> = stderr.lines().filter(|line| line.starts_with("spirloom: ")).collect();
    assert!(
        matches!(reports[..], [race, stray] if race.contains("data-race") && stray.contains("invalid pointer")),
        "{stderr}"
    );
}

#[test]
fn the_checker_lets_a_pointer_reach_back_into_its_allocation_and_no_further() {
    let body = || {
        let client = Client::new();
        let data = words::<20>(&client);
        let source =
            |name: &str, code: &str| format!("#line 1 \"{name}\"\nkernel void k(global long *p) {{ {code}; }}");
        for (name, code) in [
            ("right", "p[(long)get_global_id(0) - 16] = get_global_id(0)"),
            ("racing", "p[-1] = get_global_id(0)"),
            ("too_far", "if (get_global_id(0) == 0) p[-17] = 1"),
        ] {
            assert_eq!(run(&client, kernel_on(&client, &source(name, code), &data[16]), 20), Ok(()));
        }
        assert_eq!(values(data)[..15], Vec::from_iter(0..15));
        let buffer = create!(clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, 32, to_c(&data[16]))).unwrap();
        assert_eq!(run(&client, client.compiled(&source("buffer", "p[-1] = 1"), buffer), 1), Ok(()));
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_CHECK", "1"), ("SPIRLOOM_ALLOW", "leak")], body) else { return };
    let reports: Vec<_> = stderr.split("spirloom: ").skip(1).collect();
    let expected = [("data-race", "racing"), ("before the start", "too_far"), ("before the start", "buffer")];
    assert_eq!(reports.len(), expected.len(), "{stderr}");
    for (report, (what, name)) in reports.into_iter().zip(expected) {
        assert!(report.contains(what) && report.contains(&format!("{name}:1")), "{stderr}");
    }
}

#[test]
fn an_argument_may_point_into_an_allocation_and_never_reads_zeros_for_its_data() {
    let client = Client::new();
    let data = words::<3>(&client);
    data[0].store(5, SeqCst);
    assert_eq!(run(&client, kernel_on(&client, "kernel void k(global long *p) { p[1] = 7; }", &data[1]), 1), Ok(()));
    assert!(run(&client, kernel_on(&client, "kernel void k(global long *p) { p[2] = 7; }", &data[1]), 1).is_err());
    assert_eq!(
        run(&client, kernel_on(&client, "kernel void k(global long *p) { *p = p[-1]++; }", &data[1]), 1),
        Ok(())
    );
    assert!(run(&client, kernel_on(&client, "kernel void k(global long *p) { p[-2] = 7; }", &data[1]), 1).is_err());
    assert_eq!(values(data), [6, 5, 7]);
}

#[test]
fn a_buffer_over_an_allocation_has_its_address_and_keeps_it_alive() {
    let client = Client::new();
    let data = words::<2>(&client);
    let buffer = |size| create!(clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, size, to_c(data)));
    assert_eq!(buffer(17), Err(CL_INVALID_BUFFER_SIZE));
    assert_eq!(
        create!(clCreateBuffer(client.context, CL_MEM_COPY_HOST_PTR, 17, to_c(data))),
        Err(CL_INVALID_BUFFER_SIZE)
    );
    let (first_half, buffer) = (buffer(8).unwrap(), buffer(16).unwrap());
    assert_eq!(query!(clGetMemObjectInfo(buffer, CL_MEM_USES_SVM_POINTER)), Ok(vec![CL_TRUE]));
    cl!(clSVMFree(client.context, to_c(data)));
    client.launch(client.compiled("kernel void k(global ulong *p) { p[1] = (ulong)p; }", first_half), 1, &[]);
    client.expect(buffer, [0, to_c(data).addr()]);
}

#[test]
fn the_host_and_a_running_kernel_share_atomics() {
    in_child(&[("SPIRLOOM_THREADS", "1")], || {
        let client = Client::new();
        let counter = words::<1>(&client);
        let source =
            &format!("kernel void k(global ulong *n) {{ for (int i = 0; i < {}; i++) atom_inc(n); }}", many(100_000));
        let (event, mut own) = (client.launch(kernel_on(&client, source, counter), 16, &[]), 0);
        while status(event) > CL_COMPLETE {
            (0..1000).for_each(|_| _ = counter[0].fetch_add(1, SeqCst));
            own += 1000;
        }
        assert_eq!(values(counter), [own + 16 * many(100_000)]);
    });
}

#[test]
fn commands_are_checked_against_the_allocation() {
    let client = Client::new();
    let (queue, data, mut host) = (client.queue, words::<4>(&client), [0usize; 4]);
    let fill = |start, size| cl!(clEnqueueSVMMemFill(queue, start, to_c(&9usize), 8, size, 0, null(), null_mut()));
    let copy = |to, from, size| cl!(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, null(), null_mut()));
    let map = |start, size| cl!(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, start, size, 0, null(), null_mut()));
    let migrate =
        |start, size| cl!(clEnqueueSVMMigrateMem(queue, 1, to_c(&start).cast(), &size, 0, 0, null(), null_mut()));
    let (second, outside) = (to_c(&data[1]), host.as_mut_ptr().cast());
    for (size, code) in [(32, CL_INVALID_VALUE), (24, CL_SUCCESS)] {
        let codes = [fill(second, size), map(second, size), migrate(second, size), copy(outside, second, size)];
        assert_eq!(codes, [code; 4]);
    }
    assert_eq!([fill(second.wrapping_byte_add(4), 8), map(outside, 8), map(second, 0)], [CL_INVALID_VALUE; 3]);
    assert_eq!([copy(to_c(data), second, 16), copy(second, null_mut(), 8)], [CL_MEM_COPY_OVERLAP, CL_INVALID_VALUE]);
    assert_eq!((values(data), host), ([0, 9, 9, 9], [9, 9, 9, 0]));
}

#[test]
fn a_queue_frees_in_its_turn_or_leaves_that_to_the_client() {
    extern "C" fn note(_: cl_command_queue, count: cl_uint, list: *mut *mut c_void, seen: *mut c_void) {
        from_c::<AtomicUsize>(seen).store(from_c::<usize>(list.cast()) + count as usize, SeqCst);
    }
    let (client, seen) = (Client::new(), lasting(AtomicUsize::new(0)));
    let (data, gate) = (words::<1>(&client), client.user_event());
    let (kernel, list) = (kernel_on(&client, THROUGH, data), [to_c(data)]);
    let free = |callback| {
        ok!(clEnqueueSVMFree(
            client.queue,
            1,
            list.as_ptr().cast_mut().cast(),
            callback,
            to_c(seen),
            1,
            &gate,
            null_mut()
        ));
    };
    free(Some(note));
    free(None);
    ok!(clSetKernelArgSVMPointer(kernel, 0, list[0]));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clFinish(client.queue));
    assert_eq!(seen.load(SeqCst), list[0].addr() + 1);
    assert_eq!(cl!(clEnqueueTask(client.queue, kernel, 0, null(), null_mut())), CL_INVALID_KERNEL_ARGS);
    assert_eq!(cl!(clSetKernelArgSVMPointer(kernel, 0, list[0])), CL_INVALID_ARG_VALUE);
}

#[test]
fn a_transfer_is_held_to_its_allocation_and_keeps_it() {
    let client = Client::new();
    let (data, gate, buffer) = (words::<1>(&client), client.user_event(), client.buffer(&[0u64; 2]));
    data[0].store(7, SeqCst);
    let write = |size| cl!(clEnqueueWriteBuffer(client.queue, buffer, 0, 0, size, to_c(data), 1, &gate, null_mut()));
    assert_eq!([16, 8].map(write), [CL_INVALID_VALUE, CL_SUCCESS]);
    cl!(clSVMFree(client.context, to_c(data)));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    client.expect(buffer, [7u64, 0]);
}

#[test]
fn bad_requests_get_null() {
    let client = Client::new();
    let conflicting = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    let bad = [(0, 0, 0), (0, usize::MAX, 0), (0, 8, 3), (0, 8, 256), (CL_MEM_SVM_ATOMICS, 8, 0), (conflicting, 8, 0)];
    for (flags, size, alignment) in bad {
        assert!(cl!(clSVMAlloc(client.context, flags, size, alignment)).is_null());
    }
}

#[test]
fn a_kernel_with_a_program_scope_variable_follows_pointers() {
    let client = Client::new();
    let (table, target) = (words::<1>(&client), words::<1>(&client));
    table[0].store(to_c(target).addr(), SeqCst);
    let source = "global ulong seven = 7; kernel void k(global ulong *global *table) { **table = seven++; }";
    let kernel = kernel_on(&client, source, table);
    reach(kernel, &[to_c(target)]);
    assert_eq!((run(&client, kernel, 1), values(target)), (Ok(()), [7]));
}
