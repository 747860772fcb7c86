//! A kernel's profile as three tables of text: its lines, its accesses, and its totals.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use engine::interface::Space;

use super::counts::{Count, Counts, USED_SHARE};
use super::data::{Access, Profile};
use super::numbers::{bytes, grouped, percent};
use crate::scene::space_name;
use crate::text::table;

/// The totals stand in this many columns.
const COLUMNS: usize = 3;

pub fn tables(profile: &Profile) -> Vec<String> {
    let title = vec![format!("kernel `{}`: {}", profile.name, profile.summary())];
    let mut tables = vec![title, lines(profile), accesses(profile), totals(&profile.totals)];
    tables.retain(|table| !table.is_empty());
    tables.join(&String::new())
}

/// The file whose lines need no name.
fn main_file(profile: &Profile) -> u32 {
    profile.lines.last().map_or(0, |line| line.file)
}

fn line_name(profile: &Profile, file: u32, line: u32) -> String {
    if file == main_file(profile) { line.to_string() } else { format!("{}:{line}", profile.file_name(file)) }
}

fn lines(profile: &Profile) -> Vec<String> {
    let row = |name: String, counts: &Counts, source: &str| {
        let first = [name, grouped(counts.instructions), percent(counts.active_share())];
        let moved = profile.spaces().map(|space| bytes(counts.transfers(space).bytes));
        first.into_iter().chain(moved).chain([source.into()]).collect()
    };
    let headings = ["line", "instructions", "active"].into_iter().chain(profile.spaces().map(space_name));
    let mut rows: Vec<Vec<String>> =
        vec![headings.map(String::from).chain([profile.file_name(main_file(profile)).into()]).collect()];
    for line in &profile.lines {
        rows.push(row(line_name(profile, line.file, line.line), &line.counts, profile.source(line.file, line.line)));
    }
    rows.push(row("all".into(), &profile.totals, ""));
    table(&rows, &[3 + profile.spaces().count()])
}

fn accesses(profile: &Profile) -> Vec<String> {
    let row = |access: &Access| {
        let (place, blocks) = (access.place, access.blocks_per_warp());
        let column = if place.column == 0 { String::new() } else { format!(":{}", place.column) };
        vec![
            line_name(profile, place.file, place.line) + &column,
            format!("{} {}", access.direction.name(), access.variable),
            space_name(access.space).into(),
            access.description(),
            bytes(access.bytes()),
            blocks.map(|blocks| format!("{blocks:.1}")).unwrap_or_default(),
            blocks.map(|_| USED_SHARE.show(&access.counts)).unwrap_or_default(),
            if access.space == Space::Local { grouped(access.counts.bank_conflicts) } else { String::new() },
        ]
    };
    let headings = ["line", "access", "memory", "pattern", "bytes", "blocks per warp", "used", "bank conflicts"];
    let mut rows = vec![headings.map(String::from).to_vec()];
    rows.extend(profile.accesses.iter().map(row));
    if profile.totals.local.accesses() == 0 {
        rows.iter_mut().for_each(|row| _ = row.pop());
    }
    if profile.accesses.is_empty() { Vec::new() } else { table(&rows, &[0, 1, 2, 3]) }
}

fn totals(counts: &Counts) -> Vec<String> {
    let notable: Vec<Count> = Count::notable(counts).collect();
    let height = notable.len().div_ceil(COLUMNS);
    let cells = |index: usize| {
        let indent = if index < height { "" } else { "  " };
        notable.get(index).map(|count| [format!("{indent}{}", count.name()), count.show(counts)]).unwrap_or_default()
    };
    let row = |row: usize| (0..COLUMNS).flat_map(|column| cells(column * height + row)).collect();
    table(&(0..height).map(row).collect::<Vec<_>>(), &[0, 2, 4])
}
