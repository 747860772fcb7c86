//! Binds the driver's calls to its own functions.
//!
//! The loader exports the same names, and an ELF dynamic linker would otherwise fill the dispatch table with those.

fn main() {
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|actual| actual == value);
    if is("CARGO_CFG_TARGET_FAMILY", "unix") && !is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
