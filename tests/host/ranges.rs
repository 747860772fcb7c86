//! NDRanges.

use spirloom::{Arg, Buffer, Error, NdRange, Queue, RangeError, Status};

use crate::{kernel, setup};

fn run_groups(range: NdRange, len: usize) -> Result<Vec<u32>, Error> {
    let (context, program) = setup();
    let out = Buffer::zeroed(&context, len)?;
    Queue::new(&context).run(&kernel!(program, "groups", &out, Arg::local(4096)), range)?;
    Ok(out.to_vec())
}

#[test]
fn the_default_local_size_is_the_largest_divisor_up_to_256() {
    for (global, local) in [(6, 6), (1024, 256), (1000, 250), (257, 1)] {
        assert_eq!(run_groups(global.into(), global).unwrap()[0], local * 1000 + local - 1);
    }
}

#[test]
fn the_last_group_of_a_non_uniform_range_is_smaller() {
    let range = NdRange::new([5]).with_local([3]).non_uniform();
    assert_eq!(run_groups(range, 5).unwrap(), [3002, 3001, 3000, 2001, 2000]);
}

#[test]
fn a_bad_range_is_named() {
    let cases = [
        (NdRange::new([]), "the range has 0 dimensions"),
        (NdRange::new([1, 1, 1, 1]), "the range has 4 dimensions"),
        (NdRange::new([4, 4]).with_local([2]), "the global size has 2 dimensions, and the local size or offset has 1"),
        (NdRange::new([10]).with_local([4]), "the local size 4 does not divide the global size 10 in dimension 0"),
        (NdRange::new([4, 4]).with_local([2, 0]), "the local size is 0 in dimension 1"),
        (NdRange::new([64, 64]).with_local([64, 32]), "work-groups of 2048 work-items, and the limit is 1024"),
        (NdRange::new([usize::MAX; 3]), "the range is too large"),
    ];
    for (range, words) in cases {
        let error = run_groups(range, 1).unwrap_err();
        assert!(matches!(error, Error::InvalidRange(_)) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_required_size_is_the_default_and_the_only_choice() {
    let (context, program) = setup();
    let out = Buffer::<u32>::zeroed(&context, 8).unwrap();
    let (kernel, mut queue) = (kernel!(program, "quartets", &out), Queue::new(&context));
    queue.run(&kernel, 8).unwrap();
    assert_eq!(out.to_vec(), [0, 0, 0, 0, 1, 1, 1, 1]);
    let result = queue.run(&kernel, NdRange::new([8]).with_local([2]));
    assert!(matches!(result, Err(Error::InvalidRange(RangeError::RequiredSize { required: [4, 1, 1], .. }))));
}

#[test]
fn an_empty_range_runs_nothing() {
    let (context, program) = setup();
    let kernel = kernel!(program, "groups", Arg::null(), Arg::local(4));
    for range in [NdRange::new([0]), NdRange::new([8, 0]).with_local([4, 4])] {
        assert_eq!(Queue::new(&context).run(&kernel, range).unwrap().status(), Status::Complete);
    }
}
