//! A task that SysTick wakes each millisecond, and that notes how long it waited for its turn. It is late if the next
//! period has begun by then.

use core::cell::RefCell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use embassy_sync::blocking_mutex::{Mutex, raw::CriticalSectionRawMutex};
use embassy_sync::signal::Signal;

const CYCLES_PER_MICROSECOND: u32 = 25;
const PERIOD: u32 = 1000 * CYCLES_PER_MICROSECOND;

/// The periods that have begun since the task last ran.
static DUE: AtomicU32 = AtomicU32::new(0);
static TICK: Signal<CriticalSectionRawMutex, ()> = Signal::new();
static SERVED: Signal<CriticalSectionRawMutex, ()> = Signal::new();
static STATE: Mutex<CriticalSectionRawMutex, RefCell<Option<(SYST, Record)>>> = Mutex::new(RefCell::new(None));

#[derive(Default)]
pub struct Record {
    pub periods: u32,
    pub late: u32,
    /// In microseconds.
    pub longest_wait: u32,
}

#[cortex_m_rt::exception]
fn SysTick() {
    DUE.fetch_add(1, Relaxed);
    TICK.signal(());
}

#[embassy_executor::task]
pub async fn task() {
    loop {
        TICK.wait().await;
        with_state(|_, record| {
            let (due, into_period) = (DUE.swap(0, Relaxed), PERIOD - 1 - SYST::get_current());
            let missed = due.saturating_sub(1);
            (record.periods, record.late) = (record.periods + due, record.late + missed);
            record.longest_wait = record.longest_wait.max((missed * PERIOD + into_period) / CYCLES_PER_MICROSECOND);
        });
        SERVED.signal(());
    }
}

fn with_state<T>(work: impl FnOnce(&mut SYST, &mut Record) -> T) -> T {
    STATE.lock(|state| {
        let timer = || cortex_m::Peripherals::take().expect("nothing else takes them").SYST;
        let mut state = state.borrow_mut();
        let (timer, record) = state.get_or_insert_with(|| (timer(), Record::default()));
        work(timer, record)
    })
}

pub fn start() {
    with_state(|timer, _| {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(PERIOD - 1);
        timer.clear_current();
        timer.enable_interrupt();
        timer.enable_counter();
    });
}

/// Lets the task have one more turn, so that it has seen every period.
pub async fn stop() -> Record {
    SERVED.reset();
    SERVED.wait().await;
    with_state(|timer, record| {
        timer.disable_counter();
        core::mem::take(record)
    })
}
