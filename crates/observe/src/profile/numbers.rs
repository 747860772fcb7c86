//! Numbers as a profile shows them to people.

use alloc::format;
use alloc::string::String;

pub fn share(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// Only all is 100%, and only nothing is 0%.
pub fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { (share * 100.0).clamp(1.0, 99.0) } else { share * 100.0 };
    format!("{shown:.0}%")
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { format!("{number}") } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub fn bytes(count: u64) -> String {
    match count.checked_ilog2().map(|bits| bits / 10) {
        None => String::new(),
        Some(0) => format!("{count} B"),
        Some(power) => {
            format!("{:.1} {}iB", count as f64 / (1u64 << (10 * power)) as f64, b" KMGTPE"[power as usize] as char)
        }
    }
}
