//! `exec` and `icd` on Windows, with an empty file as the driver. `scripts/hosts windows` runs a real client, and
//! presses Ctrl-C.

#![cfg(windows)]

use std::io::Write;

use winreg::RegKey;
use winreg::enums::HKEY_CURRENT_USER;

use crate::{Folder, Ran};

fn with_driver(folder: &Folder, driver: &str, words: &str) -> Ran {
    folder.write(driver, "");
    Ran::of(folder.command(words).env("SPIRLOOM_DRIVER", driver))
}

#[test]
fn exec_fails_for_a_fault() {
    // This test is also the program, and then does as the driver would.
    if let Some(findings) = std::env::var_os("SPIRLOOM_EXEC_FINDINGS") {
        return std::fs::File::options().append(true).open(findings).unwrap().write_all(b"fault").unwrap();
    }
    let folder = Folder::new();
    folder.write("driver.dll", "");
    let mut command = folder.command("exec --");
    command.env("SPIRLOOM_DRIVER", "driver.dll").arg(std::env::current_exe().unwrap()).arg("exec_fails_for_a_fault");
    Ran::of(&mut command).exits(1, &["a kernel faulted"]);
}

#[test]
fn exec_keeps_the_exit_status() {
    let folder = Folder::new();
    let run = |words| with_driver(&folder, "driver.dll", words);
    run("exec -- cmd /c exit 0").prints("");
    run("exec -- cmd /c exit 7").exits(7, &[]);
    run("exec -- no-such-program").exits(2, &["cannot run no-such-program"]);
}

#[test]
fn exec_leaves_no_copy_of_the_driver() {
    let folder = Folder::new();
    folder.write("temporary/driver.dll", "");
    let mut command = folder.command("exec -- cmd /c exit 7");
    Ran::of(command.env("SPIRLOOM_DRIVER", "temporary/driver.dll").env("TMP", folder.path("temporary"))).exits(7, &[]);
    assert_eq!(folder.path("temporary").read_dir().unwrap().count(), 1);
}

#[test]
fn the_driver_is_registered_once_and_removed_alone() {
    let (folder, path) = (Folder::new(), format!(r"Software\SpirloomTest{}", std::process::id()));
    let (key, _) = RegKey::predef(HKEY_CURRENT_USER).create_subkey(&path).unwrap();
    key.set_value("other.dll", &0u32).unwrap();
    let run = |driver, action| with_driver(&folder, driver, &format!(r"icd {action} --vendors HKCU\{path}"));
    run("old/spirloom_icd.dll", "install").exits(0, &[]);
    run("new/spirloom_icd.dll", "install").exits(0, &[]);
    assert_eq!(key.get_value::<u32, _>(folder.path(r"new\spirloom_icd.dll")).unwrap(), 0);
    assert_eq!(key.enum_values().count(), 2);
    run("old/spirloom_icd.dll", "uninstall").exits(0, &[]);
    run("old/spirloom_icd.dll", "uninstall").exits(2, &["there is none"]);
    assert!(key.enum_values().map(|value| value.unwrap().0).eq(["other.dll"]));
    RegKey::predef(HKEY_CURRENT_USER).delete_subkey(&path).unwrap();
    with_driver(&folder, "driver.dll", "icd install --vendors vendors").exits(2, &["must start with HKLM"]);
}
