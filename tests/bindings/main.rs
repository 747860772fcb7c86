//! Generated bindings. `kernels.rs` is what a build script would write, and `UPDATE_SNAPSHOTS=1` rewrites it. What must
//! not compile is in the docs of `spirloom::bindings`, and `scripts/cross` runs lowered bindings on boards.

use std::path::{Path, PathBuf};
use std::{env, fs};

use spirloom::{Bindings, Buffer, Context, Error, Queue};

mod kernels {
    include!("kernels.rs");
}

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Pair {
    key: i32,
    value: f32,
}
spirloom::element!(Pair { key, value });

/// A new folder with these files.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bindings").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("include")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

#[test]
fn the_snapshot_is_what_is_written() {
    let out = folder("snapshot", &[]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bindings/kernels.cl");
    let instructions = Bindings::new(&source).write_into(&out).unwrap();
    assert_eq!(instructions, "cargo::rerun-if-changed=tests/bindings/kernels.cl\n");
    let written = fs::read_to_string(out.join("kernels.rs")).unwrap();
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(source.with_extension("rs"), &written).unwrap();
    }
    assert_eq!(written, include_str!("kernels.rs"));
}

#[test]
fn each_kind_of_argument_reaches_its_kernel() -> Result<(), Error> {
    let context = Context::default();
    let mut queue = Queue::new(&context);
    let (bytes, mut words) = (Buffer::read_only(&[[1, 2, 3, 255]])?, Buffer::<u32>::zeroed(&context, 4)?);
    let mut kernel = kernels::widen(&bytes, &mut words)?;
    let launch = queue.start_movable(&mut kernel, 1)?;
    std::thread::scope(|scope| scope.spawn(|| launch.finish()).join().unwrap())?;
    assert_eq!(words.to_vec(), [1, 2, 3, 255]);

    let pairs = Buffer::<Pair>::zeroed(&context, 1)?;
    queue.run(&kernels::mixed(&pairs, Pair { key: 7, value: 0.5 }, 3i16, [1, 2, 400], 4)?, 1)?;
    assert_eq!(pairs.to_vec(), [Pair { key: 421, value: 0.5 }]);

    queue.run(&kernels::match_(&words, 1, 1, 1, 1, 1, 1, 2, 3, 0, 0, 0, 0, 4)?, 1)?;
    assert_eq!(words.to_vec()[0], 4326);
    Ok(())
}

const FILL: &str = "#include \"gain.h\"\nkernel void idle() {}\nkernel void fill(global int *x) { *x = GAIN; }\n";

#[test]
fn headers_are_watched_and_warnings_are_shown() {
    let folder = folder("headers", &[("fill.cl", FILL), ("include/gain.h", "#warning loud\n#define GAIN LEVEL\n")]);
    let options = format!("-I {:?}", folder.join("include"));
    let bindings = Bindings::new(folder.join("fill.cl")).with_options(&options).with_options("-D LEVEL=2");
    let instructions = bindings.write_into(&folder).unwrap();
    let watched: Vec<_> = instructions.lines().filter_map(|it| it.strip_prefix("cargo::rerun-if-changed=")).collect();
    assert!(watched.len() == 2 && watched[0].ends_with("fill.cl") && watched[1].ends_with("gain.h"), "{watched:?}");
    assert!(watched.iter().all(|path| Path::new(path).is_file()));
    assert!(instructions.contains("cargo::warning=warning[#warnings]: loud"), "{instructions}");
    assert!(instructions.lines().all(|line| line.starts_with("cargo::")));
}

#[test]
fn a_chosen_kernel_is_found_at_its_place_in_the_program() {
    let folder = folder("chosen", &[("fill.cl", FILL), ("gain.h", "#define GAIN 2")]);
    let bindings = Bindings::new(folder.join("fill.cl")).with_kernels(&["fill"]).with_name("one");
    for (bindings, call) in
        [(bindings.clone(), "(PROGRAM.get()?), 1, (x,))"), (bindings.lowered(), "(&PROGRAM), 0, (x,))")]
    {
        bindings.write_into(&folder).unwrap();
        let text = fs::read_to_string(folder.join("one.rs")).unwrap();
        assert!(text.contains(call) && !text.contains("idle"), "{text}");
    }
}

#[test]
fn what_is_wrong_is_said_as_a_compiler_says_it() {
    let folder = folder("wrong", &[("fill.cl", FILL), ("gain.h", "#define GAIN gian")]);
    let message = |bindings: Bindings| bindings.write_into(&folder).unwrap_err().to_string();
    let (fill, missing) = (Bindings::new(folder.join("fill.cl")), Bindings::new("missing.cl"));
    let undeclared = message(fill.clone());
    assert!(undeclared.starts_with("error: ") && undeclared.contains("`gian`") && undeclared.contains("fill.cl:3:"));
    assert!(message(missing).starts_with("error: cannot read missing.cl: "));
    assert!(message(fill.with_options("-D gian=1").with_kernels(&["fil"])).ends_with("it has `idle`, `fill`"));
    assert!(!folder.join("fill.rs").exists());
}

#[test]
fn a_module_of_shaders_is_taken_as_it_is() {
    let (folder, bindings) = (folder("shader", &[]), Bindings::new("examples/shader/fade.spv"));
    for bindings in [bindings.clone(), bindings.clone().lowered()] {
        bindings.write_into(&folder).unwrap();
        let text = fs::read_to_string(folder.join("fade.rs")).unwrap();
        assert!(text.contains("pub fn main<") && text.contains("    count: u32,\n    gain: f32,\n"), "{text}");
    }
    assert!(bindings.with_options("-D N=1").write_into(&folder).unwrap_err().to_string().contains("compiled already"));
}
