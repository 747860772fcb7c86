//! Lets the linker merge functions that compile to the same code.

fn main() {
    println!("cargo::rustc-link-arg=--icf=all");
}
