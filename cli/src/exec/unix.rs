//! Runs a program so that whoever started this process can treat the two as one: signals reach the program, it does not
//! outlive this process, and this process ends as it did.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};

use crate::Status;

pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
    const RELAYED: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];
    static CHILD: AtomicI32 = AtomicI32::new(0);

    extern "C" fn relay(signal: c_int, info: &libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: every signal's record has room for a sender, and `kill` may be called from a handler.
        unsafe {
            // A terminal sends its keys to the program as well, and from no process.
            let is_key = matches!(signal, SIGINT | SIGQUIT) && info.si_pid() == 0 && info.si_code != 0;
            if let (child @ 1.., false) = (CHILD.load(Relaxed), is_key) {
                libc::kill(child, signal);
            }
        }
    }

    // SAFETY: zeros are a valid set and action, every pointer is to a live local, and this process has one thread. The
    // closure makes only calls that are allowed between `fork` and `exec`.
    let mut child = unsafe {
        let (mut relayed, mut mask) = std::mem::zeroed();
        libc::sigemptyset(&mut relayed);
        RELAYED.into_iter().for_each(|signal| _ = libc::sigaddset(&mut relayed, signal));
        // They wait until there is a child to send them to.
        libc::sigprocmask(libc::SIG_BLOCK, &relayed, &mut mask);
        // Were it ignored, the program's status would be lost.
        let on_child = libc::signal(SIGCHLD, libc::SIG_DFL);
        let child = command.pre_exec(move || {
            libc::signal(SIGCHLD, on_child);
            libc::sigprocmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            #[cfg(target_os = "freebsd")]
            libc::procctl(libc::P_PID, 0, libc::PROC_PDEATHSIG_CTL, std::ptr::from_mut(&mut { libc::SIGKILL }).cast());
            Ok(())
        });
        // The handlers come after this, so that the program inherits what `nohup` has ignored.
        let child = child.spawn();
        if let Ok(child) = &child {
            CHILD.store(child.id() as i32, Relaxed);
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) = (relay as *const () as usize, libc::SA_SIGINFO | libc::SA_RESTART);
            RELAYED.into_iter().for_each(|signal| _ = libc::sigaction(signal, &action, std::ptr::null_mut()));
        }
        libc::sigprocmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
        child?
    };
    let ending = child.wait();
    CHILD.store(0, Relaxed);
    ending
}

/// Exits with the program's status, or dies of its signal: a shell stops a script only for a command that Ctrl-C killed.
pub fn end_likewise(ending: ExitStatus) -> ! {
    if let Some(signal) = ending.signal() {
        // SAFETY: the one pointer is to a live value, and no handler is installed.
        unsafe {
            // A core file of this process would replace the program's.
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
        std::process::exit(128 + signal);
    }
    std::process::exit(ending.code().unwrap_or(Status::Failed as i32))
}
