//! The files of the driver and the command that call the system. `scripts/hosts --check` type-checks them for other
//! systems in seconds, where the whole of those crates would take a minute for each.

#![expect(dead_code, reason = "their callers are left out")]

#[cfg_attr(unix, path = "../../cli/src/exec/unix.rs")]
#[cfg_attr(windows, path = "../../cli/src/exec/windows.rs")]
mod child;
#[path = "../../cli/src/interrupt.rs"]
mod interrupt;
#[cfg_attr(unix, path = "../../icd/src/system/unix.rs")]
#[cfg_attr(windows, path = "../../icd/src/system/windows.rs")]
mod os;
#[path = "../../cli/src/status.rs"]
mod status;
#[cfg_attr(unix, path = "../../cli/src/driver/folder.rs")]
#[cfg_attr(windows, path = "../../cli/src/driver/registry.rs")]
mod vendors;

use status::Status;

extern "C" fn say_last_words() {}
