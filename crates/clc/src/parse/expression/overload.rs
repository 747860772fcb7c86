//! Chooses among the functions of one name. The best suits every argument at least as well as each other does.

use alloc::string::String;
use alloc::{format, vec::Vec};

use crate::builtins::Overload;
use crate::parse::operand::Operand;
use crate::parse::parser::Parser;
use crate::parse::state::{Arguments, Span};
use crate::tree::FunctionId;
use crate::types::{Scalar, Shape, Type};

#[derive(Clone)]
pub enum Callee {
    Own(FunctionId),
    Builtin(Overload),
}

/// How far an argument is from a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    Qualification,
    Promotion,
    Conversion,
    Widening,
    /// Of a pointer, with a warning. A function that needs one counts only if there is no other.
    Dubious,
}

struct Candidate {
    callee: Callee,
    parameters: Vec<Type>,
    /// For each argument, unless it cannot be converted.
    ranks: Vec<Option<Rank>>,
}

impl Candidate {
    fn is_as_good_as(&self, other: &Candidate) -> bool {
        self.ranks.iter().zip(&other.ranks).all(|(own, other)| own <= other)
    }
}

impl Parser<'_, '_> {
    fn rank(&self, (from, is_null): (Type, bool), to: Type) -> Option<Rank> {
        Some(match (self.tree.types.shape(from), self.tree.types.shape(to)) {
            _ if from == to || to == Type::ERROR => Rank::Exact,
            (Shape::Number(old, 1), Shape::Number(Scalar::Int, 1)) if old < Scalar::Int => Rank::Promotion,
            (Shape::Number(Scalar::Float, 1), Shape::Number(Scalar::Double, 1)) => Rank::Promotion,
            (Shape::Number(_, 1), Shape::Number(_, 1)) | (Shape::Pointer(_), Shape::Number(Scalar::Bool, _)) => {
                Rank::Conversion
            }
            (Shape::Number(_, 1), Shape::Number(..)) => Rank::Widening,
            (_, Shape::Pointer(_) | Shape::Event) if is_null => Rank::Conversion,
            (_, Shape::Sampler) if from.is_integer() => Rank::Conversion,
            (Shape::Pointer(old), Shape::Pointer(new)) if new.space.holds(old.space) => {
                let is_const_lost = old.is_const && !new.is_const && new.space != crate::types::Space::Constant;
                match old.ty == new.ty {
                    _ if is_const_lost || old.is_volatile && !new.is_volatile => Rank::Dubious,
                    true if old.space == new.space => Rank::Qualification,
                    true => Rank::Promotion,
                    false if old.ty == Type::VOID || new.ty == Type::VOID => Rank::Conversion,
                    false => Rank::Dubious,
                }
            }
            _ => return None,
        })
    }

    fn candidate(&self, callee: Callee, arguments: &Arguments) -> Candidate {
        let parameters: Vec<Type> = match &callee {
            Callee::Own(id) => self.tree.functions[*id].parameters.iter().map(|parameter| parameter.ty.ty).collect(),
            Callee::Builtin(overload) => overload.parameters.clone(),
        };
        let mut ranks: Vec<_> = arguments.iter().zip(&parameters).map(|(&from, &to)| self.rank(from, to)).collect();
        // Of two dubious pointers, the one to the right type is better.
        for ((rank, &(from, _)), &to) in ranks.iter_mut().zip(arguments).zip(&parameters) {
            let [old, new] = [from, to].map(|ty| self.tree.types.pointee(ty).map(|to| to.ty));
            if *rank == Some(Rank::Dubious) && old == new {
                *rank = Some(Rank::Widening);
            }
        }
        Candidate { callee, parameters, ranks }
    }

