//! The build options that change what a program does and leave no trace in its instructions.

/// Whether a launch's local size must divide its global size.
#[derive(Clone, Copy, PartialEq)]
pub enum Groups {
    Uniform,
    NonUniform,
}

/// What becomes of subnormal results.
#[derive(Clone, Copy, PartialEq)]
pub enum Subnormals {
    Flushed,
    /// Whatever a later link asks: the code is from a library that was made without `-enable-link-options`.
    Kept,
}

/// `None` is what no compilation or link has decided yet.
#[derive(Clone, Copy, Default)]
pub struct Behaviour {
    pub groups: Option<Groups>,
    pub subnormals: Option<Subnormals>,
}

pub fn has_option(options: &str, option: &str) -> bool {
    options.split_whitespace().any(|word| word == option)
}

impl Behaviour {
    /// After a compilation or build with `options`, in a language whose groups are `usual`.
    pub fn compiled(self, options: &str, usual: Groups) -> Behaviour {
        let asked = has_option(options, "-cl-uniform-work-group-size").then_some(Groups::Uniform);
        Behaviour { groups: asked.or(self.groups).or(Some(usual)), ..self.flushing_if_asked(options) }
    }

    /// Of modules that are linked with `options`. Each may do only what all of them allow.
    pub fn linked(inputs: &[Behaviour], options: &str) -> Behaviour {
        let is_uniform = inputs.iter().any(|input| input.groups == Some(Groups::Uniform));
        let each = || inputs.iter().map(|input| input.flushing_if_asked(options).subnormals);
        let is_sealed = has_option(options, "-create-library") && !has_option(options, "-enable-link-options");
        let subnormals = if each().all(|it| it == Some(Subnormals::Flushed)) {
            Some(Subnormals::Flushed)
        } else {
            (is_sealed || each().any(|it| it == Some(Subnormals::Kept))).then_some(Subnormals::Kept)
        };
        Behaviour { groups: Some(if is_uniform { Groups::Uniform } else { Groups::NonUniform }), subnormals }
    }

    fn flushing_if_asked(self, options: &str) -> Behaviour {
        let asked = has_option(options, "-cl-denorms-are-zero").then_some(Subnormals::Flushed);
        Behaviour { subnormals: self.subnormals.or(asked), ..self }
    }
}
