//! Each distinct spelling of a token, kept once and known by its number.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

macro_rules! known {
    ($($name:ident $text:literal)*) => {
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($name),* }

        const KNOWN: &[&str] = &[$($text),*];

        /// The spellings that the compiler looks for.
        #[allow(dead_code, reason = "the keywords of types are told apart by their order")]
        pub mod sym {
            $(pub const $name: super::Symbol = super::Symbol(super::Known::$name as u32);)*
        }
    };
}

known! {
    // Keywords, of which the first stretch can start a type and the second a declaration.
    VOID "void" BOOL "bool" CHAR "char" SHORT "short" INT "int" LONG "long" HALF "half" FLOAT "float" DOUBLE "double"
    SIGNED "signed" UNSIGNED "unsigned" COMPLEX "_Complex" STRUCT "struct" UNION "union" ENUM "enum"
    TYPEOF "__typeof__" CONST "const" VOLATILE "volatile" RESTRICT "restrict" GLOBAL "global" LOCAL "local"
    CONSTANT "constant" PRIVATE "private" GENERIC "generic" READ_ONLY "read_only" WRITE_ONLY "write_only"
    READ_WRITE "read_write" ALIGNAS "_Alignas" ATTRIBUTE "__attribute__"
    TYPEDEF "typedef" EXTERN "extern" STATIC "static" AUTO "auto" REGISTER "register" INLINE "inline" KERNEL "kernel"
    NORETURN "_Noreturn" STATIC_ASSERT "_Static_assert"
    IF "if" ELSE "else" FOR "for" WHILE "while" DO "do" SWITCH "switch" CASE "case" DEFAULT "default" BREAK "break"
    CONTINUE "continue" GOTO "goto" RETURN "return" SIZEOF "sizeof" ALIGNOF "_Alignof" VEC_STEP "vec_step" TRUE "true"
    FALSE "false" ASM "__asm__" SELECTION "_Generic" EXTENSION "__extension__"

    END "" OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}" DOT "."
    ARROW "->" INCREMENT "++" DECREMENT "--" AMPERSAND "&" STAR "*" PLUS "+" MINUS "-" TILDE "~" NOT "!" SLASH "/"
    PERCENT "%" SHIFT_LEFT "<<" SHIFT_RIGHT ">>" LESS "<" GREATER ">" LESS_EQUAL "<=" GREATER_EQUAL ">=" EQUAL "=="
    NOT_EQUAL "!=" CARET "^" BAR "|" AND "&&" OR "||" QUESTION "?" COLON ":" SEMICOLON ";" ELLIPSIS "..." ASSIGN "="
    STAR_ASSIGN "*=" SLASH_ASSIGN "/=" PERCENT_ASSIGN "%=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" SHIFT_LEFT_ASSIGN "<<="
    SHIFT_RIGHT_ASSIGN ">>=" AMPERSAND_ASSIGN "&=" CARET_ASSIGN "^=" BAR_ASSIGN "|=" COMMA "," HASH "#" PASTE "##"

    DEFINED "defined" VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__" ZERO "0" ONE "1"
}

/// Other spellings of keywords. Their symbols follow the known ones.
const ALIASES: [(&str, Symbol); 27] = [
    ("__global", sym::GLOBAL),
    ("__local", sym::LOCAL),
    ("__constant", sym::CONSTANT),
    ("__private", sym::PRIVATE),
    ("__generic", sym::GENERIC),
    ("__read_only", sym::READ_ONLY),
    ("__write_only", sym::WRITE_ONLY),
    ("__read_write", sym::READ_WRITE),
    ("__kernel", sym::KERNEL),
    ("__inline", sym::INLINE),
    ("__inline__", sym::INLINE),
    ("__restrict", sym::RESTRICT),
    ("__restrict__", sym::RESTRICT),
    ("__const", sym::CONST),
    ("__const__", sym::CONST),
    ("__volatile", sym::VOLATILE),
    ("__volatile__", sym::VOLATILE),
    ("__signed", sym::SIGNED),
    ("__signed__", sym::SIGNED),
    ("__typeof", sym::TYPEOF),
    ("__attribute", sym::ATTRIBUTE),
    ("__alignof", sym::ALIGNOF),
    ("__alignof__", sym::ALIGNOF),
    ("__asm", sym::ASM),
    ("_Bool", sym::BOOL),
    ("__fp16", sym::HALF),
    ("__complex__", sym::COMPLEX),
];

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The keyword that this is another spelling of, or else itself.
    pub fn canonical(self) -> Symbol {
        ALIASES.get(self.index().wrapping_sub(KNOWN.len())).map_or(self, |&(_, keyword)| keyword)
    }

    pub fn is_keyword(self) -> bool {
        self < sym::END
    }

    /// Whether it is a keyword of a declaration that C leaves free as a name.
    pub fn is_only_opencl(self) -> bool {
        matches!(self, sym::HALF | sym::KERNEL) || (sym::GLOBAL..=sym::READ_WRITE).contains(&self)
    }

    pub fn starts_type(self) -> bool {
        self <= sym::ATTRIBUTE
    }

    pub fn starts_declaration(self) -> bool {
        self <= sym::STATIC_ASSERT
    }

    /// How tightly a binary operator binds, from 1 for `,` through 2 for assignments and 3 for `?`.
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            sym::COMMA => 1,
            _ if (sym::ASSIGN..=sym::BAR_ASSIGN).contains(&self) => 2,
            sym::QUESTION => 3,
            sym::OR => 4,
            sym::AND => 5,
            sym::BAR => 6,
            sym::CARET => 7,
            sym::AMPERSAND => 8,
            sym::EQUAL | sym::NOT_EQUAL => 9,
            sym::LESS | sym::GREATER | sym::LESS_EQUAL | sym::GREATER_EQUAL => 10,
            sym::SHIFT_LEFT | sym::SHIFT_RIGHT => 11,
            sym::PLUS | sym::MINUS => 12,
            sym::STAR | sym::SLASH | sym::PERCENT => 13,
            _ => return None,
        })
    }
}

pub struct Symbols {
    bytes: Vec<u8>,
    /// Where each spelling starts, and where the last ends.
    starts: Vec<usize>,
    table: HashTable<Symbol>,
    hasher: DefaultHashBuilder,
}

impl Default for Symbols {
    fn default() -> Self {
        let table = HashTable::with_capacity(1500);
        let mut symbols = Symbols { bytes: Vec::new(), starts: [0].into(), table, hasher: Default::default() };
        for text in KNOWN.iter().copied().chain(ALIASES.map(|(text, _)| text)) {
            symbols.intern(text.as_bytes());
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &[u8]) -> Symbol {
        let Symbols { bytes, starts, table, hasher } = self;
        let (hash, new) = (hasher.hash_one(text), Symbol(starts.len() as u32 - 1));
        let spelling = |symbol: &Symbol| &bytes[starts[symbol.index()]..starts[symbol.index() + 1]];
        if let Some(&known) = table.find(hash, |symbol| spelling(symbol) == text) {
            return known;
        }
        table.insert_unique(hash, new, |symbol| hasher.hash_one(spelling(symbol)));
        bytes.extend_from_slice(text);
        starts.push(bytes.len());
        new
    }

    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.bytes[self.starts[symbol.index()]..self.starts[symbol.index() + 1]]
    }

    /// Only a string, a character or a stray byte can fail to be UTF-8.
    pub fn text(&self, symbol: Symbol) -> &str {
        core::str::from_utf8(self.bytes(symbol)).unwrap_or("\u{fffd}")
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.starts.len() as u32 - 1).map(Symbol)
    }
}