    fn candidates(&mut self, name: Span, arguments: &Arguments, is_narrowed: bool) -> Vec<Candidate> {
        let (symbol, types) = (self.token(name).text, arguments.iter().map(|&(ty, _)| ty).collect::<Vec<_>>());
        let mut callees: Vec<Callee> =
            self.functions.get(&symbol).into_iter().flatten().map(|&id| Callee::Own(id)).collect();
        for builtin in self.builtins_named(symbol).iter() {
            let overloads = builtin.overloads(&mut self.tree.types, self.dialect, &types, is_narrowed);
            callees.extend(overloads.into_iter().map(Callee::Builtin));
        }
        callees.into_iter().map(|callee| self.candidate(callee, arguments)).collect()
    }

    /// The function that a call means, or `None` after an error.
    pub(super) fn resolve(&mut self, name: Span, operands: &[Operand]) -> Option<Callee> {
        let symbol = self.token(name).text;
        let key = (symbol, operands.iter().map(|it| (it.ty.ty, self.is_null(it.node))).collect::<Arguments>());
        let own = self.functions.get(&symbol).and_then(|ids| ids.first().copied());
        let plain = own.filter(|&id| !self.tree.functions[id].is_overloadable);
        if let Some(overload) = self.resolved.get(&key).filter(|_| own.is_none()) {
            return Some(Callee::Builtin(overload.clone()));
        } else if let Some(id) = plain.filter(|_| self.builtins_named(symbol).is_empty()) {
            return Some(Callee::Own(id));
        }
        let mut viable = self.candidates(name, &key.1, true);
        viable.retain(|it| takes(it, operands.len()) && !it.ranks.contains(&None));
        // A prototype with no definition only repeats a built-in function, unless another unit can define it.
        if plain.is_some() && !self.dialect.options.is_for_linking && !self.definitions().contains_key(&symbol) {
            let same = viable.iter().skip(1).position(|it| it.parameters == viable[0].parameters);
            if let Some(index) = same.filter(|_| matches!(viable[0].callee, Callee::Own(_))) {
                return Some(viable.swap_remove(index + 1).callee);
            }
        }
        // A function that is not `overloadable` hides the built-in ones wherever it can be called.
        if let Some(id) = plain.filter(|_| viable.first().is_none_or(|first| matches!(first.callee, Callee::Own(_)))) {
            return Some(Callee::Own(id));
        } else if viable.iter().any(|it| !it.ranks.contains(&Some(Rank::Dubious))) {
            viable.retain(|it| !it.ranks.contains(&Some(Rank::Dubious)));
        }
        // Of two with the same parameters the first counts, which is the program's unless that only declares it.
        if own.is_some() && !self.definitions().contains_key(&symbol) {
            viable.sort_by_key(|it| matches!(it.callee, Callee::Own(_)));
        }
        let mut best: Vec<Candidate> = Vec::new();
        for candidate in viable {
            let beats = |it: &Candidate| {
                it.parameters == candidate.parameters || it.is_as_good_as(&candidate) && it.ranks != candidate.ranks
            };
            if !best.iter().any(beats) {
                best.retain(|it| !candidate.is_as_good_as(it) || it.ranks == candidate.ranks);
                best.push(candidate);
            }
        }
        match &best[..] {
            [] | [_, _, ..] if self.report_float(name, operands) => {}
            [] => self.report_mismatch(name, operands, &key.1),
            [Candidate { callee, .. }] => {
                if let Callee::Builtin(overload) = callee {
                    self.resolved.insert(key, overload.clone());
                }
                return Some(callee.clone());
            }
            _ => self.report_ambiguity(name, operands, &best),
        }
        None
    }

    fn signature(&self, name: Span, types: impl Iterator<Item = Type>) -> String {
        format!("{}({})", self.spelling(name), types.map(|ty| self.type_name(ty)).collect::<Vec<_>>().join(", "))
    }

