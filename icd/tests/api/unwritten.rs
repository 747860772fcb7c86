//! What the checker knows of the host's part in a buffer: which bytes it has written, and which it has mapped.

use crate::client::*;
use crate::process::in_child;
use crate::tools::CHECK;

/// The first line of each report, without its class.
fn reports(body: fn()) -> Option<Vec<String>> {
    let stderr = in_child(&[CHECK, ("SPIRLOOM_ALLOW", "leak")], body)?;
    Some(stderr.lines().filter_map(|line| Some(line.strip_prefix("spirloom: ")?.split_once("]: ")?.1.into())).collect())
}

/// Room for 64 ints.
fn fresh(client: &Client) -> cl_mem {
    create!(clCreateBuffer(client.context, 0, 256, null_mut())).unwrap()
}

/// Runs a statement on a buffer, which the kernel has by this name.
fn run(client: &Client, buffer: cl_mem, name: &str, statement: &str) {
    let source = format!("#define B {name}\nkernel void k(global int *B) {{ {statement}; }}");
    client.launch(client.compiled(&source, buffer), 1, &[]);
    ok!(clFinish(client.queue));
}

fn map(client: &Client, buffer: cl_mem, flags: cl_map_flags) -> impl Fn() {
    let pointer = create!(clEnqueueMapBuffer(client.queue, buffer, CL_TRUE, flags, 128, 4, 0, null(), null_mut()));
    move || ok!(clEnqueueUnmapMemObject(client.queue, buffer, pointer.unwrap(), 0, null(), null_mut()))
}

#[test]
fn each_way_to_write_sets_its_own_bytes_and_no_others() {
    type Way = fn(&Client, cl_mem);
    /// Each writes element 32, and not 33.
    const WAYS: [(&str, Way); 7] = [
        ("written", |client, to| {
            ok!(clEnqueueWriteBuffer(client.queue, to, CL_TRUE, 128, 4, to_c(&1), 0, null(), null_mut()))
        }),
        ("filled", |client, to| {
            ok!(clEnqueueFillBuffer(client.queue, to, to_c(&1), 4, 120, 12, 0, null(), null_mut()))
        }),
        ("mapped", |client, to| map(client, to, CL_MAP_WRITE)()),
        ("stored", |client, to| run(client, to, "p", "B[32] = 1")),
        ("copied", |client, to| {
            let from = fresh(client);
            run(client, from, "p", "B[1] = 1");
            ok!(clEnqueueCopyBuffer(client.queue, from, to, 0, 124, 16, 0, null(), null_mut()));
        }),
        ("in_rows", |client, to| {
            let ([origin, size], rows) = ([[0usize; 3], [4, 3, 1]], [1; 3]);
            let (origin, size, rows) = (origin.as_ptr(), size.as_ptr(), to_c(&rows));
            ok!(clEnqueueWriteBufferRect(
                client.queue,
                to,
                CL_TRUE,
                origin,
                origin,
                size,
                64,
                0,
                0,
                0,
                rows,
                0,
                null(),
                null_mut()
            ));
        }),
        ("in_part", |client, to| {
            let region = to_c(&[128usize, 128]);
            let part = create!(clCreateSubBuffer(to, 0, CL_BUFFER_CREATE_TYPE_REGION, region)).unwrap();
            run(client, part, "p", "*B = 1");
        }),
    ];
    let body = || {
        let client = Client::new();
        for (name, write) in WAYS {
            let buffer = fresh(&client);
            write(&client, buffer);
            run(&client, buffer, "set", "B[63] = B[32]");
            run(&client, buffer, name, "if (B[33]) B[63] = 1");
        }
    };
    let Some(reports) = reports(body) else { return };
    assert_eq!(reports, WAYS.map(|(name, _)| format!("an unset value from `{name}` decides a branch")));
}

#[test]
fn a_migration_may_lose_the_contents() {
    let body = || {
        let client = Client::new();
        for (name, flags) in [("kept", 0), ("lost", CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)] {
            let buffer = client.buffer(&[1, 2]);
            ok!(clEnqueueMigrateMemObjects(client.queue, 1, &buffer, flags, 0, null(), null_mut()));
            run(&client, buffer, name, "B[0] = B[1]");
        }
    };
    let Some(reports) = reports(body) else { return };
    assert_eq!(reports, ["an unset value from `lost` is stored to `lost`"]);
}

#[test]
fn a_kernel_must_keep_away_from_what_is_mapped() {
    let body = || {
        let client = Client::new();
        let buffer = client.buffer(&[0; 64]);
        for (name, flags) in [("seen", CL_MAP_READ), ("held", CL_MAP_WRITE)] {
            let unmap = map(&client, buffer, flags);
            run(&client, buffer, name, "B[33] = B[32]");
            run(&client, buffer, name, "B[32] = B[31]");
            unmap();
            run(&client, buffer, "free", "B[32]++");
        }
    };
    let Some(reports) = reports(body) else { return };
    let expected = [
        "write to `seen`, which the host has mapped for reading",
        "read from `held`, which the host has mapped for writing",
        "write to `held`, which the host has mapped for writing",
    ];
    assert_eq!(reports, expected);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn shared_memory_starts_unset_unless_it_is_fine_grained() {
    let body = || {
        let client = Client::new();
        for (name, flags) in [("coarse", 0), ("fine", CL_MEM_SVM_FINE_GRAIN_BUFFER), ("mapped", 0)] {
            let pointer = cl!(clSVMAlloc(client.context, flags, 8, 0));
            if name == "mapped" {
                ok!(clEnqueueSVMMap(client.queue, CL_TRUE, CL_MAP_WRITE, pointer, 8, 0, null(), null_mut()));
                ok!(clEnqueueSVMUnmap(client.queue, pointer, 0, null(), null_mut()));
            }
            let source = format!("kernel void k(global int *{name}) {{ {name}[0] = {name}[1]; }}");
            let kernel = client.compiled(&source, null_mut());
            ok!(clSetKernelArgSVMPointer(kernel, 0, pointer));
            assert_eq!(ending(client.launch(kernel, 1, &[])), CL_COMPLETE);
        }
    };
    let Some(reports) = reports(body) else { return };
    assert_eq!(reports, ["an unset value from `coarse` is stored to `coarse`"]);
}
