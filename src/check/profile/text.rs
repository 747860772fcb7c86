//! A kernel's profile as two tables of text: its lines, and its accesses.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use super::{Profile, Row, SPACES, bytes, grouped, percent, verb};
use crate::check::scene::space_name;
use crate::check::table::table;

pub fn tables(profile: &Profile) -> String {
    let (rows, total) = profile.rows();
    let spaces: Vec<usize> = (0..SPACES.len()).filter(|&space| total.bytes[space] > 0).collect();
    let counts = |name: String, row: &Row, source: &str| {
        let counts = [name, grouped(row.instructions), percent(row.active_share())];
        counts.into_iter().chain(spaces.iter().map(|&space| bytes(row.bytes[space]))).chain([source.into()]).collect()
    };
    let main = rows.keys().next_back().map_or(0, |row| row.0);
    let file_name = |file: u32| profile.files.get(file as usize).map_or("", |file| &file.name);
    let line_name = |(file, line): (u32, u32)| match file == main {
        true => line.to_string(),
        false => format!("{}:{line}", file_name(file)),
    };

    let headings =
        ["line", "instructions", "active"].into_iter().chain(spaces.iter().map(|&it| space_name(SPACES[it])));
    let mut lines: Vec<Vec<String>> = vec![headings.chain([file_name(main)]).map(String::from).collect()];
    lines.extend(rows.iter().map(|(&at, row)| counts(line_name(at), row, profile.source(at))));
    lines.push(counts("all".into(), &total, ""));
    let mut text =
        format!("kernel `{}`: {}\n\n{}", profile.name, profile.summary(), table(&lines, &[3 + spaces.len()]));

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
        text = format!("{text}\n{}", table(&accesses, &[0, 1, 2, 3]));
    }
    text
}
