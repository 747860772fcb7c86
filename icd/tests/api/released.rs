//! The program binaries of every release still load, link and run.

use std::path::Path;

use crate::client::*;
use crate::programs::{link, loaded};

#[test]
fn binaries_keep_their_kind_and_their_results() {
    let (client, releases) = (Client::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../released/binaries"));
    let releases: Vec<_> = releases.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let [executable, object, library] = [
            ("executable.bin", CL_PROGRAM_BINARY_TYPE_EXECUTABLE),
            ("object.bin", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
            ("library.bin", CL_PROGRAM_BINARY_TYPE_LIBRARY),
        ]
        .map(|(name, kind)| {
            let program = loaded(&client, &std::fs::read(release.join(name)).unwrap());
            assert_eq!(query!(clGetProgramBuildInfo(program, device(), CL_PROGRAM_BINARY_TYPE)), Ok(vec![kind]));
            program
        });
        assert_eq!(build(executable, c""), CL_SUCCESS, "{}", log(executable));
        let (linked, status) = link(&client, c"", &[object, library]);
        assert_eq!(status, CL_SUCCESS, "{}", log(linked));
        for program in [executable, linked] {
            let (kernel, buffer) = (kernel_of(program, c"sums"), client.buffer(&[1, 2, 3, 4]));
            set(kernel, 0, buffer);
            ok!(clEnqueueNDRangeKernel(client.queue, kernel, 1, null(), &4, &4, 0, null(), null_mut()));
            assert_eq!(client.read::<i32, 4>(buffer), [2, 6, 12, 20]);
        }
    }
}
