//! Reads the text of a URI template.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Operator, Part, UriTemplate, Variable};

pub(super) fn parse(text: &str) -> Result<UriTemplate, String> {
    let mut template = UriTemplate {
        parts: Vec::new(),
        variables: Vec::new(),
    };
    let mut rest = text;
    while !rest.is_empty() {
        let (literal, tail) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
        if !literal.is_empty() {
            check_literal(literal)?;
            template.parts.push(Part::Literal(literal.to_owned()));
        }
        let Some(opened) = tail.strip_prefix('{') else {
            break;
        };
        let (expression, tail) = opened
            .split_once('}')
            .ok_or("a `{` is never closed; add `}`")?;
        add_expression(&mut template, expression)?;
        rest = tail;
    }
    if template.parts.is_empty() {
        return Err("the URI is empty; write one such as `notes://{id}`".to_owned());
    }
    Ok(template)
}

fn check_literal(literal: &str) -> Result<(), String> {
    match literal
        .chars()
        .find(|c| c.is_control() || " \"<>\\^`|}".contains(*c))
    {
        Some('}') => Err("a `}` closes nothing; add `{`, or write it as `%7D`".to_owned()),
        Some(found) => Err(format!(
            "a URI cannot hold {found:?}; write it as `{}`",
            utf8_percent_encode(&found.to_string(), NON_ALPHANUMERIC)
        )),
        None => Ok(()),
    }
}

fn add_expression(template: &mut UriTemplate, expression: &str) -> Result<(), String> {
    let operator = match expression.chars().next() {
        Some('+') => Operator::Reserved,
        Some('#') => Operator::Fragment,
        Some('.') => Operator::Label,
        Some('/') => Operator::Segment,
        Some(';') => Operator::Parameter,
        Some('?') => Operator::Query,
        Some('&') => Operator::Continuation,
        _ => Operator::Simple,
    };
    let list = if operator == Operator::Simple {
        expression
    } else {
        &expression[1..]
    };
    let first = template.variables.len();
    for written in list.split(',') {
        let variable = variable(written, operator)?;
        if template
            .variables
            .iter()
            .any(|other| other.name == variable.name)
        {
            return Err(format!(
                "the variable `{}` appears twice; rename one",
                variable.name
            ));
        }
        template.variables.push(variable);
    }
    template
        .parts
        .push(Part::Expression(operator, first..template.variables.len()));
    Ok(())
}

fn variable(written: &str, operator: Operator) -> Result<Variable, String> {
    let (name, list, max_length) = match (written.strip_suffix('*'), written.split_once(':')) {
        (Some(name), _) => (name, true, None),
        (None, Some((name, digits))) => match digits.parse() {
            Ok(length @ 1..10_000) => (name, false, Some(length)),
            _ => return Err(format!("the length in `{written}` must be from 1 to 9999")),
        },
        (None, None) => (written, false, None),
    };
    // RFC 6570 has no hyphen in names, but servers ship them and nothing is ambiguous.
    let legal = |c: char| c.is_ascii_alphanumeric() || "_.-%".contains(c);
    if name.is_empty() || !name.chars().all(legal) {
        return Err(format!(
            "`{written}` is not a variable name; use letters, digits and `_`"
        ));
    }
    let optional = !matches!(operator, Operator::Simple | Operator::Reserved);
    Ok(Variable {
        name: name.to_owned(),
        optional,
        list,
        max_length,
    })
}
