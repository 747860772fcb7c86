//! What a source may ask of the compiler. Past any of these it gets an error that names the limit.
//!
//! Parentheses, operators, blocks and `else if` nest without limit, since nothing recurses on them. Calls of macros
//! do too, until they have copied [`EXPANSION`] tokens, which takes thousands of levels.

/// The bytes of source, counting a header each time that it is included.
pub const SOURCE_BYTES: usize = 1 << 27;
/// How many times `#include` may read a file.
pub const INCLUDES: usize = 1 << 16;
/// How deeply `#include` may nest.
pub const INCLUDE_DEPTH: usize = 200;
/// The tokens of a program after preprocessing. A long one counts once more for every 32 bytes.
pub const TOKENS: usize = 1 << 23;
/// The tokens that macros may copy, and the bytes that `#` and `##` may make, in all.
pub const EXPANSION: usize = 1 << 25;
/// How deeply types, lists of initial values, statement expressions, declarations in a `for`, and the expressions in
/// those may be written inside one another. Each counts as one, so `({ int x = ...; })` takes two.
pub const NESTING: u32 = 72;
/// The pointers, arrays and structs on the way from a type to its innermost part.
pub const TYPE_DEPTH: u32 = 64;
/// The bytes of one type.
pub const TYPE_BYTES: u64 = u32::MAX as u64;
/// The members of one struct or union.
pub const MEMBERS: usize = 8000;
/// The parameters of one function, and the arguments of one call.
pub const PARAMETERS: usize = 1024;
/// The values in all of a program's initialisers and strings.
pub const INITIAL_VALUES: usize = 1 << 22;
/// The bytes of one name, a file's too.
pub const NAME_BYTES: usize = 4096;
/// The errors that one build reports before it stops. It reports as many warnings, and says so if it has more.
pub const ERRORS: usize = 2000;
/// The `overloadable` functions of one name.
pub const OVERLOADS: usize = 1024;
