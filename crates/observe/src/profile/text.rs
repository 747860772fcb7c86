//! A kernel's profile as two tables of text: its lines, and its accesses.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use super::{Counts, Profile, SPACES, bytes, grouped, percent, verb};
use crate::scene::space_name;
use crate::text::table;

pub fn tables(profile: &Profile) -> Vec<String> {
    let (by_line, total) = profile.by_line();
    let spaces: Vec<usize> = (0..SPACES.len()).filter(|&space| total.bytes[space] > 0).collect();
    let line = |name: String, counts: &Counts, source: &str| {
        let first = [name, grouped(counts.instructions), percent(counts.active_share())];
        first.into_iter().chain(spaces.iter().map(|&space| bytes(counts.bytes[space]))).chain([source.into()]).collect()
    };
    let main = by_line.keys().next_back().map_or(0, |counts| counts.0);
    let file_name = |file: u32| profile.files.get(file as usize).map_or("", |file| &file.name);
    let line_name = |(file, line): (u32, u32)| match file == main {
        true => line.to_string(),
        false => format!("{}:{line}", file_name(file)),
    };

    let headings =
        ["line", "instructions", "active"].into_iter().chain(spaces.iter().map(|&it| space_name(SPACES[it])));
    let mut cells: Vec<Vec<String>> = vec![headings.chain([file_name(main)]).map(String::from).collect()];
    cells.extend(by_line.iter().map(|(&at, counts)| line(line_name(at), counts, profile.source(at))));
    cells.push(line("all".into(), &total, ""));
    let mut text = vec![format!("kernel `{}`: {}", profile.name, profile.summary()), String::new()];
    text.extend(table(&cells, &[3 + spaces.len()]));

    let mut accesses =
        vec![["line", "access", "memory", "pattern", "bytes", "blocks per warp"].map(String::from).to_vec()];
    accesses.extend(profile.accesses().map(|(place, traffic)| {
        vec![
            line_name(place.file_line())
                + &if place.column == 0 { String::new() } else { format!(":{}", place.column) },
            format!("{} {}", verb(traffic.touch), traffic.name),
            space_name(traffic.space).into(),
            traffic.description(),
            bytes(traffic.bytes),
            traffic.blocks_per_warp().map(|blocks| format!("{blocks:.1}")).unwrap_or_default(),
        ]
    }));
    if accesses.len() > 1 {
        text.push(String::new());
        text.extend(table(&accesses, &[0, 1, 2, 3]));
    }
    text
}
