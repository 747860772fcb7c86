//! The header, which has a function with typed parameters for each kernel.

use spirloom::bindings::names::{Names, declaration, is_signed};
use spirloom::{KernelInfo, Param, ParamKind, Scalar, ValueType};

use super::Args;
use super::library::Library;

/// How it starts.
pub const MARK: &str = "/* Written by `spirloom lower`. Do not edit.\n";

/// What a parameter cannot be called, although OpenCL C allows it: words of C, C++, their headers and each function here.
const RESERVED: &str = "queue launch arguments NULL I errno complex imaginary noreturn assert offsetof stdin stdout stderr \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t spirloom_argument alignas alignof and and_eq asm \
    bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept const_cast consteval \
    constexpr constinit decltype delete dynamic_cast explicit export friend mutable namespace new noexcept not not_eq \
    nullptr operator or or_eq protected public reinterpret_cast requires static_assert static_cast template this \
    thread_local throw try typeid typename typeof using virtual wchar_t xor xor_eq";

pub fn text(args: &Args, name: &str, kernels: &[&KernelInfo], library: &Library) -> String {
    let mut functions = Names::without("queue init advance last_error start");
    let (mut macros, mut text) = (Names::without(""), String::new());
    for (index, (kernel, memory)) in kernels.iter().zip(&library.working_memory).enumerate() {
        let function = functions.claim(kernel.name());
        let constant = macros.claim(&format!("{name}_{function}_memory").to_ascii_uppercase());
        text += &format!("\n/* {} */\n", declaration(kernel));
        text += &start(name, &function, index, kernel);
        text += &format!("/* {} */\n#define {constant} {memory}\n", sizing(args, kernel));
    }
    let target = args.target.replace(|it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it), "_");
    let template = include_str!("header.h.in").replace("@QUEUE@", &library.queue_size.div_ceil(8).to_string());
    MARK.to_owned() + &template.replace("@name@", name).replace("@TARGET@", &target).replace("@KERNELS@", &text)
}

fn sizing(args: &Args, kernel: &KernelInfo) -> String {
    let mut text = format!("Its working memory for {} lanes", args.lanes);
    if kernel.uses_barriers() {
        text += &format!(", in work-groups of {}", args.group(kernel).map(|size| size.to_string()).join(" x "));
    }
    if kernel.params().iter().any(|param| matches!(param.kind(), ParamKind::Local(_))) {
        text += ". Add each size of local memory, rounded up to 8";
    }
    text + "."
}

fn start(name: &str, function: &str, index: usize, kernel: &KernelInfo) -> String {
    let mut names = Names::without(&format!("{RESERVED} {name}_start"));
    let (declared, passed): (String, Vec<_>) = kernel.params().iter().map(|param| parameter(param, &mut names)).unzip();
    let passed = if passed.is_empty() { "{NULL, 0}".into() } else { passed.join(", ") };
    format!(
        "static inline spirloom_status {name}_{function}({name}_queue *queue, const spirloom_launch *launch{declared}) {{\n    \
         const spirloom_argument arguments[] = {{{passed}}};\n    \
         return {name}_start(queue, launch, {index}, arguments);\n}}\n"
    )
}

/// Its declaration, and its item among the arguments.
fn parameter(param: &Param, names: &mut Names) -> (String, String) {
    let name = param.name().unwrap_or("unnamed");
    // Such as `SIZE_MAX`, or one of this header's own.
    let may_be_macro = name.contains('_') && !name.contains(char::is_lowercase);
    let name = names.claim(&if may_be_macro { format!("{name}_") } else { name.into() });
    let size = names.claim(&format!("{name}_size"));
    let pointer = |to: &str| (format!("{to} *{name}, size_t {size}"), format!("{{{name}, {size}}}"));
    let (declared, passed) = match param.kind() {
        ParamKind::Value(value) => match (scalar(value, is_signed(param).or(Some(true))), value.components()) {
            (Some(scalar), 1) => (format!("{scalar} {name}"), format!("{{&{name}, sizeof {name}}}")),
            // A vector of three has the room of four.
            (Some(scalar), length) => (
                format!("const {scalar} {name}[{}]", length.next_power_of_two()),
                format!("{{{name}, {}}}", value.size()),
            ),
            (None, _) => pointer("const void"),
        },
        ParamKind::Global(element) | ParamKind::Constant(element) => {
            let element = scalar(element, is_signed(param)).unwrap_or("void".into());
            pointer(&if param.is_const() { format!("const {element}") } else { element })
        }
        _ => (format!("size_t {size}"), format!("{{NULL, {size}}}")),
    };
    (format!(",\n        {declared}"), passed)
}

/// C has no `half`, so that is passed as its bits.
fn scalar(value: ValueType, is_signed: Option<bool>) -> Option<String> {
    Some(match value.scalar()? {
        Scalar::Float16 => "uint16_t".into(),
        scalar @ (Scalar::Float32 | Scalar::Float64) => scalar.to_string(),
        integer => format!("{}int{}_t", if is_signed? { "" } else { "u" }, 8 * integer.size()),
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use spirloom::{Context, Program};

    use super::{Args, Library, text};

    fn header(source: &str) -> String {
        #[derive(Parser)]
        struct Command {
            #[command(flatten)]
            args: Args,
        }
        let args = Command::parse_from(["lower", "k.cl", "--target", "a*/b"]).args;
        let program = Program::build_source(&Context::default(), source).unwrap();
        let kernels: Vec<_> = program.kernels().collect();
        let library = Library { archive: Vec::new(), queue_size: 8, working_memory: vec![64; kernels.len()] };
        text(&args, "k", &kernels, &library).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn names_that_c_has_a_use_for_are_changed() {
        let header = header(
            "kernel void init(int class, int queue, int k_start, int SIZE_MAX, int K_ANY_MEMORY, int N) {}
             kernel void init_(global int *x, int x_size, int größe) {}
             kernel void INIT_() {}",
        );
        for expected in [
            "for a__b.",
            "k_init_(k_queue *queue, const spirloom_launch *launch, int32_t class_, int32_t queue_, int32_t k_start_, \
             int32_t SIZE_MAX_, int32_t K_ANY_MEMORY_, int32_t N)",
            "k_init__(k_queue *queue, const spirloom_launch *launch, int32_t *x, size_t x_size, int32_t x_size_, \
             int32_t gr__e)",
            "{{x, x_size}, {&x_size_, sizeof x_size_}, {&gr__e, sizeof gr__e}}",
            "#define K_INIT__MEMORY 64",
            "#define K_INIT___MEMORY 64",
            "#define K_INIT__MEMORY_ 64",
        ] {
            assert!(header.contains(expected), "no `{expected}` in {header}");
        }
        assert!(header.is_ascii());
    }
}
