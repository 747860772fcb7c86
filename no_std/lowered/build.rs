//! Compiles `kernels.cl` into static data, with a function for each kernel.

fn main() {
    spirloom::Bindings::new("kernels.cl").write();
    // Lets the linker merge functions that compile to the same code.
    println!("cargo::rustc-link-arg=--icf=all");
}
