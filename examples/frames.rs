//! A frame loop. Heat spreads along a rod, between two buffers that swap at each step, and each frame brings a fresh
//! buffer of heat to add. `cargo run --example frames`

use spirloom::{Buffer, Context, Error, Kernel, Program, Queue};

const SOURCE: &str = "
kernel void spread(global const float *now, global const float *added, global float *next) {
    int i = get_global_id(0), last = get_global_size(0) - 1;
    next[i] = (now[max(i - 1, 0)] + 2 * now[i] + now[min(i + 1, last)]) / 4 + added[i];
}";
const CELLS: usize = 64;
const FRAMES: usize = 48;

/// It borrows nothing: the kernel owns its program, and has its buffers only during a launch.
struct Rod {
    queue: Queue<'static>,
    spread: Kernel<'static>,
    now: Buffer<'static, f32>,
    next: Buffer<'static, f32>,
}

impl Rod {
    fn new(context: &Context) -> Result<Self, Error> {
        Ok(Self {
            queue: Queue::new(context),
            spread: Kernel::new(Program::build_source(context, SOURCE)?, "spread")?,
            now: Buffer::zeroed(context, CELLS)?,
            next: Buffer::zeroed(context, CELLS)?,
        })
    }

    fn step(&mut self, added: &[f32]) -> Result<(), Error> {
        let added = Buffer::read_only(added)?;
        self.queue.run(&self.spread.with_args((&self.now, &added, &mut self.next))?, CELLS)?;
        std::mem::swap(&mut self.now, &mut self.next);
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut rod = Rod::new(&Context::default())?;
    for frame in 0..FRAMES {
        let mut flame = vec![0.0; CELLS];
        flame[8 + frame] = 8.0;
        rod.step(&flame)?;
        if frame % 4 == 0 {
            let shade = |heat: f32| b" .:-=+*#%@"[(heat as usize).min(9)] as char;
            println!("|{}|", rod.now.to_vec().into_iter().map(shade).collect::<String>());
        }
    }
    // The rod's ends are insulated, so it has all the heat that was added.
    let total: f32 = rod.now.to_vec().iter().sum();
    assert!((total - 8.0 * FRAMES as f32).abs() < 0.01, "the rod has {total}");
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
