//! `spirloom debug`, with its commands in a file. The lines are those of stepping.cl.

use crate::{Folder, Ran};

const WALK: &str = "stepping.spv -k walk -g 8 -l 4 -a range:8 -a 10";

fn debug_in(folder: &Folder, job: &str, commands: &str) -> Ran {
    folder.write("commands", commands.replace("; ", "\n"));
    folder.run(&format!("debug {job} -x commands"))
}

fn debug(commands: &str) -> Ran {
    debug_in(&Folder::new(), WALK, commands)
}

/// The numbers of the source lines at which it stopped.
fn stops(ran: &Ran) -> Vec<u32> {
    ran.exits(0, &[]).stdout.lines().filter_map(|line| line.split_once("  ")?.0.parse().ok()).collect()
}

#[test]
fn step_enters_a_call_and_next_does_not() {
    assert_eq!(stops(&debug("b 18 item 1; c; s; s; s; s")), [11, 18, 19, 5, 6, 20]);
    assert_eq!(stops(&debug("b 18 item 1; c; n; n; n; n; n; n 2")), [11, 18, 19, 20, 21, 22, 21, 21]);
    assert_eq!(stops(&debug("break 17; continue; step")), [11, 18, 20], "work-item 0 skips the branch");
    assert_eq!(stops(&debug("break twice; continue; finish")), [11, 5, 19]);
    debug("stepi; stepi").says(&["=> %", "OpUConvert"]);
}

#[test]
fn variables_are_shown_by_their_types_and_unset_ones_as_such() {
    let ran = debug("b 18 item 6; c; info locals; p/x i + 10; p summary.range.y * 2; p values[i - 1]@3; p &values[1]");
    ran.says(&["Work-item (6, 0, 0) of group (1, 0, 0) in walk at stepping.cl:18", "i = 6\n", "big = 4294967295\n"]);
    ran.says(&["history = {<unset>, -6, <unset>}", "summary = {count = 7, range = {0.1, -2.0}}"]);
    ran.says(&["i + 10 = 0x10\n", "* 2 = -4.0\n", "@3 = {5, 6, 7}\n", "<values+4>\n"]);
}

#[test]
fn a_table_has_the_whole_group() {
    let rows = "     work-item  line           i  tile[i]
  *  (0, 0, 0)  at 20          0  <unset>";
    let ran = debug("b 20; c; table i, tile[i]");
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let all = squeezed(rows) + " (1, 0, 0) at 20 1 2 (2, 0, 0) at 20 2 <unset> (3, 0, 0) at 20 3 6";
    assert!(squeezed(&ran.stdout).ends_with(&all), "{}", ran.stdout);
    debug("b 19; c; info items").says(&["(0, 0, 0)  idle since 18", "*  (1, 0, 0)  at 19"]);
}

#[test]
fn a_group_of_several_chunks_is_seen_whole() {
    let ran = debug_in(
        &Folder::new(),
        "stepping.spv -k walk -g 600 -l 600 -a zeros:600 -a 1",
        "b 21; c; item 599; p history[1]; p tile[599]",
    );
    ran.says(&[
        "600 of the group's 600",
        "Work-item (599, 0, 0) of group (0, 0, 0) in walk",
        "history[1] = -599\n",
        "tile[599] = 1198\n",
    ]);
}

#[test]
fn a_backtrace_has_the_calls_and_their_arguments() {
    let ran = debug("b 6 if x == 7; c; bt; up; p i; down; p doubled; up; up");
    ran.says(&["#0  twice (x = 7) at stepping.cl:6\n#1  walk (values = 0x", "n = 10) at stepping.cl:19\n"]);
    ran.exits(0, &["outermost"]).says(&["i = 7\n", "doubled = 14\n"]);
}

#[test]
fn a_watchpoint_names_the_writer() {
    let ran = debug("watch values[6]; c; c; x/3d values + 5; delete; c");
    ran.says(&["written by work-item (6, 0, 0) at line 22\nOld value = 6\nNew value = 16\n", "New value = 26\n"]);
    ran.says(&["<values+20>:  25  26  27\n", "values = [20, 21, 22, 23, 24, 25, 26, 27]\n"]);
    debug("watch big; c").says(&["Old value = <unset>\nNew value = 4294967295\n"]);
}

