//! Kernels that are kept, sent to other threads and awaited. What must not compile is in the docs of `Threading`.

use std::cell::RefCell;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{self, Poll, Wake};
use std::thread;

use spirloom::{ArgumentErrorKind, Buffer, Error, FaultKind, Kernel, LocalBytes, NdRange, Queue, Status};

use crate::setup;

#[test]
fn a_kernel_keeps_its_program_alive_and_no_longer() {
    let (context, program) = setup();
    let program = Arc::new(program);
    let watch = Arc::downgrade(&program);
    let scale = Kernel::new_movable(&program, "scale").unwrap();
    drop(program);
    let (mut now, mut next) =
        (Buffer::from_slice(&context, &[1f32, 3.0]).unwrap(), Buffer::zeroed(&context, 2).unwrap());
    let worker = thread::spawn(move || {
        let mut queue = Queue::new(&context);
        for factor in [2f32, 5.0, 7.0] {
            queue.run(&scale.with_args((&now, &mut next, factor)).unwrap(), 2).unwrap();
            std::mem::swap(&mut now, &mut next);
        }
        now.to_vec()
    });
    assert_eq!(worker.join().unwrap(), [70.0, 210.0]);
    assert!(watch.upgrade().is_none());
}

#[test]
fn a_kernel_needs_no_annotation_and_starts_through_any_reference() -> Result<(), Error> {
    let (context, program) = setup();
    let (mut queue, buffer) = (Queue::new(&context), Buffer::from_slice(&context, &[1f32])?);
    let scale = Kernel::new(program, "scale")?;
    let mut kernel = scale.with_args((&buffer, &buffer, 2f32))?;
    let (boxed, cell) = (Box::new(kernel.clone()), RefCell::new(kernel.clone()));
    let unique = &mut kernel;
    queue.start(unique, 1)?.finish()?;
    queue.run(unique, 1)?;
    #[allow(clippy::needless_borrow, reason = "it must compile all the same")]
    {
        queue.start(&unique, 1)?.finish()?;
        queue.run(&unique, 1)?;
    }
    queue.start(&boxed, 1)?.finish()?;
    queue.run(&boxed, 1)?;
    queue.start(&cell.borrow(), 1)?.finish()?;
    queue.run(&cell.borrow(), 1)?;
    assert_eq!(buffer.to_vec(), [256.0]);
    Ok(())
}

#[test]
fn the_arguments_of_one_launch_are_all_or_an_error() {
    let (context, program) = setup();
    let buffer = Buffer::<f32>::zeroed(&context, 1).unwrap();
    // Nothing carries over, or a kernel that can move would get a buffer that is shared.
    let scale = crate::kernel!(program, "scale", &buffer, &buffer, 2f32);
    let complaint = |error| match error {
        Error::Argument(error) => (error.kind(), error.index()),
        other => panic!("{other}"),
    };
    assert_eq!(complaint(scale.with_args(()).unwrap_err()), (ArgumentErrorKind::Unset, Some(0)));
    assert_eq!(complaint(scale.with_args((&buffer, &buffer)).unwrap_err()), (ArgumentErrorKind::Unset, Some(2)));
    assert_eq!(
        complaint(scale.with_args(((&buffer, &buffer), 1)).unwrap_err()),
        (ArgumentErrorKind::WrongType, Some(2))
    );
    let too_many = scale.with_args((&buffer, (&buffer, 1f32), 1f32));
    assert_eq!(complaint(too_many.unwrap_err()), (ArgumentErrorKind::Unknown, Some(3)));
}

#[test]
fn threads_share_a_read_only_buffer_and_cannot_write_it() {
    let (context, program) = setup();
    let table = Buffer::from_slice(&context, &[1f32, 2.0]).unwrap().into_read_only();
    let scaled = |factor: f32| {
        let (scale, mut queue) = (program.kernel("scale").unwrap(), Queue::new(&context));
        let written = queue.run(&scale.with_args((&table, &table, factor)).unwrap(), 2);
        assert!(matches!(written, Err(Error::Fault(fault)) if fault.kind() == FaultKind::ReadOnly));
        assert!(matches!(table.write(0, &[0.0]), Err(Error::ReadOnlyBuffer)));
        let mut out = [0f32; 2];
        queue.run(&scale.with_args((&table, &mut Buffer::borrowed(&mut out), factor)).unwrap(), 2).unwrap();
        out
    };
    let results =
        thread::scope(|scope| [3.0, 4.0].map(|it| scope.spawn(move || scaled(it))).map(|it| it.join().unwrap()));
    assert_eq!(results, [[3.0, 6.0], [4.0, 8.0]]);

    assert!(Buffer::from(table).write(0, &[0.0]).is_ok());
    assert!(matches!(Buffer::from(Buffer::read_only(&[1]).unwrap()).write(0, &[0]), Err(Error::ReadOnlyBuffer)));
}