    /// Reports a float that is given to a built-in function for integers, where a cast would not do what is meant.
    fn report_float(&mut self, name: Span, operands: &[Operand]) -> bool {
        let first = operands.first().map(|it| self.tree.types.pointee(it.ty.ty).unwrap_or(it.ty).ty);
        let help = match self.spelling(name) {
            _ if !first.and_then(Type::component).is_some_and(Scalar::is_float) => return false,
            "abs" => "for floating-point numbers, use `fabs`",
            "atomic_add" | "atomic_sub" | "atomic_min" | "atomic_max" | "atom_add" | "atom_sub" => {
                "with `-cl-std=CL3.0`, use `atomic_fetch_add` or the like on an `atomic_float`; before that, loop on \
                 `atomic_cmpxchg` of its bits"
            }
            _ => return false,
        };
        self.error(self.since(name), format!("`{}` takes only integers", self.spelling(name))).help(help);
        true
    }

    fn report_ambiguity(&mut self, name: Span, operands: &[Operand], best: &[Candidate]) {
        // The form that loses least of the arguments, and otherwise the plainest.
        let greatest = operands.iter().filter_map(|it| it.ty.ty.component()).max();
        let preference = |it: &&Candidate| {
            let own = it.parameters.iter().filter_map(|ty| ty.component()).max();
            (
                it.parameters.iter().filter(|ty| ty.is_vector()).count(),
                own != greatest,
                own != Some(Scalar::Float),
                own != Some(Scalar::Int),
            )
        };
        let Some(chosen) = best.iter().min_by_key(preference) else { return };
        let differs = |&(index, ty): &(usize, &Type)| {
            operands[index].ty.ty != *ty && best.iter().any(|it| it.parameters[index] != *ty)
        };
        let cast = |(index, &ty): (usize, &Type)| format!("argument {} with `({})`", index + 1, self.type_name(ty));
        let casts: Vec<String> = chosen.parameters.iter().enumerate().filter(differs).map(cast).collect();
        let help = format!(
            "to call `{}`, cast {}",
            self.signature(name, chosen.parameters.iter().copied()),
            casts.join(" and ")
        );
        let call = self.signature(name, operands.iter().map(|it| it.ty.ty));
        let error = self
            .error(self.since(name), format!("the call `{call}` is ambiguous: no form of the function suits it best"));
        error.help = (!casts.is_empty()).then_some(help);
    }

    fn report_mismatch(&mut self, name: Span, operands: &[Operand], arguments: &Arguments) {
        let all = self.candidates(name, arguments, false);
        let distance = |it: &&Candidate| {
            let widths =
                it.parameters.iter().zip(arguments).filter(|(to, (from, _))| to.width() != from.width()).count();
            (
                it.ranks.iter().filter(|rank| rank.is_none()).count(),
                widths,
                it.ranks.iter().map(|rank| rank.map_or(0, |it| it as u32)).sum::<u32>(),
            )
        };
        let call = self.signature(name, operands.iter().map(|it| it.ty.ty));
        let help = match all.iter().filter(|it| takes(it, operands.len())).min_by_key(distance) {
            Some(nearest) => {
                let form = self.signature(name, nearest.parameters.iter().copied());
                let wrong = nearest.ranks.iter().position(Option::is_none).unwrap_or(0);
                let advice =
                    arguments.get(wrong).and_then(|&(from, _)| self.conversion_help(from, nearest.parameters[wrong]));
                let advice = advice.filter(|_| self.tree.types.pointee(arguments[wrong].0).is_none());
                format!(
                    "the nearest is `{form}`{}",
                    advice.map_or(String::new(), |it| format!("; for argument {}, {it}", wrong + 1))
                )
            }
            None => match all.iter().min_by_key(|it| (it.parameters.len().abs_diff(operands.len()), distance(it))) {
                Some(nearest) => format!(
                    "it takes other numbers of arguments, as in `{}`",
                    self.signature(name, nearest.parameters.iter().copied())
                ),
                None => "the device does not have its types".into(),
            },
        };
        self.error(self.since(name), format!("there is no `{call}`")).help(help);
    }
}

fn takes(candidate: &Candidate, count: usize) -> bool {
    let is_variadic = matches!(&candidate.callee, Callee::Builtin(overload) if overload.is_variadic);
    candidate.parameters.len() == count || is_variadic && candidate.parameters.len() < count
}
