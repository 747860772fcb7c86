//! Spells out the signatures of the table, which are written as `result parameter parameter...`.
//!
//! | Word | Type |
//! |---|---|
//! | `T`, `S` | The row's scalar at the row's width, and alone |
//! | `I`, `U`, `W` | `T`'s signed and unsigned integers, and those of twice the size |
//! | `R` | What comparing two `T`s gives |
//! | `M` | A vector of `S` that is as wide as the first argument |
//! | `N` | The argument's own type, if that is an integer |
//! | `int#`, `%#` | That scalar, or the one in the function's name, at the row's width |
//! | `A`, `flag` | The atomic type of `S`, and `atomic_flag` |
//! | `gl*T`, `gl&T`, `gl!T` | A pointer to `T`, `const T` or `volatile T`, by its spaces' initials (`x`: generic) |
//! | `rx:134` | An image that is read-only (`r`), write-only (`w`) or both (`x`), of the kinds with these numbers |
//! | `int@`, `float@` | The coordinates of a pixel of the image |
//! | `...` | Any more arguments |

use alloc::vec::Vec;

use super::row::Builtin;
use crate::dialect::Dialect;
use crate::types::{Access, Image, Qualified, Scalar, Shape, Space, Type, Types, WIDTHS};

const SPACES: [(char, Space); 5] =
    [('g', Space::Global), ('l', Space::Local), ('p', Space::Private), ('c', Space::Constant), ('x', Space::Generic)];
const ACCESSES: [(char, Access); 3] = [('r', Access::Read), ('w', Access::Write), ('x', Access::ReadWrite)];

/// One signature of a built-in function.
#[derive(Clone)]
pub struct Overload {
    pub builtin: Builtin,
    /// What `T` stands for.
    pub(super) generic: Type,
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

/// The scalar or vector with a name such as `uint4`.
pub fn named_type(name: &str) -> Option<Type> {
    let (scalar, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    let width = if digits.is_empty() { 1 } else { digits.parse().ok().filter(|width| WIDTHS[1..].contains(width))? };
    Some(Type::number(Scalar::numbers().find(|known| known.name() == scalar)?, width))
}

struct Context<'a> {
    types: &'a mut Types,
    dialect: Dialect<'a>,
    target: Scalar,
    scalar: Scalar,
    width: u8,
    first: Type,
}

impl Context<'_> {
    /// The type that a word stands for. Of a choice of spaces or images it takes the argument's, if that is one.
    fn resolve(&mut self, word: &str, argument: Type) -> Option<Type> {
        let (scalar, generic) = (self.scalar, Type::number(self.scalar, self.width));
        Some(match word {
            "T" => generic,
            "S" => Type::scalar(scalar),
            "I" | "U" => generic.of(scalar.with_sign(word == "I")),
            "W" => generic.of(Scalar::integer(2 * scalar.bytes(), scalar.is_signed())),
            "R" => generic.relation(),
            "M" => generic.with_width(if matches!(self.first.width(), 1 | 3) { 2 } else { self.first.width() }),
            "N" if argument.is_integer() => argument,
            "N" => Type::INT,
            "%#" => generic.of(self.target),
            "A" => self.types.intern(Shape::Atomic(scalar)),
            "flag" => self.types.intern(Shape::AtomicFlag),
            "void" => Type::VOID,
            "bool" => Type::BOOL,
            "sampler" => Type::SAMPLER,
            "event" => Type::EVENT,
            "size_t" | "ptrdiff_t" => self.types.address(word == "ptrdiff_t"),
            _ => match word
                .find(['*', '&', '!', ':', '#', '@'])
                .map(|at| (&word[..at], &word[at..=at], &word[at + 1..]))
            {
                Some((name, "#", _)) => named_type(name)?.with_width(self.width),
                Some((name, "@", _)) => {
                    let axes = if let Shape::Image(image, _) = self.types.shape(self.first) { image.axes() } else { 2 };
                    named_type(name)?.with_width(axes.next_power_of_two())
                }
                Some((accesses, ":", kinds)) => self.image(accesses, kinds, argument)?,
                Some((spaces, mark, pointee)) => self.pointer(spaces, mark, pointee, argument)?,
                None => named_type(word)?,
            },
        })
    }

