//! The profile as one page. It has no script and loads nothing, and all that comes from a module goes through
//! [`escape`].

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use compiler::probes::symbols::Place;

use super::counts::{Count, Counts, USED_SHARE};
use super::data::{Access, Pattern, Profile};
use super::model::{BANK_BYTES, BANKS, BLOCK_BYTES, WARP};
use super::numbers::{bytes, grouped, percent, share};
use super::pictures;
use crate::scene::{space_name, triple};
use crate::text::printable;

/// Lines that did not run are shown if they come this shortly before one that did.
const CONTEXT_LINES: u32 = 3;
/// An unrolled kernel can have thousands.
const MAX_ACCESS_PICTURES: usize = 64;

pub fn escape(text: &str) -> String {
    askama_escape::escape(&printable(text), askama_escape::Html).to_string()
}

pub fn page(profiles: &[Profile]) -> String {
    let names: Vec<String> = profiles.iter().map(|profile| escape(&profile.name)).collect();
    let links = names.iter().enumerate().map(|(index, name)| format!("<a href=\"#k{index}\">{name}</a>"));
    let contents = match names.len() {
        0 => "<p>No kernel ran.</p>".into(),
        1 => String::new(),
        _ => format!("<p>Kernels: {}</p>", links.collect::<Vec<_>>().join(", ")),
    };
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Profile of {}</title>\n<style>\n{}</style>\n</head>\n<body>\n{contents}{}</body>\n</html>\n",
        names.join(", "),
        include_str!("page.css"),
        profiles.iter().enumerate().map(|(index, profile)| kernel(index, profile)).collect::<String>(),
    )
}

fn kernel(index: usize, profile: &Profile) -> String {
    let (total, timeline) = (&profile.totals, &profile.timeline);
    let figure = |count: Count| format!("<div><dt>{}</dt><dd>{}</dd></div>", count.name(), count.show(total));
    let mut html = format!(
        "<section id=\"k{index}\">\n<h1>Kernel <code>{}</code></h1>\n\
         <p>{}. They ran {} instructions, with {} of the lanes active.</p>\n<dl>{}</dl>\n\
         <h2>Where the work is</h2>\n\
         <p>The deeper a line's colour, the more instructions it ran. A GPU runs {WARP} neighbouring work-items in step, \
         as the <b>lanes</b> of a <b>warp</b>; lanes that skip a line sit idle while the others run it.</p>\n{}",
        escape(&profile.name),
        profile.summary(),
        grouped(total.instructions),
        percent(total.active_share()),
        Count::notable(total).map(figure).collect::<String>(),
        heat_map(index, profile),
    );
    html += &format!(
        "<h2>One work-group over time</h2>\n\
         <p>Group {}, with a column for each work-item and time running down the page. Lanes part at a branch, and meet \
         again after it or at a barrier.<br><span class=\"key run\"></span>runs the line<span class=\"key\"></span>waits, \
         or has finished<span class=\"key barrier\"></span>meets the others at a barrier</p>\n\
         <div class=\"scroll\">{}</div>\n",
        triple(timeline.group),
        pictures::timeline(profile),
    );
    if timeline.is_cut_short {
        html += &format!("<p>The group goes on; these are its first {} steps.</p>\n", timeline.moments.len());
    }
    let mut accesses: Vec<&Access> = profile.accesses.iter().collect();
    if !accesses.is_empty() {
        html += &format!(
            "<h2>Which work-item touches which address</h2>\n\
             <p>Each picture shows one warp. A GPU moves global memory in <b>blocks</b> of about {BLOCK_BYTES} bytes, \
             however little of a block is wanted, so the fewer blocks a warp touches, the faster it is. Local memory \
             has {BANKS} <b>banks</b>, which take its words of {BANK_BYTES} bytes in turn. A bank serves one word at a \
             time, so work-items that want different words of it <b>conflict</b>, and must wait.</p>\n"
        );
    }
    if accesses.len() > MAX_ACCESS_PICTURES {
        html += &format!("<p>Of {} accesses, these {MAX_ACCESS_PICTURES} move the most bytes.</p>\n", accesses.len());
        accesses.sort_by_key(|access| core::cmp::Reverse(access.bytes()));
        accesses.truncate(MAX_ACCESS_PICTURES);
        accesses.sort_by_key(|access| access.place);
    }
    html.extend(accesses.into_iter().map(|it| access(index, profile, it)));
    html + "</section>\n"
}

