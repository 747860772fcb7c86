//! The build options of the OpenCL specification.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// The options that take no value. Those that only permit a loss of precision lose none.
const SWITCHES: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-unsafe-math-optimizations",
    "-g",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
    "-w",
];

const STANDARDS: [(&str, u32); 5] = [("CL1.0", 100), ("CL1.1", 110), ("CL1.2", 120), ("CL2.0", 200), ("CL3.0", 300)];

/// Checked build options. The default is a whole program in OpenCL C 1.2, with no definitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// `-D` and `-U` in their order, as the directives that they stand for.
    pub(crate) directives: Vec<String>,
    pub(crate) folders: Vec<String>,
    pub(crate) is_for_linking: bool,
    pub(crate) keeps_renumbered_lines: bool,
    switches: Vec<String>,
    version: u32,
}

/// A build option that is unknown or incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidOptions(String);

impl fmt::Display for InvalidOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for InvalidOptions {}

impl Default for Options {
    fn default() -> Self {
        Options {
            directives: Vec::new(),
            folders: Vec::new(),
            is_for_linking: false,
            keeps_renumbered_lines: false,
            switches: Vec::new(),
            version: 120,
        }
    }
}

impl Options {
    /// Reads options as `clBuildProgram` takes them, such as `-D N=4 -I "my headers" -cl-std=CL3.0`.
    pub fn parse(text: &str) -> Result<Options, InvalidOptions> {
        Options::from_words(split(text)?)
    }

    /// Reads options that are already split into words, as on a command line.
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Result<Options, InvalidOptions> {
        let mut options = Options::default();
        let mut words = words.into_iter().map(Into::<String>::into);
        while let Some(word) = words.next() {
            match word.split_at_checked(2) {
                Some((option @ ("-D" | "-U" | "-I"), "")) => match words.next().filter(|value| !value.is_empty()) {
                    Some(value) => options.add(option, &value),
                    None => return Err(InvalidOptions(format!("the build option `{word}` needs a value"))),
                },
                Some((option @ ("-D" | "-U" | "-I"), value)) => options.add(option, value),
                Some(("-W", name)) if !name.contains(',') => options.switches.push(word),
                _ if SWITCHES.contains(&word.as_str()) => options.switches.push(word),
                _ => options.version = version(&word)?,
            }
        }
        Ok(options)
    }

    fn add(&mut self, option: &str, value: &str) {
        let line = value.lines().next().unwrap_or_default();
        match (option, line.split_once('=').unwrap_or((line, "1"))) {
            ("-D", (name, body)) => self.directives.push(format!("#define {name} {body}")),
            ("-U", _) => self.directives.push(format!("#undef {line}")),
            _ => self.folders.push(value.into()),
        }
    }

    /// Compiles one unit of several, as `clCompileProgram` does. What it defines without `static` is exported, and what
    /// it only declares is imported. Otherwise a module holds only what its kernels reach, and must define all of that.
    #[must_use]
    pub fn for_linking(self) -> Options {
        Options { is_for_linking: true, ..self }
    }

    /// The same as `-g`: adds the scopes and the types of variables, which the debugger and the checker show. A module
    /// always has its lines and its variables' names.
    #[must_use]
    pub fn with_debug_info(mut self) -> Options {
        self.switches.push("-g".into());
        self
    }

    /// Keeps the text of the lines that `#line` has renumbered, as `-g` does. It is not a stable interface.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping_renumbered_lines(self) -> Options {
        Options { keeps_renumbered_lines: true, ..self }
    }

    /// The language version as `__OPENCL_C_VERSION__` gives it, such as 120.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Whether an option that takes no value was given, such as `-cl-denorms-are-zero`, which is the runtime's to obey.
    pub fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|given| given == switch)
    }

    /// Whether the warning of this name is an error, or `None` if it is turned off. The last switch counts.
    pub(crate) fn is_warning_fatal(&self, name: &str) -> Option<bool> {
        let (mut is_on, mut all_are_fatal, mut is_fatal) = (true, false, None);
        for switch in self.switches.iter().filter_map(|switch| switch.strip_prefix("-W")) {
            let (switch, is_wanted) = switch.strip_prefix("no-").map_or((switch, true), |rest| (rest, false));
            match switch {
                "error" => all_are_fatal = is_wanted,
                _ if switch == name || switch == "everything" => is_on = is_wanted,
                _ if switch.strip_prefix("error=") == Some(name) => is_fatal = Some(is_wanted),
                _ => {}
            }
        }
        (is_on && !self.has("-w")).then_some(is_fatal.unwrap_or(all_are_fatal))
    }
}

fn version(word: &str) -> Result<u32, InvalidOptions> {
    let name = word.strip_prefix("-cl-std=").ok_or_else(|| InvalidOptions(format!("unknown build option `{word}`")))?;
    let found = STANDARDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, version)| version).ok_or_else(|| {
        let known = STANDARDS.map(|(name, _)| name).join(", ");
        InvalidOptions(format!("unknown language version in `{word}`; use one of {known}"))
    })
}

/// Splits at white space outside quotes. A backslash protects a quote, a space or another backslash.
///
/// The crates that split as a shell does would misread options that programs pass: they drop the quotes of `-DC=','` and
/// the backslashes of `-IC:\include`.
fn split(text: &str) -> Result<Vec<String>, InvalidOptions> {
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
        return Err(InvalidOptions(format!("a quote is never closed in the build options `{text}`")));
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn quotes_and_escapes_hold_words_together() {
        let options = Options::parse(r#" -I "a b"  -I'c d' -Ie\ f -D S=\"x\" -DC=',' -DN -UM -w"#).unwrap();
        assert_eq!(options.folders, ["a b", "c d", "e f"]);
        assert_eq!(options.directives, ["#define S \"x\"", "#define C ','", "#define N 1", "#undef M"]);
    }

    #[test]
    fn other_backslashes_stay() {
        let options = Options::parse(r"-IC:\include -DEND='\n'").unwrap();
        assert_eq!([&options.folders[0], &options.directives[0]], [r"C:\include", r"#define END '\n'"]);
    }

    #[test]
    fn the_last_standard_counts() {
        assert_eq!(Options::default().version(), 120);
        assert_eq!(Options::parse("-cl-std=CL1.1 -cl-std=cl3.0").unwrap().version(), 300);
    }

    #[test]
    fn bad_options_are_named() {
        for bad in ["-o", "-D", "-cl-std=CL9.9", "-I \"open", "-Wp,-MD", "é"] {
            let message = Options::parse(bad).unwrap_err().to_string();
            assert!(message.contains(bad), "{message}");
        }
    }

    #[test]
    fn warning_switches_apply_by_name() {
        let fatal = |text| Options::parse(text).unwrap().is_warning_fatal("format");
        assert_eq!(fatal("-Wall -Wno-unused"), Some(false));
        assert_eq!(fatal("-Werror"), Some(true));
        assert_eq!(fatal("-Wno-error=format -Werror"), Some(false));
        assert_eq!(fatal("-Werror -Wno-format"), None);
        assert_eq!(fatal("-w -Werror"), None);
    }
}
