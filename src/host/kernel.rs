//! A kernel, as its user holds it.

use core::fmt;
use core::marker::PhantomData;

use super::call::{Call, InOrder};
use super::threading::Takes;
use super::{AnyThread, ArgKey, IntoArg, IntoArgs, OneThread, ProgramRef, Threading};
use crate::{Error, KernelInfo};

/// One of a program's kernels, with its arguments.
///
/// It borrows the buffers among them. So a kernel that is kept has none, and gets those of each launch from
/// [`with_args`](Self::with_args):
///
/// ```
/// use spirloom::{Buffer, Context, Error, Kernel, Program, Queue};
///
/// struct Doubler {
///     kernel: Kernel<'static>,
///     now: Buffer<'static, i32>,
///     next: Buffer<'static, i32>,
/// }
///
/// impl Doubler {
///     fn new(context: &Context, start: &[i32]) -> Result<Self, Error> {
///         let source = "kernel void twice(global const int *now, global int *next) {
///                           next[get_global_id(0)] = 2 * now[get_global_id(0)];
///                       }";
///         let kernel = Kernel::new(Program::build_source(context, source)?, "twice")?;
///         Ok(Self { kernel, now: Buffer::from_slice(context, start)?, next: Buffer::zeroed(context, start.len())? })
///     }
///
///     fn step(&mut self, queue: &mut Queue) -> Result<(), Error> {
///         queue.run(&self.kernel.with_args((&self.now, &mut self.next))?, self.now.len())?;
///         std::mem::swap(&mut self.now, &mut self.next);
///         Ok(())
///     }
/// }
///
/// let context = Context::default();
/// let (mut doubler, mut queue) = (Doubler::new(&context, &[1, 5])?, Queue::new(&context));
/// for _ in 0..3 {
///     doubler.step(&mut queue)?;
/// }
/// assert_eq!(doubler.now.to_vec(), [8, 40]);
/// # Ok::<(), Error>(())
/// ```
///
/// `S` says whether it can move to another thread: see [`Threading`].
pub struct Kernel<'a, S: Threading = OneThread> {
    pub(super) call: Call<'a>,
    threading: PhantomData<S>,
}

impl<'a> Kernel<'a> {
    /// The kernel of this name, with no arguments set. Given a [`Program`](crate::Program) by value, an `Arc` of one or a
    /// reference to that `Arc`, it keeps the program alive and so borrows nothing.
    pub fn new(program: impl Into<ProgramRef<'a>>, name: &str) -> Result<Self, Error> {
        Self::named(program, name)
    }
}

impl<'a> Kernel<'a, AnyThread> {
    /// The same as [`new`](Kernel::new), for a kernel that [can move to another thread](Threading).
    pub fn new_movable(program: impl Into<ProgramRef<'a>>, name: &str) -> Result<Self, Error> {
        Self::named(program, name)
    }
}

impl<'a, S: Threading> Kernel<'a, S> {
    #[inline(always)]
    fn named(program: impl Into<ProgramRef<'a>>, name: &str) -> Result<Self, Error> {
        let program = program.into();
        let index = program.position(name)?;
        Self::at(program, index, &mut |_| {})
    }

    /// `push` is trusted to give only arguments that suit `S`.
    ///
    /// This is not generic over the arguments, nor inlined: its frame has a copy of the kernel, which a microcontroller
    /// should need neither the code for twice, nor the stack for during the launch.
    #[inline(never)]
    pub(crate) fn at(
        program: ProgramRef<'a>,
        index: usize,
        push: &mut dyn FnMut(&mut InOrder<'_, 'a>),
    ) -> Result<Self, Error> {
        let mut kernel = Self { call: Call::new(program, index), threading: PhantomData };
        kernel.call.fill(push)?;
        Ok(kernel)
    }

    /// Its name, parameters and needs.
    pub fn info(&self) -> &KernelInfo {
        self.call.info()
    }

    /// Sets an argument, after checking it against the parameter's type. It stays set for later launches.
    ///
    /// A buffer must hold the parameter's scalar type, as scalars or as vectors of any length. Whether integers are
    /// signed is not checked, because SPIR-V does not record it.
    pub fn set_arg<A: IntoArg<'a>>(&mut self, key: impl ArgKey, value: A) -> Result<(), Error>
    where
        S: Takes<A::Threading>,
    {
        value.set(&mut self.call, &key)
    }

    /// The same kernel with these arguments, which are all that it takes, in order. They are checked as
    /// [`set_arg`](Self::set_arg) checks them, and borrowed only for as long as the result is used.
    pub fn with_args<'b, A: IntoArgs<'b>>(&self, arguments: A) -> Result<KernelWith<'b, A>, Error>
    where
        'a: 'b,
    {
        let kernel = bind(self.call.program.clone(), self.call.index, arguments)?;
        kernel.call.check_all_set().map(|()| kernel)
    }
}

/// The kernel that has the arguments `A`. It can move to another thread if they all can.
pub type KernelWith<'a, A> = Kernel<'a, <A as IntoArgs<'a>>::Threading>;

/// The kernel at this position in a program, with all its arguments.
#[inline(always)]
pub fn bind<'a, A: IntoArgs<'a>>(
    program: ProgramRef<'a>,
    index: usize,
    arguments: A,
) -> Result<KernelWith<'a, A>, Error> {
    let mut arguments = Some(arguments);
    Kernel::at(program, index, &mut |in_order| arguments.take().into_iter().for_each(|all| all.push_to(in_order)))
}

/// A kernel that can move may have a buffer to itself, and so has no copies.
impl Clone for Kernel<'_> {
    fn clone(&self) -> Self {
        Self { call: self.call.clone(), threading: PhantomData }
    }
}

impl<S: Threading> fmt::Debug for Kernel<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.call.fmt(f)
    }
}
