//! The debugger's prompt, on a pseudo-terminal.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::ptr::{null, null_mut};

use crate::Folder;

const PROMPT: &str = "(spirloom) ";

/// Types `keys` all at once at the first prompt, and gives all that is shown until the program ends.
fn paste(keys: &str) -> String {
    let (mut outer, mut inner) = (0, 0);
    // SAFETY: the pointers are null or to live locals, and nothing else owns the two new files.
    let (mut terminal, line) = unsafe {
        assert_eq!(libc::openpty(&mut outer, &mut inner, null_mut(), null(), null()), 0);
        assert_eq!([outer, inner].map(|file| libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC)), [0; 2]);
        (File::from_raw_fd(outer), File::from_raw_fd(inner))
    };
    let folder = Folder::new();
    let mut child = (folder.command("debug stepping.spv -k walk -g 8 -l 4 -a range:8 -a 10").env("TERM", "xterm"))
        .stdin(line.try_clone().unwrap())
        .stdout(line.try_clone().unwrap())
        .stderr(line)
        .spawn()
        .unwrap();
    let (mut shown, mut keys, mut piece) = (String::new(), Some(keys), [0; 4096]);
    let mut ready = libc::pollfd { fd: terminal.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: it is one live request.
    while unsafe { libc::poll(&mut ready, 1, 60_000) } == 1
        && let Ok(len @ 1..) = terminal.read(&mut piece)
    {
        shown += &String::from_utf8_lossy(&piece[..len]);
        keys.take_if(|_| shown.contains(PROMPT)).inspect(|keys| terminal.write_all(keys.as_bytes()).unwrap());
    }
    drop(terminal);
    assert!(child.wait().unwrap().success(), "{shown}");
    shown
}

#[test]
fn several_commands_can_be_pasted_at_once() {
    let commands = "break 22 item 5\rcontinue\rprint i * 100\rnext\rprint values[i] + 1000\rquit\r";
    // More than the editor reads at a time.
    let long = format!("{}{commands}", "print 7000 + 7\r".repeat(100));
    let bracketed = |text: &str| format!("\x1b[200~{text}\x1b[201~\r");
    let spaced = commands.replace("next\r", "next\r\r# A blank line repeats nothing here.\r").replace('\r', "\r\n");
    let ended = |ending: &str| commands.replace('\r', ending);
    for keys in [commands.into(), ended("\n"), ended("\r\n"), bracketed(commands), bracketed(&spaced), long] {
        let shown = paste(&keys);
        assert!(shown.contains(" = 500\r") && shown.contains(" = 1015\r") && !shown.contains("error"), "{shown}");
        assert_eq!(shown.matches(" = 7007\r").count(), keys.matches("7000").count());
        assert_eq!(shown.matches("values[i] += n;").count(), 1, "{shown}");
    }
}

#[test]
fn an_empty_line_repeats_a_command_whatever_ends_it() {
    for ending in ["\r", "\n", "\r\n"] {
        let shown = paste(&"next\n\nquit\n".replace('\n', ending));
        assert!(shown.contains("uint big = -1;") && shown.matches("\n1").count() == 3, "{shown}");
    }
}

#[test]
fn the_prompt_stays_when_the_job_has_ended() {
    let end = "continue\rnext\rprint values[7] + 100\rinfo locals\rinfo memory\rinfo items\rset values[0] = 1\r";
    let back = "reverse-step\rbreak 22\rreverse-continue\rprint values[7] + 200\rdelete\r";
    let shown = paste(&format!("{end}{back}continue\rrun\rcontinue\rquit\r"));
    for part in [" = 127\r", "step back first", "23   }", " = 217\r"] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    assert_eq!(shown.matches("`walk` has ended.").count(), 3, "{shown}");
    assert_eq!(shown.matches("values = [20, 21, 22, 23, 24, 25, 26, 27]").count(), 1, "{shown}");
}