#[test]
fn a_later_work_item_is_run_to_and_an_earlier_one_needs_a_new_run() {
    let ran = debug("item 5; n; p i; item 1; tbreak 22 item 1; run; p values[i]; c");
    ran.exits(0, &["(1, 0, 0) has finished"]).says(&["i = 5\n", "values[i] = 1\n", "Kernel `walk` has ended."]);
}

#[test]
fn it_stops_at_a_fault() {
    let ran = debug_in(&Folder::new(), "stepping.spv -k walk -g 8 -l 4 -a range:7 -a 10", "c; p i; p values[i]; c");
    ran.exits(1, &["offset 28 is outside `values`"]).says(&["Fault: read past the end of `values`", "i = 7\n"]);
}

#[test]
fn a_bad_command_is_explained_and_the_session_goes_on() {
    let ran = debug("frobnicate; p nothing; p 1 +; p 1 / 0; b 900; item 8; delete 4; x/2q values; p *n; p n; de");
    ran.exits(0, &["no command `frobnicate`", "no variable `nothing`", "at the end", "division by zero", "no code"]);
    ran.exits(0, &["no work-item (8, 0, 0)", "watchpoint 4", "`q`", "not an array", "delete or detach"])
        .says(&["n = 10\n"]);
}

#[test]
fn without_debug_information_it_steps_through_the_listing() {
    let folder = Folder::new();
    folder.write("bare.spv", crate::without_lines(&folder.read("examples/add.spv")));
    let job = "bare.spv -g 2 -a 3,7 -a 5,9 -a 0,0";
    let listing = debug_in(&folder, job, "next 16; list").stdout;
    let sum: Vec<&str> = listing.lines().rfind(|line| line.contains("OpIAdd")).unwrap().split_whitespace().collect();
    let [line, result] =
        [sum.iter().find(|word| word.parse::<u32>().is_ok()), sum.iter().find(|word| word.starts_with('%'))]
            .map(Option::unwrap);
    debug_in(&folder, job, &format!("b {line} item 1; c; p {result}; si; p {result}")).says(&[
        "at <SPIR-V>:",
        &format!("{result} = <unset>\n"),
        &format!("{result} = 16\n"),
    ]);
}

#[test]
fn a_number_has_the_precision_of_its_suffix() {
    let ran = debug("b 18 item 6; c; p summary.range.x == 0.1f; p summary.range.x == 0.1; p 25e-1 * 2");
    ran.says(&["== 0.1f = 1\n", "== 0.1 = 0\n", "* 2 = 5.0\n"]);
}

#[test]
fn a_watchpoint_sees_a_change_beyond_what_is_shown() {
    let job = "stepping.spv -k walk -g 600 -l 600 -a zeros:600 -a 1";
    // Of the last chunk, which writes only elements past the 256 that are shown.
    let ran = debug_in(&Folder::new(), job, "b 19 item 599; c; watch tile; c");
    ran.says(&["written by work-item (599, 0, 0) at line 19"]);
}

