//! The options of `#[mcp_tool]`, `#[mcp_resource]` and `#[mcp_prompt]`.

use mcpwright_contract::name::check_tool_name;
use mcpwright_contract::uri_template::UriTemplate;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lit, LitStr, parse_quote};

use super::Kind;
use crate::errors::Errors;
use crate::literal::{literal, nested, typed};
use crate::options::{self, Entry};

const COMMON: [&str; 6] = ["name", "title", "description", "icon", "meta", "scopes"];
const TOOL: [&str; 6] = [
    "read_only",
    "destructive",
    "idempotent",
    "open_world",
    "timeout",
    "task",
];
const RESOURCE: [&str; 10] = [
    "uri",
    "mime_type",
    "size",
    "audience",
    "priority",
    "last_modified",
    "cache_ttl",
    "cache_public",
    "list",
    "authorize",
];

pub struct Settings {
    pub name: LitStr,
    /// `None` for a tool or a prompt, and when it is missing or wrong.
    pub uri: Option<(LitStr, UriTemplate)>,
    /// Members of the definition, and of its `annotations`, each a name and a `Literal`.
    pub members: Vec<(&'static str, TokenStream)>,
    pub annotations: Vec<(&'static str, TokenStream)>,
    /// Calls of `Route`'s builder methods.
    pub calls: Vec<TokenStream>,
    /// A builder method that takes a function, and that function.
    pub hooks: Vec<(Ident, Expr)>,
    pub is_task: bool,
}

impl Settings {
    pub fn parse(kind: Kind, tokens: TokenStream, function: &Ident, errors: &mut Errors) -> Self {
        let own: &[&str] = match kind {
            Kind::Tool => &TOOL,
            Kind::Resource => &RESOURCE,
            Kind::Prompt => &[],
        };
        let before = errors.count();
        let owner = format!("#[{}]", kind.attribute());
        let entries = options::parse(tokens, &owner, &[&COMMON, own].concat(), errors);
        let find = |name: &str| entries.iter().find(|entry| entry.key == name);
        if kind == Kind::Resource && find("uri").is_none() && errors.count() == before {
            errors.at(
                function,
                "a resource needs a URI; write `#[mcp_resource(uri = \"notes://{id}\")]`",
            );
        }
        let mut settings = Self {
            name: LitStr::new(&function.unraw().to_string(), function.span()),
            uri: None,
            members: Vec::new(),
            annotations: Vec::new(),
            calls: Vec::new(),
            hooks: Vec::new(),
            is_task: false,
        };
        for entry in &entries {
            settings.add(entry, errors);
        }
        settings.cache(find("cache_ttl"), find("cache_public"), errors);
        settings.check(kind, find("name").is_some(), errors);
        settings
    }

    fn add(&mut self, entry: &Entry, errors: &mut Errors) -> Option<()> {
        match entry.name().as_str() {
            "name" => self.name = entry.text("name", errors)?,
            "title" => self.members.push(("title", text(entry, errors)?)),
            "description" => self.members.push(("description", text(entry, errors)?)),
            "mime_type" => self.members.push(("mimeType", text(entry, errors)?)),
            "last_modified" => self
                .annotations
                .push(("lastModified", text(entry, errors)?)),
            "icon" => self.members.push((
                "icons",
                literal(&entry.expression(" = \"https://…\"", errors)?),
            )),
            "meta" => self.members.push((
                "_meta",
                literal(&entry.expression(" = json!({…})", errors)?),
            )),
            "size" => self.members.push((
                "size",
                typed(entry.expression(" = 1024", errors)?, quote!(u64)),
            )),
            "read_only" => self.hint("readOnlyHint", entry, errors)?,
            "destructive" => self.hint("destructiveHint", entry, errors)?,
            "idempotent" => self.hint("idempotentHint", entry, errors)?,
            "open_world" => self.hint("openWorldHint", entry, errors)?,
            "audience" => self
                .annotations
                .push(("audience", audience(entry, errors)?)),
            "priority" => self
                .annotations
                .push(("priority", priority(entry, errors)?)),
            "uri" => self.uri(entry, errors)?,
            "task" => self.task(entry, errors)?,
            "scopes" => {
                let scopes = list(entry, " = [\"notes:read\"]", errors)?;
                self.calls
                    .push(quote_spanned!(scopes.span()=> .scopes(#scopes)));
            }
            "timeout" => {
                let timeout = duration(entry, errors)?;
                self.calls.push(quote!(.timeout(#timeout)));
            }
            "list" | "authorize" => self
                .hooks
                .push((entry.key.clone(), entry.expression(" = function", errors)?)),
            _ => {}
        }
        Some(())
    }

    fn hint(&mut self, name: &'static str, entry: &Entry, errors: &mut Errors) -> Option<()> {
        let flag = entry.flag(errors)?;
        self.annotations.push((name, literal(&parse_quote!(#flag))));
        Some(())
    }

    fn uri(&mut self, entry: &Entry, errors: &mut Errors) -> Option<()> {
        let uri = entry.text("notes://{id}", errors)?;
        let parsed = match UriTemplate::parse(&uri.value()) {
            Ok(fixed) if fixed.variables().is_empty() && !uri.value().contains(':') => {
                Err("a URI needs a scheme; write one, as in \"notes://today\"".to_owned())
            }
            parsed => parsed,
        };
        let template = errors.ok(parsed.map_err(|message| syn::Error::new(uri.span(), message)))?;
        let member = if template.variables().is_empty() {
            "uri"
        } else {
            "uriTemplate"
        };
        self.members.push((member, literal(&parse_quote!(#uri))));
        self.uri = Some((uri, template));
        Some(())
    }

    fn task(&mut self, entry: &Entry, errors: &mut Errors) -> Option<()> {
        // Set first, so that a misspelt value does not also fault a `Task` parameter.
        self.is_task = true;
        let support = entry.text("optional", errors)?;
        if !["optional", "required"].contains(&support.value().as_str()) {
            errors.at(
                &support,
                "write `task = \"optional\"` or `task = \"required\"`",
            );
            return None;
        }
        self.is_task = support.value() == "required";
        let members = [("taskSupport", literal(&parse_quote!(#support)))];
        self.members.push(("execution", nested(members)));
        Some(())
    }

    fn cache(&mut self, ttl: Option<&Entry>, public: Option<&Entry>, errors: &mut Errors) {
        let is_public = public.and_then(|entry| entry.flag(errors)) == Some(true);
        if let (None, Some(public)) = (ttl, public) {
            errors.at(
                &public.key,
                "`cache_public` needs a time; add `cache_ttl = \"5m\"`",
            );
        }
        if let Some(ttl) = ttl.and_then(|entry| duration(entry, errors)) {
            let scope = if is_public {
                quote!(public)
            } else {
                quote!(private)
            };
            self.calls
                .push(quote!(.cache(::mcpwright::CacheHint::#scope(#ttl))));
        }
    }

    fn check(&mut self, kind: Kind, is_named: bool, errors: &mut Errors) {
        let problem = match kind {
            Kind::Tool => check_tool_name(&self.name.value()).err(),
            _ => (self.name.value().is_empty())
                .then(|| "a name cannot be empty; write one".to_owned()),
        };
        if let Some(problem) = problem {
            let advice = if is_named { "" } else { " in `name = \"…\"`" };
            errors.at(&self.name, format!("{problem}{advice}"));
        }
        if let Some((lister, _)) = self.hooks.iter().find(|(hook, _)| hook == "list")
            && self
                .uri
                .as_ref()
                .is_some_and(|(_, uri)| uri.variables().is_empty())
        {
            errors.at(lister, "a fixed URI lists itself; remove `list`, or write a template such as \"notes://{id}\"");
        }
    }
}

fn text(entry: &Entry, errors: &mut Errors) -> Option<TokenStream> {
    let value = entry.expression(" = \"…\"", errors)?;
    match options::literal(&value) {
        Some(Lit::Str(_)) => Some(literal(&value)),
        Some(_) => entry.misspelt(" = \"…\"", errors),
        None => Some(typed(quote!(&#value), quote!(&str))),
    }
}

/// A list, of which a lone string is the short form.
fn list(entry: &Entry, example: &str, errors: &mut Errors) -> Option<Expr> {
    let value = entry.expression(example, errors)?;
    match options::literal(&value) {
        Some(Lit::Str(only)) => Some(parse_quote!([#only])),
        Some(_) => entry.misspelt(example, errors),
        None => Some(value),
    }
}

fn audience(entry: &Entry, errors: &mut Errors) -> Option<TokenStream> {
    const EXAMPLE: &str = " = [\"user\", \"assistant\"]";
    let is_role = |role: &Expr| matches!(options::literal(role), Some(Lit::Str(role)) if ["user", "assistant"].contains(&&*role.value()));
    match &list(entry, EXAMPLE, errors)? {
        roles @ Expr::Array(list) if list.elems.iter().all(is_role) => Some(literal(roles)),
        _ => entry.misspelt(EXAMPLE, errors),
    }
}

fn priority(entry: &Entry, errors: &mut Errors) -> Option<TokenStream> {
    let value = entry.expression(" = 0.5", errors)?;
    let number = options::number(&value).and_then(|digits| digits.parse().ok());
    if !number.is_some_and(|number: f64| (0.0..=1.0).contains(&number)) {
        errors.at(&value, "write a number from 0 to 1");
        return None;
    }
    Some(literal(&value))
}

/// A string such as `"1m 30s"`, or an expression of type `Duration`.
fn duration(entry: &Entry, errors: &mut Errors) -> Option<TokenStream> {
    let value = entry.expression(" = \"30s\"", errors)?;
    let parsed = match options::literal(&value) {
        None => return Some(value.to_token_stream()),
        Some(Lit::Str(text)) => humantime::parse_duration(&text.value()).ok(),
        Some(_) => None,
    };
    let Some(duration) = parsed else {
        errors.at(
            &value,
            "write a time with its unit, such as \"500ms\", \"30s\" or \"1h 30m\"",
        );
        return None;
    };
    let (seconds, nanoseconds) = (duration.as_secs(), duration.subsec_nanos());
    Some(quote!(::core::time::Duration::new(#seconds, #nanoseconds)))
}
