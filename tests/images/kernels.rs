//! Every kind of image, every format and every sampler gives the model's results to the bit.

use fastrand::Rng;
use half::f16;
use spirloom::ImageType::*;
use spirloom::{Addressing, Buffer, ChannelOrder, ChannelType, Context, Filter, ImageFormat, ImageType};
use spirloom::{Kernel, Program, Queue, Sampler};

use crate::model::{Colour, Model, Modes};

const KINDS: [(ImageType, &str); 6] = [
    (Image1d, "1d"),
    (Image1dBuffer, "1d_buffer"),
    (Image1dArray, "1d_array"),
    (Image2d, "2d"),
    (Image2dArray, "2d_array"),
    (Image3d, "3d"),
];

struct Rig {
    route: &'static str,
    context: Context,
    program: Program,
}

impl Rig {
    fn all() -> impl Iterator<Item = Self> {
        let usual = Context::default;
        let routes = [
            ("clang15-O0-64", usual()),
            ("clang15-O2-64", usual().with_chunk_width(1)),
            ("clang15-O0-32", usual().with_optimizer(false)),
            ("clang15-O2-32", usual().with_simd(false)),
            ("clang22-64", usual().with_chunk_width(13)),
        ];
        routes.into_iter().map(|(route, context)| Self { route, program: crate::build(&context, route), context })
    }

    fn kernel<'a>(&'a self, name: &str, model: &'a Model) -> Kernel<'a> {
        let mut kernel = self.program.kernel(name).unwrap();
        kernel.set_arg(0, &model.image()).unwrap();
        kernel
    }

    /// Runs a kernel whose last arguments are points and colours, and gives the colours.
    fn run(&self, kernel: &Kernel, points: &[[u32; 4]], colours: &[[u32; 4]]) -> Vec<[u32; 4]> {
        let buffers = [points, colours].map(|values| Buffer::from_slice(&self.context, values).unwrap());
        let mut kernel = kernel.clone();
        for (index, buffer) in (kernel.info().params().len() - 2..).zip(&buffers) {
            kernel.set_arg(index, buffer.untyped()).unwrap();
        }
        Queue::new(&self.context).run(&kernel, points.len()).unwrap();
        buffers[1].to_vec()
    }

    fn sample(&self, name: &str, model: &Model, modes: Modes, how: i32, points: &[[u32; 4]]) -> Vec<[u32; 4]> {
        let mut kernel = self.kernel(&format!("sample_{name}"), model);
        kernel.set_arg(1, Sampler::new(modes.0, modes.1, modes.2)).unwrap();
        kernel.set_arg(2, how).unwrap();
        self.run(&kernel, points, points)
    }
}

fn all_modes() -> impl Iterator<Item = Modes> {
    use Addressing::*;
    [None, ClampToEdge, Clamp, Repeat, MirroredRepeat].into_iter().flat_map(|addressing| {
        [Filter::Nearest, Filter::Linear]
            .map(|filter| [(false, addressing, filter), (true, addressing, filter)])
            .concat()
    })
}

/// Some on the seams between pixels or a hair from them, some anywhere near the image, and a few far away.
fn coordinate(random: &mut Rng, size: usize, normalized: bool) -> f32 {
    let size = size as f32;
    let scale = if normalized { size } else { 1.0 };
    let seam = random.i32(-16..32) as f32 / 2.0 / scale;
    match random.u8(..12) {
        0 | 1 => seam,
        2 => seam.next_down(),
        3 => seam.next_up(),
        4 => random.choice([-3e9, -1000.25, -1e-9, 1000.25, 3e9]).unwrap(),
        5 | 6 => (random.f32() * 5.0 - 2.0) * size / scale,
        _ => random.f32() * size / scale,
    }
}

fn points(random: &mut Rng, model: &Model, normalized: bool) -> Vec<[f32; 4]> {
    let mut along =
        |axis: usize| coordinate(random, model.size[axis % 3], normalized && axis < model.kind.dimensions());
    (0..53).map(|_| [0, 1, 2, 3].map(&mut along)).collect()
}

fn to_half(value: f64) -> f64 {
    f16::from_f32(value as f32).into()
}

fn bits(model: &Model, colour: Colour) -> [u32; 4] {
    colour.map(|value| if model.is_integer() { value as i64 as u32 } else { (value as f32).to_bits() })
}

