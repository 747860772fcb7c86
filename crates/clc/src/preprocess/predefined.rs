//! The macros that are defined before the source starts.

use alloc::string::String;
use core::f64::consts;
use core::fmt::{Display, Write};

use crate::dialect::Dialect;

/// The date and time are fixed, so that the same source always gives the same module.
const ALWAYS: &str = r#"
#define __STDC__ 1
#define __STDC_VERSION__ 199901L
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __OPENCL_VERSION__ 300
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __kernel_exec(X, T) __kernel __attribute__((work_group_size_hint(X, 1, 1))) __attribute__((vec_type_hint(T)))
#define kernel_exec(X, T) __kernel_exec(X, T)
#define NULL ((void *)0)
#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-127 - 1)
#define SCHAR_MAX 127
#define SCHAR_MIN (-127 - 1)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32767 - 1)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 0xffffffff
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-0x7fffffffffffffffL - 1)
#define ULONG_MAX 0xffffffffffffffffUL
#define MAXFLOAT 0x1.fffffep127f
#define HUGE_VALF (__builtin_inff())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_astype(0x7fffffff, float))
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN 2147483647
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 1
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 2
#define CLK_ADDRESS_CLAMP 4
#define CLK_ADDRESS_REPEAT 6
#define CLK_ADDRESS_MIRRORED_REPEAT 8
#define CLK_FILTER_NEAREST 0x10
#define CLK_FILTER_LINEAR 0x20
"#;

const SINCE_2_0: &str = "
#define CLK_IMAGE_MEM_FENCE 4
#define ATOMIC_VAR_INIT(value) (value)
#define ATOMIC_FLAG_INIT 0
";

/// With the values of the host API, from 0x10b0 and 0x10d0.
const CHANNEL_ORDERS: &str =
    "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR";
const CHANNEL_TYPES: &str = "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 \
    UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT \
    FLOAT UNORM_INT24 UNORM_INT_101010_2";

const PROPERTIES: &str = "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON";
const HALF: &str = "3 11 4 16 (-4) (-13) 2 0x1.ffcp15h 0x1p-14h 0x1p-10h";
const FLOAT: &str = "6 24 38 128 (-37) (-125) 2 0x1.fffffep127f 0x1p-126f 0x1p-23f";
const DOUBLE: &str = "15 53 308 1024 (-307) (-1021) 2 0x1.fffffffffffffp1023 0x1p-1022 0x1p-52";

const CONSTANTS: [(&str, f64); 13] = [
    ("E", consts::E),
    ("LOG2E", consts::LOG2_E),
    ("LOG10E", consts::LOG10_E),
    ("LN2", consts::LN_2),
    ("LN10", consts::LN_10),
    ("PI", consts::PI),
    ("PI_2", consts::FRAC_PI_2),
    ("PI_4", consts::FRAC_PI_4),
    ("1_PI", consts::FRAC_1_PI),
    ("2_PI", consts::FRAC_2_PI),
    ("2_SQRTPI", consts::FRAC_2_SQRT_PI),
    ("SQRT2", consts::SQRT_2),
    ("SQRT1_2", consts::FRAC_1_SQRT_2),
];

pub fn text(dialect: Dialect) -> String {
    let Dialect { target, options, version, .. } = dialect;
    let mut text = String::from(ALWAYS) + if version >= 200 { SINCE_2_0 } else { "" };
    let mut define =
        |prefix: &str, name: &str, value: &dyn Display| _ = writeln!(text, "#define {prefix}{name} {value}");
    define("__OPENCL_C_VERSION__", "", &version);
    for (name, value) in [("1_0", 100), ("1_1", 110), ("1_2", 120), ("2_0", 200), ("3_0", 300)] {
        define("CL_VERSION_", name, &value);
    }
    for name in target.names.iter().filter(|name| version >= 300 || !name.starts_with("__opencl_c_")) {
        define(name, "", &1);
    }
    // These belong to extensions, which every version has.
    for name in target.names.iter().filter(|name| name.contains("_c_ext_") || name.contains("_c_integer_dot_")) {
        define(name, "", &1);
    }
    for (names, first) in [(CHANNEL_ORDERS, 0x10b0), (CHANNEL_TYPES, 0x10d0)] {
        names.split(' ').zip(first..).for_each(|(name, value): (_, u32)| define("CLK_", name, &value));
    }
    let formats = [
        (dialect.has_half, "HALF_", HALF, "_H", "h"),
        (true, "FLT_", FLOAT, "_F", "f"),
        (dialect.has_double, "DBL_", DOUBLE, "", ""),
    ];
    for (_, prefix, values, ending, suffix) in formats.into_iter().filter(|format| format.0) {
        PROPERTIES.split(' ').zip(values.split(' ')).for_each(|(name, value)| define(prefix, name, &value));
        for (name, value) in CONSTANTS {
            define("M_", &[name, ending].concat(), &format_args!("{value}{suffix}"));
        }
    }
    let is_relaxed = options.has("-cl-fast-relaxed-math");
    define("__FINITE_MATH_ONLY__", "", &u8::from(is_relaxed || options.has("-cl-finite-math-only")));
    for (is_defined, name, value) in [
        (!target.is_big_endian, "__ENDIAN_LITTLE__", "1"),
        (true, "__BYTE_ORDER__", if target.is_big_endian { "__ORDER_BIG_ENDIAN__" } else { "__ORDER_LITTLE_ENDIAN__" }),
        (is_relaxed, "__FAST_RELAXED_MATH__", "1"),
        (target.has("__opencl_c_images"), "__IMAGE_SUPPORT__", "1"),
        (dialect.has_double, "HUGE_VAL", "(__builtin_inf())"),
        (version == 100, "__ROUNDING_MODE__", "rte"),
    ] {
        if is_defined {
            define(name, "", &value);
        }
    }
    text
}
