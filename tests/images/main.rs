//! Images and samplers through the host API, with the kernels of `spirv-tests/cases/image/every.cl`.

#![cfg(all(feature = "images", feature = "f16", feature = "std"))]

mod kernels;
mod model;

use spirloom::ImageType::*;
use spirloom::{Access, Addressing, ArgumentErrorKind, Buffer, ChannelOrder, ChannelType, Context, Error, Filter};
use spirloom::{Image, ImageDesc, ImageFormat, ImageType, ParamKind, Program, Sampler};

fn module(route: &str) -> Vec<u8> {
    std::fs::read(format!("{}/spirv-tests/cases/image/spv/every.{route}.spv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn build(context: &Context, route: &str) -> Program {
    Program::build(context, &module(route)).unwrap()
}

fn rgba(image_type: ImageType, size: [usize; 3]) -> ImageDesc {
    ImageDesc::new(image_type, ImageFormat::new(ChannelOrder::Rgba, ChannelType::Unorm8).unwrap(), size)
}

#[test]
fn a_wrong_description_is_refused() {
    let buffer = Buffer::read_only(&[0u8; 100]).unwrap();
    let refusal = |desc| Image::new(desc, &buffer).unwrap_err().to_string();
    let plane = rgba(Image2d, [4, 3, 1]);
    for (desc, message) in [
        (rgba(Image2d, [0, 1, 1]), "the size of an image2d_t along axis 0 must be from 1 to 16384, and is 0"),
        (rgba(Image2d, [1, 1, 2]), "the size of an image2d_t along axis 2 must be from 1 to 1, and is 2"),
        (rgba(Image3d, [2048; 3]), "the image spans 8589934592 pixels, and the limit is 2147483648"),
        (rgba(Image1d, [26, 1, 1]), "the image needs 104 bytes, and its memory has 100"),
        (plane.with_pitches(12, 0), "the image's pitch of 12 bytes must be at least 16 and a multiple of 4"),
        (plane.with_pitches(18, 0), "the image's pitch of 18 bytes must be at least 16 and a multiple of 4"),
        (plane.with_pitches(44, 0), "the image needs 104 bytes, and its memory has 100"),
        (
            rgba(Image3d, [2; 3]).with_pitches(12, 20),
            "the image's pitch of 20 bytes must be at least 24 and a multiple of 4",
        ),
    ] {
        assert_eq!(refusal(desc), message);
    }
    assert!(refusal(rgba(Image3d, [2; 3]).with_pitches(usize::MAX - 3, 0)).starts_with("the image spans"));
    assert!(matches!(ImageFormat::new(ChannelOrder::Bgra, ChannelType::Float), Err(Error::InvalidImage(_))));
    // The last row needs no gap after it.
    Image::new(plane.with_pitches(40, 0), &buffer).unwrap();
}

#[test]
fn arguments_are_checked_against_their_parameters() {
    let context = Context::default();
    let program = build(&context, "clang15-O0-64");
    let (fixed, free) = (Buffer::read_only(&[0u8; 4]).unwrap(), Buffer::<u8>::zeroed(&context, 4).unwrap());
    let image = |image_type, buffer| Image::new(rgba(image_type, [1; 3]), buffer).unwrap();
    let sampler = Sampler::new(false, Addressing::Clamp, Filter::Nearest);
    let (mut reads, mut writes) = (program.kernel("sample_2d").unwrap(), program.kernel("swap_2d").unwrap());

    let params = reads.info().params();
    assert_eq!([params[0].kind(), params[1].kind()], [ParamKind::Image(Image2d, Access::ReadOnly), ParamKind::Sampler]);
    assert_eq!([params[0].to_string(), params[1].to_string()], ["read_only image2d_t image", "sampler_t s"]);
    reads.set_arg("image", &image(Image2d, &fixed)).unwrap();
    writes.set_arg("image", &image(Image2d, &free)).unwrap();

    for (outcome, ending) in [
        (reads.set_arg(0, &image(Image3d, &free)), "takes a read_only image2d_t, and was given an image3d_t"),
        (reads.set_arg(0, &free), "takes a read_only image2d_t, and was given a buffer of char"),
        (reads.set_arg(0, sampler), "takes a read_only image2d_t, and was given a sampler"),
        (reads.set_arg(1, 0u32), "takes a sampler, and was given a value of type int"),
        (reads.set_arg(3, &image(Image2d, &free)), "takes a buffer of float4, and was given an image2d_t"),
        (
            writes.set_arg(0, &image(Image2d, &fixed)),
            "read_write image2d_t, and was given an image2d_t in read-only memory",
        ),
    ] {
        let Err(Error::Argument(error)) = outcome else { panic!("no error that {ending}") };
        assert_eq!(error.kind(), ArgumentErrorKind::WrongType);
        assert!(error.to_string().ends_with(ending), "{error}");
    }
}

/// The build log of the module, once the operand at `index` of every `OpTypeImage` is `value`.
fn log_with_image_operand(index: usize, value: u32) -> String {
    let mut words: Vec<u32> = module("clang15-O2-64").as_chunks().0.iter().map(|&b| u32::from_le_bytes(b)).collect();
    let mut at = 5;
    while let Some(&first) = words.get(at) {
        if first as u16 == spirv::Op::TypeImage as u16 {
            words[at + 1 + index] = value;
        }
        at += first as usize >> 16;
    }
    Program::build(&Context::default(), bytemuck::cast_slice(&words)).unwrap_err().to_string()
}

#[test]
fn images_that_cannot_work_fail_the_build() {
    for (index, value, message) in [
        (2, spirv::Dim::Dim3D as u32, "has a coordinate of the wrong type for its image"),
        (2, spirv::Dim::DimCube as u32, "cube image"),
        (3, 1, "a depth image that is not 2D"),
        (5, 1, "a multisampled"),
        (8, spirv::AccessQualifier::ReadOnly as u32, "writes to a read-only image"),
        (8, spirv::AccessQualifier::WriteOnly as u32, "reads a write-only image"),
    ] {
        let log = log_with_image_operand(index, value);
        assert!(log.contains(message), "{log}");
    }
}
