//! `spirloom profile` and its page. The lines are those of stepping.cl.

use crate::{Folder, Ran};

const PATTERNS: &str =
    "profile stepping.spv -k patterns -g 256 -l 64 -a zeros:1024 -a random:256:1:0:1023 -a zeros:256";

/// The rows that start with a line's number, with single spaces and no column.
fn rows(ran: &Ran, line: u32) -> Vec<String> {
    let rows = ran.exits(0, &[]).stdout.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
    let split = |row: String| {
        row.split_once(' ').map(|(place, rest)| (place.split(':').next().map(str::parse), rest.to_owned()))
    };
    rows.filter_map(split)
        .filter(|(number, _)| *number == Some(Ok(line)))
        .map(|(_, rest)| format!("{line} {rest}"))
        .collect()
}

#[test]
fn each_access_has_its_pattern_its_bytes_and_its_blocks() {
    let ran = Folder::new().run(PATTERNS);
    assert_eq!(rows(&ran, 28)[1], "28 read in global contiguous 1.0 KiB 1.0 100%");
    assert_eq!(rows(&ran, 29)[1], "29 read in global broadcast 1.0 KiB 1.0 3%");
    assert_eq!(rows(&ran, 30)[1], "30 read in global strided by 16 bytes 1.0 KiB 4.0 25%");
    assert!(rows(&ran, 31).iter().any(|row| row.starts_with("31 read in global scattered 256 B")), "{}", ran.stdout);
    assert_eq!(rows(&ran, 32)[1], "32 write out global contiguous 4.0 KiB 4.0 100%", "a vector is one access");
}

#[test]
fn a_line_has_its_instructions_and_its_share_of_lanes() {
    let ran = Folder::new().run("profile stepping.spv -k walk -g 128 -l 64 -a zeros:128 -a 1");
    // One multiplication in each odd work-item; and a conversion, an address, a load, a sum and a store, twice in all.
    assert_eq!(rows(&ran, 5), ["5 64 50% int doubled = 2 * x;"]);
    assert_eq!(rows(&ran, 22)[0], "22 1,280 100% 2.0 KiB values[i] += n;");
}

#[test]
fn a_fault_still_leaves_the_counts() {
    Folder::new().run("profile examples/tutorial/add.toml").exits(1, &["past the end"]).says(&["contiguous"]);
}

#[test]
fn the_page_stands_alone_and_source_stays_text() {
    let folder = Folder::new();
    folder.run(&format!("{PATTERNS} --html page.html")).exits(0, &[]).says(&["wrote page.html"]);
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert!(page.contains("&#60;/td&#62;&#60;script&#62;") && page.contains("&#34;one&#34; &#38; &#39;two&#39;"));
    assert!(["<script", "<link", "<img", "url(", "@import", "http:", "https:"].iter().all(|text| !page.contains(text)));
    assert_eq!(page.matches("<svg").count(), 1 + 6);
    folder.run(&format!("{PATTERNS} --html nowhere/page.html")).exits(2, &["there is no folder"]);
    folder.run("profile examples/add.toml --html examples/add.toml").exits(2, &["the run reads that file"]);
}

#[test]
#[ignore = "needs chromium"]
#[cfg(unix)]
fn a_browser_draws_the_page() {
    use std::os::unix::fs::MetadataExt;
    let folder = Folder::new();
    folder.run(&format!("{PATTERNS} --html page.html")).exits(0, &[]);
    let browse = |flags: &str| {
        let mut browser = std::process::Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --user-data-dir=browser";
        // Chromium refuses to start its sandbox as root.
        let is_root = folder.path("page.html").metadata().unwrap().uid() == 0;
        browser.current_dir(folder.path("")).args(quiet.split_whitespace()).args(is_root.then_some("--no-sandbox"));
        Ran::of(browser.args(flags.split(' ')).arg(folder.path("page.html")))
    };
    let ran = browse("--dump-dom --screenshot=page.png --window-size=1100,900");
    ran.says(&["<title>Profile of patterns</title>", "// &lt;/td&gt;&lt;script&gt;", "&lt;b&gt;\"one\" &amp; 'two'"]);
    assert_eq!(ran.stdout.matches("</svg>").count(), 1 + 6);

    // The colour of a lane that runs is #2468c4.
    let picture = spirloom_job::Job::parse(
        "module = ''\nbuffers.a = { type = 'uchar4', file = 'page.png' }\n[[launch]]\nglobal = 1",
        folder.path("job.toml"),
    )
    .unwrap();
    let pixels = picture.buffers()[0].data.bytes().chunks(4);
    assert!(pixels.filter(|pixel| pixel[..3] == [0x24, 0x68, 0xc4]).count() > 20_000);
}

#[test]
fn a_generated_line_of_any_length_is_shown() {
    let folder = Folder::new();
    let source = String::from_utf8(folder.read("stepping.cl")).unwrap();
    folder.write("stepping.cl", source.replace(";\n", &format!("; // {}\n", "x".repeat(70_000))));
    assert_eq!(rows(&folder.run(PATTERNS), 28)[1], "28 read in global contiguous 1.0 KiB 1.0 100%");
}

#[test]
fn the_text_and_the_json_have_the_same_totals() {
    let (folder, job) = (Folder::new(), "profile examples/tutorial/transpose-cured.toml");
    let (text, json) = (folder.run(job).stdout, folder.run(&format!("{job} --json --html page.html")).json());
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // In each of 2,048 warps, one bank has two of the words that are written, and one has two of those that are read.
    for (name, value, shown) in [("bank-conflicts", 4096.0, "4,096"), ("used-share", 0.5, "50%")] {
        assert!(json["profile"]["totals"][name] == value && text.contains(&format!("{name} {shown}")), "{name}");
    }
    let kernel = &json["profile"]["kernels"][0];
    let read = &kernel["accesses"][3];
    assert_eq!((&json["status"], &json["files"][0]), (&"passed".into(), &"page.html".into()));
    assert!(kernel["totals"]["global-reads"] == 65536 && kernel["timeline"]["moments"][0]["active"][0][1] == 256);
    assert!(
        read["variable"] == "tile" && read["counts"]["bank-conflicts"] == 2048 && read["sample"]["offsets"][1] == 68
    );
    assert_eq!(folder.run("profile missing.toml --json").json()["status"], "error");
}