#[test]
fn escapes_in_source_and_in_commands_do_not_reach_the_terminal() {
    let folder = Folder::new();
    let source = String::from_utf8(folder.read("stepping.cl")).unwrap();
    folder.write("stepping.cl", source.replace(";\n", "; // \x1b[2J\n"));
    for ran in [debug_in(&folder, WALK, "list; p \x1b[2J"), folder.run(&format!("profile {WALK}"))] {
        ran.says(&["// ?[2J"]);
        assert!(!ran.stdout.contains('\x1b') && !ran.stderr.contains('\x1b'), "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn each_way_forwards_has_a_way_back() {
    assert_eq!(stops(&debug("b 20 item 1; c; d; rs; rs; rs; rs 2"))[2..], [6, 5, 19, 16]);
    assert_eq!(stops(&debug("b 20 item 1; c; d; rn; reverse-next; rn"))[2..], [19, 18, 16]);
    assert_eq!(stops(&debug("b 6; c; d; reverse-finish; s; rn"))[2..], [19, 5, 19]);
    assert_eq!(stops(&debug("b 5; b 22; c; c; c; rc; rc; rc"))[1..], [5, 22, 22, 22, 5, 11]);
    debug("rsi; rf").exits(0, &["outermost"]).says(&["This is the beginning.\n"]);
    let ran = debug("si 3; si; si; rsi");
    let instructions: Vec<&str> = ran.stdout.lines().filter(|line| line.contains("=>")).collect();
    assert!(instructions[3] == instructions[1] && instructions[3] != instructions[2], "{}", ran.stdout);
}

#[test]
fn until_leaves_a_loop_or_runs_to_a_place() {
    assert_eq!(stops(&debug("until 22; u; until 5")), [11, 22, 23, 11], "work-item 0 never calls `twice`");
    assert_eq!(stops(&debug("item 1; u twice; u 22")), [11, 11, 5, 19]);
    debug("until 900; until patterns").exits(0, &["no code", "not in this kernel"]);
}

#[test]
fn displays_are_shown_at_each_stop_where_they_can_be() {
    let ran = debug(
        "b 22 item 2; c; display k; disp/x values[i] + 240; c; undisplay 2; info display; d; rn 4; und 7; disp z",
    );
    ran.says(&["1: k = 0\n", "+= n;\n1: k = 1\n2: values[i] + 240 = 0xfc\n", "info display\n1: k\n("]);
    ran.exits(0, &["no display 7", "no variable `z`"]).says(&["FENCE);\n(spirloom)"]);
}

#[test]
fn set_changes_what_the_kernel_goes_on_with() {
    let ran = debug("u 21; set var n = 100; set values[1] <<= 1 + 2; set i += n >= 100 ? 3 : 0; set n; set n == 1; c");
    ran.exits(0, &["takes an assignment"]).says(&["n = 100\n", "values[1] = 8\n", "i = 3\n", "values = [0, 28, 22, "]);
}

#[test]
fn it_goes_back_through_the_launches_of_a_job() {
    let folder = Folder::new();
    let source = "global int runs;
        kernel void grow(global int *a, local int *spare) {
            a[get_global_id(0)] *= 3;
            if (get_global_id(0) == 0) printf(\"run %d\\n\", ++runs);
        }
        kernel void use(global int *b, global int *a) {
            b[a[1]] = runs;
        }";
    folder.write("two.cl", source);
    let launch = |kernel, args| format!("[[launch]]\nkernel = '{kernel}'\nglobal = 2\nlocal = 1\nargs = {args}\n");
    let buffers = "buffers.a = { type = 'int', values = [1, 2] }\nbuffers.b = { type = 'int', len = 4 }\noutput = [{ buffer = 'b' }]";
    let launches = [launch("grow", "['a', { local = 8 }]").repeat(2), launch("use", "['b', 'a']")].concat();
    folder.write("two.toml", format!("module = 'two.cl'\noptions = '-cl-std=CL2.0'\n{buffers}\n{launches}"));
    let commands = "c; watch a[1]; rc; p runs; rc; p runs; info memory; d; rc; p a[0]@2; b use; c; set a[1] = 3; d; c";
    let ran = debug_in(&folder, "two.toml", commands);
    ran.exits(0, &[])
        .says(&["Fault: write past the end of `b`", "about to be written by work-item (1, 0, 0) at line 3"]);
    ran.says(&["Old value = 18\nNew value = 6\n", "runs = 2\n", "Old value = 6\nNew value = 2\n", "runs = 1\n"]);
    ran.says(&[
        "spare[2]:\n  [0]  <unset>  <unset>\n",
        "This is the beginning.\n",
        "@2 = {1, 2}\n",
        "b = [0, 0, 0, 2]\n",
    ]);
    assert_eq!(Vec::from_iter(ran.stdout.lines().filter(|line| line.starts_with("run "))), ["run 1", "run 2"]);
}

#[test]
fn what_a_line_prints_comes_before_the_next_prompt() {
    let folder = Folder::new();
    folder.write("say.cl", "kernel void say() {\nprintf(\"one\\n\");\nprintf(\"two\\n\");\n}");
    let ran = debug_in(&folder, "say.cl -g 1", "n; rn; n 2; p 3");
    ran.says(&["n\none\n3 ", "n 2\ntwo\n4 "]);
    assert_eq!(ran.stdout.lines().filter(|line| ["one", "two"].contains(line)).count(), 2);
}

#[test]
fn the_constants_of_enums_have_their_values() {
    let commands = "break 6 if turn == RIGHT; continue; print LEFT; print AHEAD - 1; table turn == LEFT, ','";
    let ran = debug_in(&Folder::new(), "enums.spv -g 1 -a 0", commands);
    ran.exits(0, &[]).says(&["Breakpoint 1, with", "LEFT = -1\n", "AHEAD - 1 = -1\n", "0   44\n"]);
}
