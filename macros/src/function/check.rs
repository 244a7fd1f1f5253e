//! The mistakes that show only when a function's parts are seen together.

use quote::ToTokens;
use syn::{Safety, Signature};

use super::parameter::Passing;
use super::{Function, Kind};
use crate::errors::{Errors, guess};
use crate::tokens;

/// Whether the server can call a function with this signature at all.
pub fn is_callable(signature: &Signature, errors: &mut Errors) -> bool {
    let before = errors.count();
    if !signature.generics.params.is_empty() {
        errors.at(
            &signature.generics,
            "a generic function has no one schema; write concrete types, and elide lifetimes",
        );
    } else if tokens::mentions(signature.output.to_token_stream(), "impl") {
        errors.at(
            &signature.output,
            "the return type gives the schema, so name it; for a future, write `async fn`",
        );
    }
    if let Safety::Unsafe(keyword) = &signature.safety {
        errors.at(keyword, "a client cannot uphold an `unsafe` function's conditions; check them inside a safe one");
    }
    errors.count() == before
}

impl Function {
    /// Reports mistakes, and drops the parts that would cause more messages about them.
    pub(super) fn check(&mut self, errors: &mut Errors) {
        self.check_names(errors);
        self.check_variables(errors);
        for parameter in &mut self.parameters {
            let is_argument = parameter.question.is_none() && parameter.schema.flatten.is_none();
            if let Some(completer) = parameter
                .completer
                .take_if(|_| self.kind == Kind::Tool || !is_argument)
            {
                errors.at(completer, "only a prompt's argument or a template's variable can be completed; remove `#[complete]`");
            }
            if let Some(header) = parameter
                .schema
                .key("x-mcp-header")
                .filter(|_| self.kind != Kind::Tool)
            {
                errors.at(
                    header,
                    "only a tool's argument can be mirrored in a header; remove `header`",
                );
            }
            self.is_callable &= parameter.passing != Passing::Impossible;
        }
        self.check_questions(errors);
    }

    fn check_names(&self, errors: &mut Errors) {
        let certain = self
            .parameters
            .iter()
            .filter(|p| p.conditions.is_empty() && p.schema.flatten.is_none());
        let names: Vec<_> = certain
            .filter_map(|p| Some((p.name.as_ref()?, p.question.is_some())))
            .collect();
        for (index, (name, is_answer)) in names.iter().enumerate() {
            if names[..index]
                .iter()
                .any(|(other, is)| other.value() == name.value() && is == is_answer)
            {
                errors.at(
                    name,
                    format!("two parameters are named `{}`; rename one", name.value()),
                );
            }
        }
    }

    /// The other direction, a parameter that is no variable, depends on the parameter's type.
    fn check_variables(&mut self, errors: &mut Errors) {
        let Some((uri, template)) = &self.settings.uri else {
            return;
        };
        if self.parameters.iter().any(|p| p.schema.flatten.is_some()) {
            return;
        }
        let names: Vec<_> = self
            .parameters
            .iter()
            .filter(|p| p.question.is_none())
            .map(|p| p.key())
            .collect();
        let variables: Vec<_> = template
            .variables()
            .iter()
            .map(|variable| variable.name.as_str())
            .collect();
        let unused: Vec<_> = names
            .iter()
            .map(String::as_str)
            .filter(|name| !variables.contains(name))
            .collect();
        let before = errors.count();
        for variable in variables
            .iter()
            .filter(|variable| !names.iter().any(|name| name == *variable))
        {
            let advice = guess(variable, &unused)
                .unwrap_or_else(|| format!("add `{variable}: String` to the function"));
            errors.at(
                uri,
                format!("the variable `{variable}` has no parameter; {advice}"),
            );
        }
        if errors.count() > before {
            self.settings.uri = None;
        }
    }

    fn check_questions(&mut self, errors: &mut Errors) {
        for (index, parameter) in self.parameters.iter().enumerate() {
            let Some(question) = &parameter.question else {
                continue;
            };
            let before = errors.count();
            let later = self.parameters[index..]
                .iter()
                .filter(|later| later.question.is_some());
            for later in
                later.filter(|later| tokens::uses(question.to_token_stream(), &later.local))
            {
                let message = format!(
                    "`{}` has no answer yet; move that parameter before this one",
                    later.local
                );
                errors.at(question, message);
            }
            self.is_callable &= errors.count() == before && !question.to_token_stream().is_empty();
        }
    }
}