#[test]
fn a_launch_goes_on_from_thread_to_thread() {
    let (context, program) = setup();
    let (mut queue, mut out) = (Queue::new(&context), Buffer::<u32>::zeroed(&context, 4096).unwrap());
    let mut kernel = program.kernel("groups").unwrap().with_args((&mut out, LocalBytes(4 * 64))).unwrap();
    let (mut launch, mut threads) =
        (queue.start_movable(&mut kernel, NdRange::new([4096]).with_local([64])).unwrap(), 0);
    while launch.advance(1).unwrap() == Status::Running {
        launch = thread::scope(|scope| scope.spawn(move || launch.advance(1).map(|_| launch)).join()).unwrap().unwrap();
        threads += 1;
    }
    assert!(threads > 1);
    assert!(out.to_vec().into_iter().eq((0..4096).map(|i| 64_063 - i % 64)));
}

struct Wakes(AtomicUsize);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Relaxed);
    }
}

/// Gives the output, and how often the future gave way. Each time it must have asked for another turn.
fn block_on<T>(future: impl Future<Output = T> + Send) -> (T, usize) {
    let (mut future, wakes, mut turns) = (pin!(future), Arc::new(Wakes(0.into())), 0);
    loop {
        match future.as_mut().poll(&mut task::Context::from_waker(&wakes.clone().into())) {
            Poll::Ready(output) => return (output, turns),
            Poll::Pending => turns += 1,
        }
        assert_eq!(wakes.0.load(Relaxed), turns);
    }
}

#[test]
fn an_awaited_launch_gives_way_after_each_slice() {
    let (context, program) = setup();
    let (mut queue, mut out) = (Queue::new(&context), Buffer::<u32>::zeroed(&context, 1).unwrap());
    let rounds = Buffer::read_only(&[60_000u32]).unwrap();
    let mut kernel = program.kernel("sums").unwrap().with_args((&rounds, &mut out)).unwrap();
    let (event, turns) = block_on(async { queue.start_movable(&mut kernel, 1)?.with_slice(10_000).await });
    let slices = event.unwrap().steps() as usize / 10_000;
    assert!(slices >= 10 && (slices / 2..=slices).contains(&turns), "{turns} turns in {slices} slices");

    let (spent, _) = block_on(async { queue.start_movable(&mut kernel, 1)?.with_slice(10).with_budget(100).await });
    assert!(matches!(spent, Err(Error::Fault(fault)) if fault.kind() == FaultKind::BudgetSpent));
    assert_eq!(out.to_vec(), [60_000 * 60_001 / 2]);
}

#[test]
fn a_slice_is_spread_over_as_many_threads_as_it_is_worth() {
    static MOST_SHARES: AtomicUsize = AtomicUsize::new(0);
    fn counted(shares: usize, work: &(dyn Fn(usize) + Sync)) {
        MOST_SHARES.fetch_max(shares, Relaxed);
        thread::scope(|scope| (0..shares).for_each(|share| drop(scope.spawn(move || work(share)))));
    }
    let (context, program) = setup();
    let mut queue = Queue::new(&context.clone().with_threads(8));
    let rounds = Buffer::from_slice(&context, &[500u32; 8192]).unwrap().into_read_only();
    for (slice, shares) in [(None, 2), (Some(700_000), 0), (Some(1_300_000), 3), (Some(u64::MAX), 8)] {
        let mut out = Buffer::<u32>::zeroed(&context, 8192).unwrap();
        let mut kernel = program.kernel("sums").unwrap().with_args((&rounds, &mut out)).unwrap();
        let mut launch = queue.start_movable(&mut kernel, 8192).unwrap().with_pool(counted);
        if let Some(slice) = slice {
            launch = launch.with_slice(slice);
        }
        block_on(launch).0.unwrap();
        assert_eq!(MOST_SHARES.swap(0, Relaxed), shares, "in slices of {slice:?}");
        assert_eq!(out.to_vec(), [500 * 501 / 2; 8192]);
    }
}
