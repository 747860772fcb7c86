//! Which kernels and launches can move to another thread. It is all in their types, so it needs no lock and no heap.

#![allow(unsafe_code)]

use super::{Kernel, Launch};

/// Whether a [`Kernel`] or a [`Launch`] is `Send`.
///
/// A [`Buffer`](crate::Buffer) can be read and written through `&`, so a kernel that was given one that way must stay on
/// the buffer's thread. One whose buffers are all `&mut` or [read-only](crate::ReadOnlyBuffer) can move, and so can a
/// launch of it from [`Queue::start_movable`](crate::Queue::start_movable).
///
/// ```
/// # use spirloom::*;
/// # let context = Context::default();
/// # let source = "kernel void copy(global const int *from, global int *to) { *to = *from; }";
/// # let copy = Kernel::new(Program::build_source(&context, source)?, "copy")?;
/// # let (mut queue, mut to) = (Queue::new(&context), Buffer::<i32>::zeroed(&context, 1)?);
/// let from = Buffer::read_only(&[7])?;
/// let mut kernel = copy.with_args((&from, &mut to))?;
/// let launch = queue.start_movable(&mut kernel, 1)?;
/// std::thread::scope(|scope| scope.spawn(|| launch.finish()).join().unwrap())?;
/// assert_eq!(to.to_vec(), [7]);
/// # Ok::<(), Error>(())
/// ```
///
/// Whatever would let two threads reach one writable buffer does not compile. That is a buffer given by `&`,
///
/// ```compile_fail,E0277
/// # use spirloom::*;
/// fn moved(copy: &Kernel, from: &ReadOnlyBuffer<i32>, to: &Buffer<i32>) -> Result<(), Error> {
///     Ok(std::thread::scope(|scope| {
///         let kernel = copy.with_args((from, to)).unwrap();
///         scope.spawn(move || drop(kernel));
///     }))
/// }
/// ```
///
/// also to a kernel that could move until then,
///
/// ```compile_fail,E0271
/// # use spirloom::*;
/// fn set<'a>(kernel: &mut Kernel<'a, AnyThread>, to: &'a Buffer<i32>) -> Result<(), Error> {
///     kernel.set_arg("to", to)
/// }
/// ```
///
/// or by way of cells;
///
/// ```compile_fail,E0271
/// # use spirloom::*;
/// fn set<'a>(kernel: &mut Kernel<'a, AnyThread>, to: &'a [std::cell::Cell<u8>]) -> Result<(), Error> {
///     kernel.set_arg("to", Arg::memory(to, Access::ReadWrite))
/// }
/// ```
///
/// a look at a buffer that a launch has to itself;
///
/// ```compile_fail,E0502
/// # use spirloom::*;
/// fn look(queue: &mut Queue, fill: &Kernel, mut to: Buffer<i32>) -> Result<Event, Error> {
///     let mut kernel = fill.with_args(&mut to)?;
///     let launch = queue.start_movable(&mut kernel, 1)?;
///     to.to_vec();
///     launch.finish()
/// }
/// ```
///
/// a launch that moves while its kernel is free to start another;
///
/// ```compile_fail,E0277
/// # use spirloom::*;
/// fn moved(queue: &mut Queue, kernel: &Kernel<AnyThread>) {
///     let launch = queue.start(kernel, 1).unwrap();
///     std::thread::scope(|scope| drop(scope.spawn(move || launch.finish())));
/// }
/// ```
///
/// a kernel that is shared,
///
/// ```compile_fail,E0277
/// # use spirloom::*;
/// fn shared(kernel: &Kernel<AnyThread>) {
///     std::thread::scope(|scope| drop(scope.spawn(move || kernel.info().params().len())));
/// }
/// ```
///
/// or copied;
///
/// ```compile_fail,E0277
/// # use spirloom::*;
/// fn copied<'a>(kernel: &Kernel<'a, AnyThread>) -> Kernel<'a, AnyThread> {
///     Clone::clone(kernel)
/// }
/// ```
///
/// and a writable buffer that is shared.
///
/// ```compile_fail,E0277
/// fn shared(buffer: &spirloom::Buffer<i32>) {
///     std::thread::scope(|scope| drop(scope.spawn(move || buffer.to_vec())));
/// }
/// ```
///
/// Nor can a launch take along a `printf` sink that is not `Send`,
///
/// ```compile_fail,E0277
/// # use spirloom::*;
/// fn counted(queue: &mut Queue, kernel: &mut Kernel<AnyThread>, count: std::rc::Rc<std::cell::Cell<usize>>) {
///     let mut sink = |text: &[u8]| count.set(text.len());
///     drop(queue.start_movable(kernel, 1).unwrap().with_printf(&mut sink));
/// }
/// ```
///
/// or a kernel outlive its buffer.
///
/// ```compile_fail,E0515
/// # use spirloom::*;
/// fn dangling(fill: &Kernel<'static>, mut to: Buffer<'static, i32>) -> Result<Kernel<'static, AnyThread>, Error> {
///     fill.with_args(&mut to)
/// }
/// ```
pub trait Threading: sealed::Threading {
    /// That of something which has arguments of both kinds.
    #[doc(hidden)]
    type And<T: Threading>: Threading;
}

/// The [`Threading`] of what may share a buffer with other code on its thread.
#[derive(Clone, Copy, Debug)]
pub enum OneThread {}

/// The [`Threading`] of what is `Send`.
#[derive(Clone, Copy, Debug)]
pub enum AnyThread {}

impl Threading for OneThread {
    type And<T: Threading> = Self;
}

impl Threading for AnyThread {
    type And<T: Threading> = T;
}

// SAFETY: `Takes` and `IntoArgs` let it have only memory that it borrows exclusively or that nobody can write. It is
// neither `Clone` nor `Sync`, so it is the only way to that memory. A program is `Send` and `Sync`.
unsafe impl Send for Kernel<'_, AnyThread> {}

// SAFETY: it borrows such a kernel and a queue, both exclusively. Its sink is `Send`, and it can have no observer. Its
// plan's own printer does nothing, and any other lasts for one call.
unsafe impl Send for Launch<'_, AnyThread> {}

/// Whether a kernel can be given an argument of the threading `T`.
pub trait Takes<T> {}

impl<T> Takes<T> for OneThread {}
impl Takes<AnyThread> for AnyThread {}

mod sealed {
    pub trait Threading: Unpin {}

    impl Threading for super::OneThread {}
    impl Threading for super::AnyThread {}
}
