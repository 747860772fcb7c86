//! Vector addition through the library: `cargo run --example add`.

use spirloom::{Buffer, Context, Program, Queue};

fn main() -> Result<(), spirloom::Error> {
    let context = Context::default();
    let program = Program::build_source(&context, include_str!("add.cl"))?;
    let (a, b) = (Buffer::read_only(&[3, 7, 5])?, Buffer::read_only(&[5, 7, 3])?);
    let sum = Buffer::<i32>::zeroed(&context, 3)?;
    let mut kernel = program.kernel("add")?;
    kernel.set_arg(0, &a)?;
    kernel.set_arg(1, &b)?;
    kernel.set_arg(2, &sum)?;
    Queue::new(&context).run(&kernel, 3)?;
    println!("{:?}", sum.to_vec()); // [8, 14, 8]
    Ok(())
}
