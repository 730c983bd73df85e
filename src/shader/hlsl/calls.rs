//! Calls: choosing an overload, and passing arguments.

use super::typing::{SPLAT, conversion_cost};
use super::{Argument, Expr, ExprKind, Function, Parser, Type, intrinsics};
use crate::Result;
use crate::shader::lexer::Token;

/// How poorly `arguments` suit `function`, if they do at all.
fn cost(function: &Function, arguments: &[Expr]) -> Option<usize> {
    if function.defaults.get(arguments.len()..)?.iter().any(Option::is_none) {
        return None;
    }
    let costs = function.parameters.iter().zip(arguments).map(|(parameter, argument)| {
        let inward = if parameter.modifiers.reads() { conversion_cost(&argument.ty, &parameter.ty)? } else { 0 };
        let outward = if parameter.modifiers.is_out { conversion_cost(&parameter.ty, &argument.ty)? } else { 0 };
        Some(inward + outward)
    });
    costs.sum()
}

impl<'a> Parser<'a, '_> {
    pub(super) fn is_function(&self, name: &str) -> bool {
        self.names.tables().iter().any(|table| table.functions.contains_key(name))
            || intrinsics::names().any(|known| known == name)
    }

    pub(super) fn call(&mut self, name: Token<'a>, arguments: Vec<Expr>) -> Result<Expr> {
        let span = name.span.to(self.previous().span);
        let is_intrinsic = intrinsics::names().any(|known| known == name.text);
        let overloads =
            if is_intrinsic && self.names.in_library { Vec::new() } else { self.names.functions(name.text) };
        self.context.sources.spend_steps(overloads.len() * arguments.len(), span)?;
        let costs = overloads.iter().filter_map(|&index| Some((cost(&self.unit.functions[index], &arguments)?, index)));
        // An intrinsic fits any shape, so it gives way only to a function that needs no change of shape.
        let best = costs.min_by_key(|(cost, _)| *cost).filter(|(cost, _)| !is_intrinsic || *cost < SPLAT);
        let Some((_, index)) = best else {
            if is_intrinsic {
                return self.intrinsic(name, arguments, span);
            }
            let takes = |&index: &usize| {
                let types: Vec<_> =
                    self.unit.functions[index].parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
                format!("({})", types.join(", "))
            };
            let signatures: Vec<_> = overloads.iter().take(4).map(takes).collect();
            // Unity may have an overload that the stand-in lacks.
            self.excusable =
                self.names.library.functions.contains_key(name.text) && name.text.starts_with(char::is_uppercase);
            return Err(self.mismatch(name, &arguments).help(format!("it takes {}", signatures.join(" or "))));
        };
        self.wanted.push(index);
        let mut passed = Vec::with_capacity(arguments.len());
        for (n, argument) in arguments.into_iter().enumerate() {
            let parameter = &self.unit.functions[index].parameters[n];
            let (ty, modifiers) = (parameter.ty.clone(), parameter.modifiers);
            passed.push(if modifiers.is_out {
                self.write(&argument)?;
                let between =
                    |from: &Type, to| Self::reshaped(Expr::new(ExprKind::Current, from.clone(), argument.span), to);
                let (input, output) =
                    (modifiers.reads().then(|| between(&argument.ty, &ty)), between(&ty, &argument.ty));
                Argument::Out { target: argument, input: input.map(Box::new), output: Box::new(output) }
            } else {
                Argument::In(Self::reshaped(argument, &ty))
            });
        }
        Ok(Expr::new(ExprKind::Call(index, passed), self.unit.functions[index].result.ty.clone(), span))
    }
}