/// Every format for a 2D image. The other kinds differ only in addressing, and have every size of pixel in fewer orders.
fn models(kind: ImageType) -> impl Iterator<Item = Model> {
    use ChannelOrder::{Bgra, R, Rg, Rgba};
    let mut random = Rng::with_seed(kind as u64);
    let formats =
        ImageFormat::all().filter(move |format| kind == Image2d || [R, Rg, Rgba, Bgra].contains(&format.order));
    formats.map(move |format| Model::new(kind, format, &mut random))
}

#[test]
fn samplers_follow_the_specification() {
    let random = &mut Rng::with_seed(1);
    for rig in Rig::all() {
        let sampled = KINDS.into_iter().filter(|&(kind, _)| kind != Image1dBuffer);
        for (name, model) in sampled.flat_map(|(kind, name)| models(kind).map(move |model| (name, model))) {
            for modes in all_modes().filter(|modes| !model.is_integer() || modes.2 == Filter::Nearest) {
                let check = |how: i32, given: Vec<[u32; 4]>, meant: &[[f32; 4]], convert: fn(f64) -> f64| {
                    for (got, &at) in rig.sample(name, &model, modes, how, &given).into_iter().zip(meant) {
                        let expected = bits(&model, model.sample(modes, at).map(convert));
                        assert_eq!(got, expected, "{} {name} {:?} {modes:?} {how} {at:?}", rig.route, model.format);
                    }
                };
                let points = points(random, &model, modes.0);
                let reals = || points.iter().map(|at| at.map(f32::to_bits)).collect();
                check(model.is_integer().into(), reals(), &points, f64::from);
                if !model.is_integer() {
                    check(2, reals(), &points, to_half);
                }
                if !modes.0 && modes.2 == Filter::Nearest {
                    let whole: Vec<_> = points.iter().map(|at| at.map(f32::trunc)).collect();
                    let indices = whole.iter().map(|at| at.map(|index| index as i32 as u32)).collect();
                    check(3 + i32::from(model.is_integer()), indices, &whole, f64::from);
                }
            }
        }
    }
}

#[test]
fn literal_samplers_follow_the_specification() {
    let literals = [
        (true, Addressing::MirroredRepeat, Filter::Linear),
        (true, Addressing::Repeat, Filter::Nearest),
        (false, Addressing::Clamp, Filter::Linear),
        (true, Addressing::ClampToEdge, Filter::Nearest),
    ];
    let random = &mut Rng::with_seed(2);
    for rig in Rig::all() {
        for model in models(Image2d).filter(|model| !model.is_integer()) {
            let points = points(random, &model, true);
            let expected = points.iter().flat_map(|&at| literals.map(|modes| bits(&model, model.sample(modes, at))));
            let given: Vec<_> = points.iter().map(|at| at.map(f32::to_bits)).collect();
            let got = rig.run(&rig.kernel("literals", &model), &given, &given.repeat(4));
            assert_eq!(got, expected.collect::<Vec<_>>(), "{} {:?}", rig.route, model.format);
        }
    }
}

#[test]
fn coordinates_that_are_not_numbers_read_the_edge_or_the_border() {
    let format = ImageFormat::new(ChannelOrder::Rgba, ChannelType::Unorm8).unwrap();
    let model = Model::new(Image2dArray, format, &mut Rng::with_seed(3));
    for rig in Rig::all() {
        for modes @ (normalized, addressing, _) in all_modes() {
            let folds = normalized && matches!(addressing, Addressing::Repeat | Addressing::MirroredRepeat);
            let plain = (false, if addressing == Addressing::Clamp { addressing } else { Addressing::None }, modes.2);
            for (given, meant) in [(f32::NAN, -1e8), (f32::NEG_INFINITY, -1e8), (f32::INFINITY, 1e8)] {
                let across = if folds { -1e8 } else { meant };
                let expected = bits(&model, model.sample(plain, [across, across, meant, 0.0]));
                assert_eq!(rig.sample("2d_array", &model, modes, 0, &[[given.to_bits(); 4]]), [expected], "{modes:?}");
            }
        }
    }
}

/// A value to write: within the channel's range, on a tie between two of its values, or beyond it.
fn channel(random: &mut Rng, model: &Model) -> f64 {
    let (least, most) = model.range();
    let number = (least + (random.f64() * 1.5 - 0.25) * (most - least)).round();
    let special = [f64::INFINITY, f64::NEG_INFINITY, -0.0, 1.0, -1.0, 0.5, 1e-7, 65520.0, 1e30];
    match (model.is_integer(), random.u8(..6)) {
        (true, _) if least < 0.0 => (if random.bool() { number as i32 } else { random.i32(..) }).into(),
        (true, _) => (if random.bool() { number as u32 } else { random.u32(..) }).into(),
        (false, 0) => random.choice(special).unwrap(),
        (false, 1) if !matches!(model.format.data_type, ChannelType::Half | ChannelType::Float) => f64::NAN,
        (false, 2) => (number + 0.5) / most,
        (false, _) => number / most,
    }
}

