//! Threads that share one program and one read-only table, and a launch that is handed to another thread.
//! `cargo run --example threads`

use std::thread;

use spirloom::{Buffer, Context, Error, Program, Queue};

const SOURCE: &str = "
kernel void translate(constant uchar *table, global uchar *text) {
    size_t i = get_global_id(0);
    text[i] = table[text[i]];
}";

fn main() -> Result<(), Error> {
    let context = Context::default().with_threads(1);
    let program = Program::build_source(&context, SOURCE)?;
    let capitals: Vec<u8> = (0..=255u8).map(|byte| byte.to_ascii_uppercase()).collect();
    let table = Buffer::read_only(&capitals)?;

    // Each thread has its own queue, and its own buffer to write.
    let shout = |line: &str| -> Result<Vec<u8>, Error> {
        let text = Buffer::from_slice(&context, line.as_bytes())?;
        Queue::new(&context).run(&program.kernel("translate")?.with_args((&table, &text))?, text.len())?;
        Ok(text.to_vec())
    };
    thread::scope(|scope| {
        let lines = ["one program", "one table", "three threads"];
        for (line, worker) in lines.map(|line| (line, scope.spawn(move || shout(line)))) {
            let loud = worker.join().expect("nothing panics")?;
            println!("{}", loud.escape_ascii());
            assert_eq!(loud, line.to_uppercase().as_bytes());
        }
        Ok::<(), Error>(())
    })?;

    // A launch can move if nothing else can reach what it writes, so its buffer and its kernel are lent by `&mut`.
    let (mut queue, mut text) = (Queue::new(&context), Buffer::from_slice(&context, b"started here")?);
    let count = text.len();
    let mut kernel = program.kernel("translate")?.with_args((&table, &mut text))?;
    let launch = queue.start_movable(&mut kernel, count)?;
    thread::scope(|scope| scope.spawn(move || launch.finish()).join().expect("nothing panics"))?;
    println!("{}, and finished there", text.to_vec().escape_ascii());
    assert_eq!(text.to_vec(), b"STARTED HERE");
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
