//! What to say about a name that is not known.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use super::parser::Parser;
use super::scope::{Meaning, Names};
use super::state::Span;
use crate::builtins;
use crate::diagnostic::nearest;

/// The attributes that mean something here, and then those that only advise a compiler.
pub const ATTRIBUTES: &str = "aligned packed overloadable reqd_work_group_size work_group_size_hint vec_type_hint \
    intel_reqd_sub_group_size ext_vector_type vector_size \
    align_value always_inline annotate artificial assume_aligned cold const constant convergent deprecated endian \
    fallthrough flatten format gnu_inline hot internal_linkage leaf malloc may_alias minsize no_sanitize nodebug \
    noduplicate noescape noinline nomerge nonnull noreturn nosvm nothrow opencl_unroll_hint optnone pure \
    returns_nonnull section unused used visibility warn_unused_result weak";

/// The built-in functions that take types or constants, which the parser reads itself.
pub const SPECIAL_FORMS: &str = "__builtin_astype __builtin_choose_expr __builtin_constant_p __builtin_convertvector \
    __builtin_offsetof __builtin_shufflevector __builtin_types_compatible_p";

const CUDA: &[(&str, &str)] = &[
    ("threadIdx", "`get_local_id(0)` for `.x`, with 1 for `.y` and 2 for `.z`"),
    ("blockIdx", "`get_group_id(0)` for `.x`, with 1 for `.y` and 2 for `.z`"),
    ("blockDim", "`get_local_size(0)` for `.x`, with 1 for `.y` and 2 for `.z`"),
    ("gridDim", "`get_num_groups(0)` for `.x`, with 1 for `.y` and 2 for `.z`"),
    ("warpSize", "`get_max_sub_group_size()`"),
    ("__syncthreads", "`barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)`"),
    ("__syncwarp", "`sub_group_barrier(CLK_LOCAL_MEM_FENCE)`"),
    ("__threadfence __threadfence_block", "`mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)`"),
    ("__global__", "`kernel`, and `global` before each pointer parameter"),
    ("__launch_bounds__", "`__attribute__((work_group_size_hint(x, y, z)))`"),
    ("dim3", "`uint3`"),
    ("__shared__", "`local`"),
    ("__constant__", "`constant`"),
    ("__device__ __host__ __forceinline__ __noinline__", "nothing in its place"),
    ("__ldg", "`*` before the pointer"),
    ("atomicAdd", "`atomic_add`"),
    ("atomicSub", "`atomic_sub`"),
    ("atomicMin", "`atomic_min`"),
    ("atomicMax", "`atomic_max`"),
    ("atomicAnd atomicOr atomicXor", "`atomic_and`, `atomic_or` or `atomic_xor`"),
    ("atomicInc atomicDec", "`atomic_inc` or `atomic_dec`, which take no limit"),
    ("atomicExch", "`atomic_xchg`"),
    ("atomicCAS", "`atomic_cmpxchg`"),
    ("__shfl __shfl_sync", "`sub_group_shuffle`"),
    ("__shfl_up __shfl_up_sync", "`sub_group_shuffle_up`"),
    ("__shfl_down __shfl_down_sync", "`sub_group_shuffle_down`"),
    ("__shfl_xor __shfl_xor_sync", "`sub_group_shuffle_xor`"),
    ("__ballot_sync __any_sync __all_sync", "`sub_group_ballot`, `sub_group_any` or `sub_group_all`"),
    ("__popc __popcll", "`popcount`"),
    ("__clz __clzll", "`clz`"),
    ("__mul24 __umul24", "`mul24`"),
    ("__mulhi __umulhi", "`mul_hi`"),
    ("__expf __logf __log2f __sinf __cosf __tanf", "the function's name after `native_`, such as `native_exp`"),
    ("__powf", "`native_powr`"),
    ("__fdividef", "`native_divide`"),
    ("__float_as_int __float_as_uint __int_as_float __uint_as_float", "`as_int`, `as_uint` or `as_float`"),
];

/// Names, what is said about them, and what to do.
const ABSENT: &[(&str, &str, &str)] = &[
    (
        "pipe read_pipe write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe commit_write_pipe \
         reserve_id_t is_valid_reserve_id get_pipe_num_packets get_pipe_max_packets",
        "a pipe is not supported",
        "pass the data in a buffer",
    ),
    (
        "enqueue_kernel enqueue_marker get_default_queue queue_t ndrange_t ndrange_1D ndrange_2D ndrange_3D \
         clk_event_t create_user_event retain_event release_event get_kernel_work_group_size",
        "device-side enqueue is not supported",
        "launch the kernel from the host",
    ),
    (
        "class template namespace using new delete nullptr constexpr static_cast reinterpret_cast",
        "C++ is not supported",
        "write this in OpenCL C",
    ),
    ("asm", "inline assembly is not supported", "use a built-in function"),
    ("memcpy memmove memset memcmp strlen strcmp strcpy", "OpenCL C has no library of strings", "write a loop"),
    (
        "rand srand random drand48",
        "OpenCL C has no random numbers",
        "hash the work-item's id, or pass them in a buffer",
    ),
    ("assert abort exit", "a kernel cannot stop the program", "leave a mark in a buffer for the host, and `return`"),
    ("malloc calloc realloc free", "a kernel cannot allocate memory", "use an array, or a buffer from the host"),
    (
        "image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t image2d_array_msaa_depth_t",
        "multisampled images are not supported",
        "use an `image2d_array_t` with a layer for each sample",
    ),
];