    fn image(&mut self, accesses: &str, kinds: &str, argument: Type) -> Option<Type> {
        let given =
            if let Shape::Image(image, access) = self.types.shape(argument) { Some((image, access)) } else { None };
        let kinds =
            Image::ALL.into_iter().zip('0'..).filter(|&(_, digit)| kinds.contains(digit)).map(|(image, _)| image);
        let accesses = ACCESSES.into_iter().filter(|&(letter, _)| accesses.contains(letter)).map(|(_, access)| access);
        let shape = Shape::Image(prefer(kinds, given.map(|it| it.0))?, prefer(accesses, given.map(|it| it.1))?);
        Some(self.types.intern(shape))
    }

    fn pointer(&mut self, spaces: &str, mark: &str, pointee: &str, argument: Type) -> Option<Type> {
        let is_allowed = |space| space != Space::Generic || self.dialect.has_generic;
        let spaces = SPACES.into_iter().filter(|&(letter, space)| spaces.contains(letter) && is_allowed(space));
        let given = self.types.pointee(argument).map(|to| to.space);
        let distance = |&space: &Space| (Some(space) != given, !given.is_some_and(|given| space.holds(given)));
        let space = spaces.map(|(_, space)| space).min_by_key(distance)?;
        let ty = self.resolve(pointee, Type::VOID)?;
        Some(self.types.pointer(Qualified { is_const: mark == "&", is_volatile: mark == "!", ..ty.in_space(space) }))
    }
}

/// The wanted one if it is among the choices, and otherwise the first.
fn prefer<T: PartialEq + Copy>(choices: impl Iterator<Item = T>, wanted: Option<T>) -> Option<T> {
    choices.min_by_key(|&choice| Some(choice) != wanted)
}

impl Builtin {
    /// Adds the function's signatures. With `is_narrowed`, only those that take this many arguments and can suit their
    /// widths.
    pub fn overloads(
        self,
        types: &mut Types,
        dialect: Dialect,
        arguments: &[Type],
        is_narrowed: bool,
    ) -> Vec<Overload> {
        let exists =
            |scalar| (scalar != Scalar::Half || dialect.has_half) && (scalar != Scalar::Double || dialect.has_double);
        let first = arguments.first().copied().unwrap_or(Type::VOID);
        let mut context = Context { types, dialect, target: self.target, scalar: Scalar::Int, width: 1, first };
        let mut overloads = Vec::new();
        for signature in self.row.signatures {
            let (signature, is_variadic) = signature.strip_suffix(" ...").map_or((*signature, false), |it| (it, true));
            let words: Vec<&str> = signature.split(' ').collect();
            if is_narrowed && !is_variadic && words.len() != 1 + arguments.len() {
                continue;
            }
            let vector =
                words[1..].iter().zip(arguments).find(|(word, ty)| **word == "T" && ty.is_vector() && is_narrowed);
            let width = self.width.or(vector.map(|(_, ty)| ty.width()));
            for &scalar in
                self.row.scalars.iter().filter(|&&it| exists(it) && self.scalar.is_none_or(|only| only == it))
            {
                for &width in self.row.widths.iter().filter(|&&it| width.is_none_or(|width| width == it)) {
                    (context.scalar, context.width) = (scalar, width);
                    let given = [Type::VOID].iter().chain(arguments).chain(core::iter::repeat(&Type::VOID));
                    let resolved: Option<Vec<Type>> =
                        words.iter().zip(given).map(|(word, &ty)| context.resolve(word, ty)).collect();
                    if let Some(mut parameters) = resolved {
                        let (generic, result) = (Type::number(scalar, width), parameters.remove(0));
                        overloads.push(Overload { builtin: self, generic, result, parameters, is_variadic });
                    }
                }
            }
        }
        overloads
    }
}
