//! The build options of the OpenCL specification, as clang arguments.
//!
//! Only known options reach clang: others could change its target or make it write files.

use crate::Error;

/// Options that clang takes under the same name.
const FORWARDED: &[&str] = &[
    "-w",
    "-Werror",
    "-cl-single-precision-constant",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-uniform-work-group-size",
];

/// Options that only permit something, or ask for what is always done. They do not change the module.
const IGNORED: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    "-cl-unsafe-math-optimizations",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
];

const STANDARDS: &[&str] = &["CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"];

/// Checked build options. The default is OpenCL C 1.2 with no definitions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) arguments: Vec<String>,
    standard: Option<String>,
    pub(crate) debug_info: bool,
}

impl Options {
    /// Reads options as `clBuildProgram` takes them, such as `-D N=4 -I "my headers" -cl-std=CL3.0`.
    pub fn parse(text: &str) -> Result<Options, Error> {
        Options::from_words(split(text)?)
    }

    /// Reads options that are already split into words, as on a command line.
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Result<Options, Error> {
        let mut options = Options::default();
        let mut words = words.into_iter().map(Into::<String>::into);
        while let Some(word) = words.next() {
            match word.split_at_checked(2) {
                Some(("-D" | "-U" | "-I", "")) => match words.next().filter(|value| !value.is_empty()) {
                    Some(value) => options.arguments.push(word + &value),
                    None => return Err(Error::InvalidOptions(format!("the build option `{word}` needs a value"))),
                },
                Some(("-D" | "-U" | "-I", _)) => options.arguments.push(word),
                Some(("-g", "")) => options.debug_info = true,
                _ if FORWARDED.contains(&word.as_str()) || is_warning_switch(&word) => options.arguments.push(word),
                _ if IGNORED.contains(&word.as_str()) => {}
                _ => options.standard = Some(standard(&word)?),
            }
        }
        Ok(options)
    }

    /// The language version, such as `CL1.2`.
    pub fn standard(&self) -> &str {
        self.standard.as_deref().unwrap_or("CL1.2")
    }
}

/// `-Wall` or `-Wno-unused`, but not `-Wp,...`, which carries arbitrary arguments.
fn is_warning_switch(word: &str) -> bool {
    word.starts_with("-W") && !word.contains(',')
}

fn standard(word: &str) -> Result<String, Error> {
    let Some(version) = word.strip_prefix("-cl-std=").map(str::to_ascii_uppercase) else {
        return Err(Error::InvalidOptions(format!("unknown build option `{word}`")));
    };
    if STANDARDS.contains(&version.as_str()) {
        return Ok(version);
    }
    Err(Error::InvalidOptions(format!("unknown language version in `{word}`; use one of {}", STANDARDS.join(", "))))
}

/// Splits at white space outside quotes. A backslash protects a quote, a space or another backslash.
///
/// The crates that split as a shell does would misread options that programs pass: they drop the quotes of `-DC=','` and
/// the backslashes of `-IC:\include`.
fn split(text: &str) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        match c {
            '\\' => word.get_or_insert_default().push(rest.next_if(|next| "\"' \\".contains(*next)).unwrap_or(c)),
            _ if quote == Some(c) => quote = None,
            // Single quotes inside a word are C's, as in `-DSEPARATOR=','`.
            '"' | '\'' if quote.is_none() && (c == '"' || word.as_deref().is_none_or(|start| start == "-I")) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    if quote.is_some() {
        return Err(Error::InvalidOptions(format!("a quote is never closed in the build options `{text}`")));
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_escapes_hold_words_together() {
        let options = Options::parse(r#" -I "a b"  -I'c d' -Ie\ f -D S=\"x\" -DC=',' -cl-mad-enable -w"#).unwrap();
        assert_eq!(options.arguments, ["-Ia b", "-Ic d", "-Ie f", "-DS=\"x\"", "-DC=','", "-w"]);
    }

    #[test]
    fn other_backslashes_stay() {
        assert_eq!(Options::parse(r"-IC:\include -DEND='\n'").unwrap().arguments, [r"-IC:\include", r"-DEND='\n'"]);
    }

    #[test]
    fn the_last_standard_counts() {
        assert_eq!(Options::default().standard(), "CL1.2");
        assert_eq!(Options::parse("-cl-std=CL1.1 -cl-std=CL3.0").unwrap().standard(), "CL3.0");
    }

    #[test]
    fn bad_options_are_named() {
        for bad in ["-o", "-D", "-cl-std=CL9.9", "-I \"open", "-Wp,-MD", "é"] {
            let message = Options::parse(bad).unwrap_err().to_string();
            assert!(message.contains(bad), "{message}");
        }
    }
}