const STANDARD_INTEGERS: [(&str, &str); 4] =
    [("int8_t", "char"), ("int16_t", "short"), ("int32_t", "int"), ("int64_t", "long")];

pub fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// An attribute may be written with two underscores on each side.
pub fn plain_attribute(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

/// The answer of `__has_attribute` or of `__has_builtin`.
pub fn knows(name: &str, is_attribute: bool) -> bool {
    if is_attribute {
        return is_among(plain_attribute(name), ATTRIBUTES);
    }
    is_among(name, SPECIAL_FORMS) || name.starts_with("__builtin_") && !builtins::find(name).is_empty()
}

impl Parser<'_, '_> {
    /// Reports a name that is not declared, once.
    pub(super) fn unknown(&mut self, span: Span, is_type: bool) {
        if self.excused.insert(self.token(span).text) && !self.reporter.is_full() {
            let (message, help) = self.advice(span, is_type);
            self.error(span, message).help = help;
        }
    }

    fn advice(&self, span: Span, is_type: bool) -> (String, Option<String>) {
        let name = self.spelling(span);
        if let Some((_, instead)) = CUDA.iter().find(|(names, _)| is_among(name, names)) {
            return (format!("`{name}` belongs to CUDA"), Some(format!("in OpenCL C, write {instead}")));
        } else if let Some(&(_, message, help)) = ABSENT.iter().find(|(names, ..)| is_among(name, names)) {
            return (message.into(), Some(help.into()));
        } else if let Some(lack) = self.lack(name) {
            return lack;
        }
        let message = format!("{}`{name}` is not declared", if is_type { "the type " } else { "" });
        let unsigned = if name.starts_with('u') { "u" } else { "" };
        let integer = STANDARD_INTEGERS.iter().find(|(standard, _)| *standard == &name[unsigned.len()..]);
        let help = if let Some(Meaning::Type(tag)) = self.scopes.find(Names::Tags, self.token(span).text) {
            let keyword =
                self.tree.types.record(tag.ty.ty).map_or("enum", |it| if it.is_union { "union" } else { "struct" });
            Some(format!("write `{keyword} {name}`, or give the type a name with `typedef`"))
        } else if let Some((_, own)) = integer {
            Some(format!("OpenCL C calls it `{unsigned}{own}`"))
        } else if let Some(vector) = name.strip_prefix("make_").filter(|rest| builtins::named_type(rest).is_some()) {
            Some(format!("this is CUDA's: in OpenCL C, write a vector literal, `({vector})(...)`"))
        } else if name == "PI" {
            Some("OpenCL C calls it `M_PI_F`".into())
        } else if let Some(plain) = name.strip_suffix('f').filter(|plain| !builtins::find(plain).is_empty()) {
            Some(format!("write `{plain}`, which takes `float` too"))
        } else if self.definitions().get(&self.token(span).text).is_some_and(|&index| index > span.0) {
            Some("it is defined further down: move that up, or declare it before this".into())
        } else {
            self.similar(name, is_type).map(|similar| format!("did you mean `{similar}`?"))
        };
        (message, help)
    }

    /// If the name is OpenCL C's, why it is not here.
    fn lack(&self, name: &str) -> Option<(String, Option<String>)> {
        let newer = || {
            let help = "add `-cl-std=CL3.0` to the build options";
            Some((format!("`{name}` needs OpenCL C 2.0 or later"), Some(help.into())))
        };
        let lacking = |what: &str| Some((format!("`{name}` needs `{what}`, which the device does not have"), None));
        let atomic =
            name.strip_prefix("atomic_").filter(|&rest| rest == "flag" || builtins::named_type(rest).is_some());
        match (builtins::find(name).first(), builtins::named_type(name)) {
            (Some(builtin), _) => {
                builtin.need.names.iter().find(|it| !self.dialect.target.has(it)).map_or_else(newer, |it| lacking(it))
            }
            (_, Some(_)) => lacking(if name.starts_with("half") { "cl_khr_fp16" } else { "cl_khr_fp64" }),
            _ if atomic.is_some() && self.dialect.version < 200 => newer(),
            _ if name == "sampler_t" => lacking("__opencl_c_images"),
            _ => lacking(crate::types::Image::ALL.iter().find(|it| it.name() == name)?.need()),
        }
    }

    fn similar(&self, name: &str, is_type: bool) -> Option<String> {
        if !self.reporter.takes_suggestions() {
            return None;
        }
        let declared = self.scopes.all().filter(|(_, meaning)| !is_type || matches!(meaning, Meaning::Type(_)));
        let keywords = self.text.symbols.all().take_while(|it| it.is_keyword());
        let keywords = keywords.filter(|keyword| !is_type || keyword.starts_declaration());
        let symbols = declared.map(|(symbol, _)| symbol).chain(keywords).chain(self.input.macros.iter().copied());
        let functions = if is_type { Vec::new() } else { builtins::names() };
        let spellings =
            symbols.map(|symbol| self.text.symbols.text(symbol)).chain(functions.iter().map(String::as_str));
        nearest(name, spellings.chain(["__kernel", "__global", "__local", "__constant"])).map(ToString::to_string)
    }
}