fn heat_map(kernel: usize, profile: &Profile) -> String {
    let by_line: BTreeMap<(u32, u32), Counts> =
        profile.lines.iter().map(|it| ((it.file, it.line), it.counts)).collect();
    let spaces = || profile.spaces();
    let headings: String = spaces().map(|space| format!("<th>{} memory</th>", space_name(space))).collect();
    let most = by_line.values().map(|counts| counts.instructions).max().unwrap_or(0);
    let mut html = String::new();
    for (number, file) in (0..).zip(&profile.files) {
        let ran = by_line.range((number, 0)..=(number, u32::MAX)).map(|(&(_, line), _)| line);
        let around = ran.flat_map(|line| line.saturating_sub(CONTEXT_LINES)..=line.saturating_add(1));
        let mut lines: Vec<u32> =
            around.filter(|&line| file.line(line).is_some() || by_line.contains_key(&(number, line))).collect();
        lines.sort_unstable();
        lines.dedup();
        let Some(mut next) = lines.first().copied() else { continue };
        html += &format!(
            "<div class=\"scroll\"><table>\n<tr><th>line</th><th>instructions</th><th>lanes active</th>{headings}\
             <th class=\"source\">{}{}</th></tr>\n",
            escape(&file.name),
            if file.lines.is_empty() { " (not found)" } else { "" },
        );
        for line in lines {
            if core::mem::replace(&mut next, line.saturating_add(1)) != line {
                html += "<tr><td class=\"number\">\u{22ee}</td></tr>\n";
            }
            let counts = by_line.get(&(number, line));
            let cells = counts.map_or_else(
                || format!("<td colspan=\"{}\"></td>", 2 + spaces().count()),
                |counts| {
                    let active = percent(counts.active_share());
                    let bar = format!("<span class=\"bar\"><i style=\"width:{active}\"></i></span>");
                    let moved: String =
                        spaces().map(|space| format!("<td>{}</td>", bytes(counts.transfers(space).bytes))).collect();
                    format!("<td>{}</td><td>{active}{bar}</td>{moved}", grouped(counts.instructions))
                },
            );
            let heat = counts.map_or(0.0, |counts| 0.06 + 0.6 * share(counts.instructions, most));
            html += &format!(
                "<tr id=\"k{kernel}-{number}-{line}\"><td class=\"number\">{line}</td>{cells}\
                 <td class=\"source\" style=\"background:rgba(249,115,22,{heat:.2})\">{}</td></tr>\n",
                escape(profile.source(number, line)),
            );
        }
        html += "</table></div>\n";
    }
    html
}

fn access(kernel: usize, profile: &Profile, access: &Access) -> String {
    let Place { file, line, column } = access.place;
    let meaning = match access.pattern {
        Pattern::Contiguous => "Neighbouring work-items touch neighbouring addresses, which is the best case.",
        Pattern::Broadcast => "Neighbouring work-items touch the same address, so one transfer serves them all.",
        Pattern::Strided => "Neighbouring work-items touch addresses that lie a fixed distance apart.",
        Pattern::Scattered => "The addresses of neighbouring work-items have no regular distance.",
        Pattern::Single => "Only one work-item of a row makes this access at a time.",
    };
    let column = if column == 0 { String::new() } else { format!(", column {column}") };
    let (cost, picture) = match access.blocks_per_warp() {
        Some(blocks) => {
            let used = USED_SHARE.show(&access.counts);
            let cost = format!("Blocks for each warp, on average: <b>{blocks:.1}</b>, of which <b>{used}</b> is used.");
            (cost, pictures::blocks(access))
        }
        None => {
            let [all, shown] = [access.counts.bank_conflicts, access.sample.bank_conflicts].map(grouped);
            (format!("Bank conflicts: <b>{all}</b> in all, and <b>{shown}</b> in this warp."), pictures::banks(access))
        }
    };
    // In local memory a stride costs nothing in itself.
    let is_costly = match access.blocks_per_warp() {
        Some(_) => matches!(access.pattern, Pattern::Strided | Pattern::Scattered),
        None => access.counts.bank_conflicts > 0,
    };
    format!(
        "<div class=\"access\">\n<h3><a href=\"#k{kernel}-{file}-{line}\">Line {line}{column}</a>: {} <code>{}</code>, {} of {} \
         memory<span class=\"pattern{}\">{}</span></h3>\n<div class=\"source\">{}</div>\n<p>{meaning} {cost}</p>\n\
         <div class=\"scroll\">{picture}</div>\n</div>\n",
        access.direction.name(),
        escape(&access.variable),
        bytes(access.bytes()),
        space_name(access.space),
        if is_costly { " costly" } else { "" },
        access.description(),
        escape(profile.source(file, line).trim()),
    )
}