#[test]
fn writes_convert_and_touch_only_their_pixel() {
    let random = &mut Rng::with_seed(4);
    for rig in Rig::all() {
        for (name, original) in KINDS.into_iter().flat_map(|(kind, name)| models(kind).map(move |model| (name, model)))
        {
            let mut inside: Vec<_> = original.pixels().collect();
            random.shuffle(&mut inside);
            inside.truncate(inside.len() * 3 / 4);
            let axes = (0..3).filter(|&axis| original.size[axis] > 1);
            let beyond = axes.flat_map(|axis| {
                [-1, original.size[axis] as i32, i32::MIN, i32::MAX].map(|index| {
                    let mut at = [0; 3];
                    at[axis] = index;
                    at
                })
            });
            let beyond: Vec<_> = beyond.collect();
            let hows: &[i32] =
                if original.is_integer() { &[if original.range().0 < 0.0 { 1 } else { 3 }] } else { &[0, 2] };
            for (&how, places) in hows.iter().flat_map(|how| [(how, &inside), (how, &beyond)]) {
                let (model, expected) = (original.clone(), original.clone());
                let convert = if how == 2 { to_half } else { f64::from };
                let colours: Vec<Colour> = places.iter().map(|_| [(); 4].map(|()| channel(random, &model))).collect();
                let mut kernel = rig.kernel(&format!("swap_{name}"), &model);
                kernel.set_arg(1, how).unwrap();
                let points: Vec<_> = places.iter().map(|&[x, y, z]| [x, y, z, 99].map(|index| index as u32)).collect();
                let old =
                    rig.run(&kernel, &points, &colours.iter().map(|&colour| bits(&model, colour)).collect::<Vec<_>>());

                let case = format!("{} {name} {:?} {how}", rig.route, model.format);
                for ((&[x, y, z], colour), old) in places.iter().zip(colours).zip(old) {
                    let read =
                        original.sample((false, Addressing::None, Filter::Nearest), [x, y, z, 0].map(|i| i as f32));
                    assert_eq!(old, bits(&model, read.map(convert)), "{case}");
                    expected.write([x, y, z], colour.map(convert));
                }
                assert_eq!(model.bytes, expected.bytes, "{case}");
            }
        }
    }
}

#[test]
fn queries_give_sizes_and_formats() {
    // `CL_R` and the others, and `CL_SNORM_INT8` and the others, in the order of `ImageFormat::all`.
    let types = [0x10d0, 0x10d1, 0x10d2, 0x10d3, 0x10d7, 0x10d8, 0x10d9, 0x10da, 0x10db, 0x10dc, 0x10dd, 0x10de];
    let (bytes, reals) = ([0x10d0, 0x10d2, 0x10d7, 0x10da], [0x10d0, 0x10d1, 0x10d2, 0x10d3, 0x10dd, 0x10de]);
    let groups: [(&[u32], &[u32]); 7] = [
        (&[0x10b0, 0x10b2, 0x10b5], &types),
        (&[0x10b6], &bytes),
        (&[0x10b1, 0x10b3], &types),
        (&[0x10b7, 0x10c3], &bytes),
        (&[0x10b8, 0x10b9], &reals),
        (&[0x10bd], &[0x10d3, 0x10de]),
        (&[0x10c1, 0x10c2], &[0x10d2]),
    ];
    let mut codes = Vec::new();
    for (orders, types) in groups {
        orders.iter().for_each(|&order| codes.extend(types.iter().map(|&data_type| (order, data_type))));
    }
    assert_eq!(models(Image2d).count(), codes.len());
    for rig in Rig::all() {
        // clang 22 hands on the result of OpImageQueryFormat, which counts from zero.
        let missing = if rig.route.starts_with("clang22") { 0x10d0 } else { 0 };
        for (kind, name) in KINDS {
            for (model, &(order, data_type)) in models(kind).zip(&codes) {
                let out = Buffer::<u32>::zeroed(&rig.context, 5).unwrap();
                let mut kernel = rig.kernel(&format!("query_{name}"), &model);
                kernel.set_arg(1, &out).unwrap();
                Queue::new(&rig.context).run(&kernel, 1).unwrap();
                let [width, height, depth] = model.size.map(|size| size as u32);
                assert_eq!(out.to_vec(), [width, height, depth, order, data_type - missing], "{} {name}", rig.route);
            }
        }
    }
}
