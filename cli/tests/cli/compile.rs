//! `spirloom compile`.

use crate::Folder;

#[test]
fn a_module_is_written_with_the_options_that_were_given() {
    let folder = Folder::new();
    folder.write("inc/k.h", "#define TWO 2");
    let sizes = "out[0] = N * TWO; out[1] = sizeof(size_t); out[2] = sizeof(0.5);";
    folder.write("k.cl", format!("#include <k.h>\nkernel void k(global int *out) {{ {sizes} }}"));
    folder.run("compile k.cl -D N='\\n' -I inc").prints("");
    folder.run("run k.spv -g 1 -a zeros:3").prints("out = [20, 8, 8]\n");
    folder.run("compile k.cl --options -DN=3 -Iinc --address-bits 32 --no-doubles -o small.spv").exits(0, &[]);
    folder.run("run small.spv -g 1 -a zeros:3").prints("out = [6, 4, 4]\n");
}

#[test]
fn a_module_is_the_same_in_every_folder() {
    let [a, b] = [Folder::new(), Folder::new()].map(|folder| {
        folder.run("compile examples/dot.cl -g").prints("");
        folder.read("examples/dot.spv")
    });
    assert_eq!(a, b);
}

#[test]
fn no_file_is_lost() {
    let folder = Folder::new();
    folder.write("k.h", "void missing(void);");
    folder.write("k.cl", "#include \"k.h\"\nkernel void k(void) { missing(); }");
    folder.write("k.spv", "old");
    folder.run("compile k.cl").exits(2, &["k.cl:2", "`missing`"]);
    for file in ["k.cl", "./k.h"] {
        folder.run(&format!("compile k.cl --for-linking -o {file}")).exits(2, &["part of the source"]);
    }
    assert_eq!(folder.read("k.spv"), b"old");
    folder.run("compile k.cl --for-linking").prints("");
    folder.run("inspect k.spv").exits(2, &["missing"]);
}
