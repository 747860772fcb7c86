//! Compiles `keyword.cl` into static data, with a function for each kernel.

fn main() {
    spirloom::Bindings::new("keyword.cl").write();
}
