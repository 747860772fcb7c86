//! Each processor's control register.
//!
//! A `unit` has the type of the register's contents, and functions that read it, write it, and give the default for
//! what was read. Reading gives `None` where there is nothing to change. Writing is unsafe, because Rust code may run
//! only in the default mode or in the one that it was called in.

/// The mode that a thread had, which it gets back when this is dropped.
pub struct Saved(unit::Mode, core::marker::PhantomData<*const ()>);

pub fn set_default() -> Option<Saved> {
    let old = unit::read()?;
    // SAFETY: `read` found the register, and this is the mode that Rust assumes.
    unsafe { unit::write(unit::default(old)) };
    Some(Saved(old, core::marker::PhantomData))
}

impl Drop for Saved {
    fn drop(&mut self) {
        // SAFETY: it was read from this thread's register.
        unsafe { unit::write(self.0) }
    }
}

/// Keeps the first item whose condition holds.
macro_rules! first_of {
    (#[cfg($condition:meta)] $item:item $($rest:tt)*) => {
        #[cfg($condition)]
        $item
        #[cfg(not($condition))]
        first_of! { $($rest)* }
    };
    ($item:item) => { $item };
}

first_of! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    mod unit {
        pub type Mode = u32;

        pub fn read() -> Option<Mode> {
            let mut mxcsr = 0;
            // SAFETY: it writes a live local.
            unsafe { core::arch::asm!("stmxcsr [{}]", in(reg) &raw mut mxcsr) };
            Some(mxcsr)
        }

        pub unsafe fn write(mxcsr: Mode) {
            // SAFETY: it reads a live local.
            unsafe { core::arch::asm!("ldmxcsr [{}]", in(reg) &raw const mxcsr) }
        }

        pub fn default(_: Mode) -> Mode {
            0x1f80
        }
    }

    // Results are returned through the x87 unit, and some conversions are done there, even where SSE does the rest.
    #[cfg(all(target_arch = "x86", any(target_feature = "sse", not(any(target_os = "none", target_os = "uefi")))))]
    mod unit {
        pub type Mode = (u32, u16);

        pub fn read() -> Option<Mode> {
            let (mut mxcsr, mut x87) = (0, 0);
            // SAFETY: each writes a live local, and the target has the instruction.
            unsafe {
                if cfg!(target_feature = "sse") {
                    core::arch::asm!("stmxcsr [{}]", in(reg) &raw mut mxcsr);
                }
                core::arch::asm!("fnstcw [{}]", in(reg) &raw mut x87);
            }
            Some((mxcsr, x87))
        }

        pub unsafe fn write((mxcsr, x87): Mode) {
            // SAFETY: each reads a live local, and the target has the instruction.
            unsafe {
                if cfg!(target_feature = "sse") {
                    core::arch::asm!("ldmxcsr [{}]", in(reg) &raw const mxcsr);
                }
                // An exception that is still flagged would trap as soon as the caller's mode unmasked it.
                if x87 & 0x3f != 0x3f {
                    core::arch::asm!("fnclex");
                }
                core::arch::asm!("fldcw [{}]", in(reg) &raw const x87);
            }
        }

        pub fn default(_: Mode) -> Mode {
            (0x1f80, if cfg!(target_env = "msvc") { 0x27f } else { 0x37f })
        }
    }

    #[cfg(all(any(target_arch = "aarch64", target_arch = "arm64ec"), target_feature = "neon"))]
    mod unit {
        pub type Mode = u64;

        pub fn read() -> Option<Mode> {
            let fpcr;
            // SAFETY: it changes nothing.
            unsafe { core::arch::asm!("mrs {}, fpcr", out(reg) fpcr) };
            Some(fpcr)
        }

        pub unsafe fn write(fpcr: Mode) {
            // SAFETY: passed on from the caller.
            unsafe { core::arch::asm!("msr fpcr, {}", in(reg) fpcr) }
        }

        pub fn default(_: Mode) -> Mode {
            0
        }
    }

    // The instructions are given as numbers, which assemble for Arm and Thumb whether or not the target has them.
    #[cfg(target_arch = "arm")]
    mod unit {
        pub type Mode = u32;

        pub fn read() -> Option<Mode> {
            (cfg!(target_abi = "eabihf") || super::arithmetic_is_off()).then(|| {
                let fpscr;
                // SAFETY: there is a floating-point unit, and `vmrs r0, fpscr` changes nothing else.
                unsafe { core::arch::asm!(".inst 0xeef10a10", out("r0") fpscr) };
                fpscr
            })
        }

        pub unsafe fn write(fpscr: Mode) {
            // SAFETY: passed on from the caller. It is `vmsr fpscr, r0`.
            unsafe { core::arch::asm!(".inst 0xeee10a10", in("r0") fpscr) }
        }

        /// Without other half floats, default NaNs, flushing, directed rounding and traps. The rest of the register
        /// must stay: on Armv8.1-M it steers loops.
        pub fn default(fpscr: Mode) -> Mode {
            fpscr & !0x07c8_9f00
        }
    }

    // Only the rounding can be chosen. The instructions are `frrm` and `fsrm`, in a form that every target assembles.
    #[cfg(any(target_arch = "riscv32", target_arch = "riscv64"))]
    mod unit {
        pub type Mode = usize;

        pub fn read() -> Option<Mode> {
            super::arithmetic_is_off().then(|| {
                let frm;
                // SAFETY: there is a floating-point unit, and this changes nothing.
                unsafe { core::arch::asm!(".insn i SYSTEM, 2, {}, x0, 2", out(reg) frm) };
                frm
            })
        }

        pub unsafe fn write(frm: Mode) {
            // SAFETY: passed on from the caller.
            unsafe { core::arch::asm!(".insn i SYSTEM, 1, x0, {}, 2", in(reg) frm) }
        }

        pub fn default(_: Mode) -> Mode {
            0
        }
    }

    #[cfg(all(target_arch = "loongarch64", target_feature = "f"))]
    mod unit {
        pub type Mode = u32;

        pub fn read() -> Option<Mode> {
            let fcsr;
            // SAFETY: it changes nothing.
            unsafe { core::arch::asm!("movfcsr2gr {}, $fcsr0", out(reg) fcsr) };
            Some(fcsr)
        }

        pub unsafe fn write(fcsr: Mode) {
            // SAFETY: passed on from the caller.
            unsafe { core::arch::asm!("movgr2fcsr $fcsr0, {}", in(reg) fcsr) }
        }

        pub fn default(_: Mode) -> Mode {
            0
        }
    }

    #[cfg(all(target_arch = "s390x", not(target_os = "none")))]
    mod unit {
        pub type Mode = u32;

        pub fn read() -> Option<Mode> {
            let fpc;
            // SAFETY: it changes nothing.
            unsafe { core::arch::asm!("efpc {}", out(reg) fpc) };
            Some(fpc)
        }

        pub unsafe fn write(fpc: Mode) {
            // SAFETY: passed on from the caller.
            unsafe { core::arch::asm!("sfpc {}", in(reg) fpc) }
        }

        pub fn default(_: Mode) -> Mode {
            0
        }
    }

    // PowerPC, MIPS, SPARC and others for which stable Rust has no assembly. The system's `fenv_t` is a copy of their
    // registers, in which zeros are the default.
    #[cfg(all(
        any(target_os = "linux", target_os = "freebsd", target_os = "netbsd", target_os = "openbsd"),
        not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")),
    ))]
    mod unit {
        /// More room than any of them needs.
        pub type Mode = [u64; 8];

        unsafe extern "C" {
            fn fegetenv(mode: *mut Mode) -> core::ffi::c_int;
            fn fesetenv(mode: *const Mode) -> core::ffi::c_int;
        }

        pub fn read() -> Option<Mode> {
            let mut mode = [0; 8];
            // SAFETY: there is room for what it writes.
            let is_known = unsafe { fegetenv(&mut mode) } == 0;
            // Writing is slow on PowerPC, where the mode is the register's low byte.
            let is_power = cfg!(all(target_os = "linux", any(target_arch = "powerpc", target_arch = "powerpc64")));
            (is_known && !(is_power && mode[0] & 0xff == 0)).then_some(mode)
        }

        pub unsafe fn write(mode: Mode) {
            // SAFETY: passed on from the caller.
            unsafe { fesetenv(&mode) };
        }

        pub fn default(_: Mode) -> Mode {
            [0; 8]
        }
    }

    // WebAssembly, and arithmetic in software, have one mode.
    mod unit {
        #[derive(Clone, Copy)]
        pub struct Mode;

        pub fn read() -> Option<Mode> {
            None
        }

        pub unsafe fn write(_: Mode) {}

        pub fn default(mode: Mode) -> Mode {
            mode
        }
    }
}

/// Whether arithmetic shows another mode than the default, which only a floating-point unit can do. On these
/// processors the unit is optional, and stable Rust does not say whether the code was compiled for one.
#[cfg(any(target_arch = "arm", target_arch = "riscv32", target_arch = "riscv64"))]
fn arithmetic_is_off() -> bool {
    let sum = |a: f32, b: f32| (core::hint::black_box(a) + core::hint::black_box(b)).to_bits();
    let (one, least) = (1f32.to_bits(), f32::from_bits(1));
    sum(1.0, 0.5 * f32::EPSILON) != one || sum(1.0, 0.75 * f32::EPSILON) != one + 1 || sum(least, least) != 2
}
