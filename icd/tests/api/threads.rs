//! Many threads that share objects.

use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use crate::client::*;

#[test]
fn threads_that_share_a_queue_lose_no_command() {
    let client = &Client::new();
    let buffer = client.buffer(&[0; 64]);
    let kernel = client.kernel(c"add", buffer);
    set(kernel, 1, 1);
    let kernel = kernel.expose_provenance();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(move || {
                for round in 0..200 {
                    let own = create!(clCloneKernel(std::ptr::with_exposed_provenance_mut(kernel))).unwrap();
                    let gate = client.user_event();
                    let event = client.launch(own, 64, &[gate][..round % 2]);
                    ok!(clReleaseKernel(own));
                    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
                    ok!(clWaitForEvents(1, &event));
                    ok!(clReleaseEvent(event));
                    ok!(clReleaseEvent(gate));
                }
            });
        }
    });
    client.expect(buffer, [8 * 200; 64]);
}

/// Each thread keeps replacing the buffers and kernels in a shared pool, while the others are using them. A call may
/// find its handle stale, and nothing worse.
#[test]
fn objects_may_be_released_while_other_threads_use_them() {
    // Beside other tests, a stale handle could come to stand for one of their objects.
    crate::process::in_child(&[], release_while_others_use);
}

fn release_while_others_use() {
    const THREADS: usize = 16;
    const ROUNDS: usize = 300;
    extern "C" fn count(_: cl_mem, destroyed: *mut c_void) {
        from_c::<AtomicUsize>(destroyed).fetch_add(1, SeqCst);
    }
    let (client, destroyed, launched) = (&Client::new(), lasting(AtomicUsize::new(0)), &AtomicUsize::new(0));
    let program = &AtomicPtr::new(client.il(KERNELS));
    assert_eq!(build(program.load(SeqCst), c""), CL_SUCCESS);
    let (buffers, kernels) = &<([AtomicPtr<_>; 3], [AtomicPtr<_>; 3])>::default();
    let work = |thread: usize| {
        let own = create!(clCreateCommandQueue(client.context, device(), 0)).unwrap();
        for round in 0..many(ROUNDS) {
            let (queue, [ours, theirs]) = ([own, client.queue][round % 2], [0, 1].map(|it| (thread + round + it) % 3));
            let (buffer, kernel) = (client.buffer(&[0; 64]), kernel_of(program.load(SeqCst), c"add"));
            ok!(clSetMemObjectDestructorCallback(buffer, Some(count), to_c(destroyed)));
            set(kernel, 0, buffer);
            set(kernel, 1, 1);
            let (old_buffer, old_kernel) = (buffers[ours].swap(buffer, SeqCst), kernels[ours].swap(kernel, SeqCst));

            let (buffer, kernel, gate) =
                (buffers[theirs].load(SeqCst), kernels[theirs].load(SeqCst), client.user_event());
            let mut values = [0; 64];
            let codes = [
                cl!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &64, null(), 1, &gate, null_mut())),
                cl!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), to_c(&buffer))),
                cl!(clEnqueueFillBuffer(queue, buffer, to_c(&7), 4, 0, 256, 0, null(), null_mut())),
                cl!(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, null(), null_mut())),
                cl!(clEnqueueReadBuffer(
                    queue,
                    buffer,
                    CL_FALSE,
                    0,
                    256,
                    values.as_mut_ptr().cast(),
                    0,
                    null(),
                    null_mut()
                )),
            ];
            let allowed = [CL_SUCCESS, CL_INVALID_KERNEL, CL_INVALID_KERNEL_ARGS, CL_INVALID_MEM_OBJECT];
            assert!(codes.iter().all(|code| allowed.contains(code)), "{codes:?}");
            launched.fetch_add(usize::from(codes[0] == CL_SUCCESS), SeqCst);

            assert!(old_buffer.is_null() || cl!(clReleaseMemObject(old_buffer)) == CL_SUCCESS);
            assert!(old_kernel.is_null() || cl!(clReleaseKernel(old_kernel)) == CL_SUCCESS);
            ok!(clSetUserEventStatus(gate, CL_COMPLETE));
            ok!(clReleaseEvent(gate));
            ok!(clFinish(queue));
        }
        ok!(clReleaseCommandQueue(own));
    };
    std::thread::scope(|scope| (0..THREADS).for_each(|thread| _ = scope.spawn(move || work(thread))));
    buffers.iter().for_each(|buffer| ok!(clReleaseMemObject(buffer.load(SeqCst))));
    eventually(|| destroyed.load(SeqCst) == THREADS * many(ROUNDS));
    assert!(launched.load(SeqCst) > many(ROUNDS) && client.reports.lock().unwrap().is_empty());
}

/// Each thread chains launches, some large enough to be shared out, through a queue of its own and one that is out of
/// order. It learns of them by a wait, by polling or by a callback.
#[test]
fn chains_of_launches_from_many_threads_keep_their_order() {
    const THREADS: usize = 8;
    const ROUNDS: i32 = 30;
    extern "C" fn count(_: cl_event, status: cl_int, called: *mut c_void) {
        from_c::<AtomicUsize>(called).fetch_add(usize::from(status == CL_COMPLETE), SeqCst);
    }
    crate::process::in_child(&[("SPIRLOOM_THREADS", "4")], || {
        let (common, called) =
            (&Client::with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), lasting(AtomicUsize::new(0)));
        let work = || {
            let (own, buffer) = (common.beside(), common.buffer(&vec![0; many(1 << 19)]));
            let source = "kernel void k(global int *a, int round) { a += get_global_id(0); *a = *a * 3u + round; }";
            let (kernel, mut last) = (own.compiled(source, buffer), marker(own.queue, &[]));
            for round in 0..ROUNDS {
                set(kernel, 1, round);
                last = [&own, common][round as usize % 2].launch(
                    kernel,
                    if round % 4 == 0 { many(1 << 19) } else { 8 },
                    &[last],
                );
                match round % 3 {
                    0 => ok!(clSetEventCallback(last, CL_COMPLETE, Some(count), to_c(called))),
                    1 => assert_eq!(ending(last), CL_COMPLETE),
                    _ => ok!(clWaitForEvents(1, &last)),
                }
            }
            own.expect(buffer, [(0..ROUNDS).fold(0i32, |value, round| value.wrapping_mul(3).wrapping_add(round)); 8]);
        };
        std::thread::scope(|scope| (0..THREADS).for_each(|_| _ = scope.spawn(work)));
        eventually(|| called.load(SeqCst) == THREADS * ROUNDS as usize / 3);
    });
}
