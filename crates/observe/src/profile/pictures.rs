//! The page's two kinds of picture, in SVG.

use alloc::string::String;
use alloc::{format, vec::Vec};
use core::ops::Range;

use super::html::escape;
use super::traffic::{BLOCK_BYTES, Traffic, blocks_of};
use super::{Profile, WARP};
use crate::scene::triple;

const WIDTH: f64 = 1000.0;

fn picture(label: &str, height: f64, body: &str) -> String {
    format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{label}\">\n{body}</svg>")
}

fn rectangle(class: &str, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> String {
    format!("<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"/>")
}

fn line(class: &str, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> String {
    format!("<line class=\"{class}\" x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\"/>")
}

fn text(class: &str, [x, y]: [f64; 2], words: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n", escape(words))
}

/// A row for each moment of a group, with its source line and its active lanes.
pub fn timeline(profile: &Profile) -> String {
    const LEFT: f64 = 400.0;
    const TOP: f64 = 38.0;
    const ROW: f64 = 16.0;
    const SOURCE_CHARACTERS: usize = 48;
    let timeline = &profile.timeline;
    let (lane, height) = ((WIDTH - LEFT) / timeline.items.max(1) as f64, TOP + ROW * timeline.moments.len() as f64);
    let mut body = text("faint", [LEFT, 12.0], "work-items by local id, with a white line between warps");
    body += &text("faint", [0.0, TOP - 7.0], "line");
    for (index, moment) in timeline.moments.iter().enumerate() {
        let (y, source) = (TOP + ROW * index as f64, profile.source(moment.line).trim());
        let source = source.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut shown: String = source.chars().take(SOURCE_CHARACTERS).collect();
        shown.extend((shown.len() < source.len()).then_some('\u{2026}'));
        body += &text("faint end", [26.0, y + 12.0], &format!("{}", moment.line.1));
        body += &text(if moment.is_barrier { "code barrier" } else { "code" }, [36.0, y + 12.0], &shown);
        body += &rectangle("wait", [LEFT, y + 1.0], [WIDTH - LEFT, ROW - 2.0]);
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in moment.lanes.runs() {
            match runs.last_mut().filter(|last| last.end == run.start) {
                Some(last) => last.end = run.end,
                None => runs.push(run),
            }
        }
        for run in runs {
            let (corner, size) = ([LEFT + lane * (moment.first + run.start) as f64, y + 1.0], lane * run.len() as f64);
            body += &rectangle(if moment.is_barrier { "barrier" } else { "run" }, corner, [size, ROW - 2.0]);
        }
    }
    let labelled = if timeline.items <= WARP { 4 } else { WARP * timeline.items.div_ceil(16 * WARP) };
    for item in 0..timeline.items {
        let x = LEFT + lane * item as f64;
        body.extend(item.is_multiple_of(labelled).then(|| text("faint", [x, TOP - 7.0], &format!("{item}"))));
        body.extend((item > 0 && item.is_multiple_of(WARP)).then(|| line("warp", [x, TOP], [x, height])));
    }
    picture("The lanes of one work-group over time", height, &body)
}

/// A warp's work-items above the blocks of memory that they touch, each joined to its bytes.
pub fn access(traffic: &Traffic) -> String {
    const LEFT: f64 = 96.0;
    const ITEMS: f64 = 4.0;
    const MEMORY: f64 = 76.0;
    const BOX: f64 = 20.0;
    let mut blocks: Vec<u64> = traffic.sample.iter().flat_map(|&(_, offset)| blocks_of(offset, traffic.size)).collect();
    blocks.sort_unstable();
    blocks.dedup();
    let (cell, pitch) = ((WIDTH - LEFT) / WARP as f64, (WIDTH - LEFT) / blocks.len().max(1) as f64);
    let gap = (pitch / 4.0).min(24.0);
    let byte = (pitch - gap) / BLOCK_BYTES as f64;
    let x_of = |offset: u64| {
        let index = blocks.partition_point(|&block| block < offset / BLOCK_BYTES);
        LEFT + pitch * index as f64 + gap / 2.0 + byte * (offset % BLOCK_BYTES) as f64
    };

    let (unit, unit_name) = if traffic.element == 0 { (1, "byte") } else { (u64::from(traffic.element), "element") };
    let mut body = text("faint end", [LEFT - 10.0, ITEMS + 14.0], "work-item");
    body += &text("faint end", [LEFT - 10.0, MEMORY + 14.0], "memory");
    body += &text("faint end", [LEFT - 10.0, MEMORY + BOX + 15.0], unit_name);
    for (index, &block) in blocks.iter().enumerate() {
        let x = x_of(block * BLOCK_BYTES);
        body += &rectangle("block", [x, MEMORY], [pitch - gap, BOX]);
        if index > 0 && blocks[index - 1] + 1 != block && gap >= 12.0 {
            body += &text("faint middle", [x - gap / 2.0, MEMORY + 14.0], "\u{2026}");
        }
    }
    let mut marks = Vec::new();
    for &(item, offset) in &traffic.sample {
        let x = LEFT + cell * (item % WARP) as f64;
        body += &rectangle("run", [x + 1.0, ITEMS], [cell - 2.0, BOX]);
        body += &text("inside middle", [x + cell / 2.0, ITEMS + 14.0], &format!("{item}"));
        let last = offset.saturating_add(u64::from(traffic.size) - 1);
        let (start, end) = (x_of(offset), x_of(last) + byte);
        body += &rectangle("run", [start, MEMORY], [(end - start - 1.0).max(2.0), BOX]);
        body += &line("link", [x + cell / 2.0, ITEMS + BOX], [f64::midpoint(start, end), MEMORY]);
        marks.push((offset, f64::midpoint(start, end)));
    }
    marks.sort_by_key(|mark| mark.0);
    let mut free = 0.0;
    for (offset, x) in marks {
        let label = format!("{}", offset / unit);
        let half = 4.0 * label.len() as f64;
        if x - half >= free && x + half <= WIDTH {
            body += &text("faint middle", [x, MEMORY + BOX + 15.0], &label);
            free = x + half + 4.0;
        }
    }
    picture(&format!("The addresses of one warp of group {}", triple(traffic.group)), MEMORY + BOX + 20.0, &body)
}
