//! The list methods, and their cursors.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use crate::protocol::{Body, Conclusion, bad_cursor, cursor, read_cursor};
use crate::route::TaskSupport;
use crate::{Context, Kind, Route, ToolError};

/// A list's entry: its key, and its definition as JSON text.
type Entry<'a> = (Cow<'a, str>, Cow<'a, str>);

pub(super) fn list(context: &Context, kind: Kind) -> Conclusion {
    let catalog = context.server().catalog.read();
    registered(context, kind.plural(), catalog.of_kind(kind))
}

pub(super) fn list_templates(context: &Context) -> Conclusion {
    let catalog = context.server().catalog.read();
    registered(context, "resourceTemplates", catalog.templates())
}

/// The fixed resources, then what each template's lister gives, in the order of their URIs.
pub(super) async fn list_resources(context: Context) -> Conclusion {
    let routes: Vec<_> = {
        let catalog = context.server().catalog.read();
        catalog
            .of_kind(Kind::Resource)
            .chain(catalog.templates().filter(|route| route.hooks.has_lister()))
            .cloned()
            .collect()
    };
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for route in routes
        .iter()
        .filter(|route| route.permits(context.caller()))
    {
        if route.template.is_none() && route.authorizes(context.caller(), &route.key).await {
            entries.push(entry(&context, route));
        }
        let mut listed = route
            .hooks
            .list(&context)
            .await
            .map_err(ToolError::into_rpc)?;
        listed.sort_by(|left, right| left.uri().cmp(right.uri()));
        for mut resource in listed {
            if route.authorizes(context.caller(), resource.uri()).await {
                context.revision().fit_metadata(&mut resource.0);
                entries.push((
                    resource.uri().to_owned().into(),
                    Value::Object(resource.0).to_string().into(),
                ));
            }
        }
    }
    // A cursor names an entry, so a URI that came twice would send a client in circles.
    let mut seen = HashSet::new();
    let distinct = entries
        .iter()
        .filter(|(uri, _)| seen.insert(uri))
        .map(|(uri, text)| (Cow::from(&**uri), Cow::from(&**text)));
    page(
        &context,
        "resources",
        distinct,
        routes
            .iter()
            .any(|route| route.is_guarded() || route.hooks.has_lister()),
    )
}

fn registered<'a>(
    context: &Context,
    member: &'static str,
    routes: impl Iterator<Item = &'a Arc<Route>> + Clone,
) -> Conclusion {
    let can_be_called =
        |route: &Route| route.task != TaskSupport::Required || context.revision().has_tasks();
    let visible = routes
        .clone()
        .filter(|route| route.permits(context.caller()) && can_be_called(route));
    page(
        context,
        member,
        visible.map(|route| entry(context, route)),
        routes.into_iter().any(|route| !route.scopes.is_empty()),
    )
}

fn entry<'a>(context: &Context, route: &'a Route) -> Entry<'a> {
    (
        Cow::from(&*route.key),
        route
            .definition
            .text_for(route.kind, context.revision())
            .into(),
    )
}

/// A cursor names the last entry sent, so it holds on any replica and while other entries come and go.
fn page<'a>(
    context: &Context,
    member: &'static str,
    mut entries: impl Iterator<Item = Entry<'a>>,
    guarded: bool,
) -> Conclusion {
    if let Some(last) = read_cursor(context.params(), member)? {
        entries
            .find(|(key, _)| *key == last)
            .ok_or_else(bad_cursor)?;
    }
    let page: Vec<_> = entries
        .by_ref()
        .take(context.core().limits().page_size.max(1))
        .collect();
    let body =
        Body::with_capacity(page.iter().map(|(_, text)| text.len() + 1).sum::<usize>() + 128);
    let body = body.list(member, &page, |out, (_, text)| {
        out.extend_from_slice(text.as_bytes())
    });
    let next = entries
        .next()
        .and(page.last())
        .map(|(key, _)| cursor(member, key));
    let body = body.optional("nextCursor", next.as_ref());
    Ok(if context.revision().is_stateless() {
        context.core().settings.list_cache.add_to(body, guarded)
    } else {
        body
    })
}
