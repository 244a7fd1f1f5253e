//! Change notifications: `subscriptions/listen`, and the handshake revisions' `resources/subscribe`.

use mcpwright_contract::json::Json;
use serde_json::{Map, json};

use super::calls::permit;
use super::stream::{Stream, announced_lists};
use crate::hub::{Event, Filter};
use crate::protocol::{
    Body, Capabilities, Conclusion, RpcError, key, text_param, write_notification,
};
use crate::state::Core;
use crate::token::Token;
use crate::{Context, task};

/// Subscriptions are kept, so their URIs are held to what a URL can be.
const LONGEST_URI: usize = 8192;

pub(super) async fn subscribe(context: Context, on: bool) -> Conclusion {
    let (core, uri) = (context.core(), text_param(context.params(), "uri")?);
    let connection = context
        .0
        .link
        .connection
        .as_ref()
        .ok_or_else(|| RpcError::unknown_method(context.method()))?;
    if on {
        check_subscription(&context, uri).await?;
        check_count(
            core,
            connection.session().map_or(0, |session| {
                session
                    .subscriptions
                    .iter()
                    .filter(|other| *other != uri)
                    .count()
            }) + 1,
        )?;
    }
    let change = |subscriptions: &mut std::collections::BTreeSet<String>| {
        if on {
            subscriptions.insert(uri.to_owned())
        } else {
            subscriptions.remove(uri)
        }
    };
    connection
        .update(&core.records, |session| {
            _ = change(&mut session.subscriptions)
        })
        .await?;
    core.publish_for(
        connection,
        Event::Subscribed {
            connection: connection.id,
            uri: uri.to_owned(),
            on,
        },
    )
    .await?;
    Ok(Body::default())
}

pub(super) async fn listen(context: Context) -> Conclusion {
    let asked = context
        .param("notifications")
        .filter(|asked| asked.is_object());
    let asked =
        asked.ok_or_else(|| RpcError::invalid_params("`notifications` must be an object"))?;
    let (core, link) = (context.core(), &context.0.link);
    let strings = |name| {
        asked
            .get(name)
            .into_iter()
            .flat_map(Json::items)
            .filter_map(Json::as_str)
            .collect::<Vec<_>>()
    };
    let (uris, task_ids) = (strings("resourceSubscriptions"), strings("taskIds"));
    check_count(core, uris.len() + task_ids.len())?;
    if !task_ids.is_empty()
        && !context
            .0
            .preamble
            .capabilities
            .contains(Capabilities::TASKS)
    {
        return Err(RpcError::missing_capabilities(Capabilities::TASKS));
    }

    let (mut filter, mut granted) = (Filter::default(), Map::new());
    for kind in announced_lists(core).filter(|kind| core.handle.catalog.read().offers(*kind)) {
        let name = format!("{}ListChanged", kind.plural());
        if asked.get(&name).and_then(Json::as_bool) == Some(true) {
            filter.lists.push(kind);
            granted.insert(name, true.into());
        }
    }
    let mut grant = |member: &str, item: &str| {
        granted
            .entry(member)
            .or_insert_with(|| json!([]))
            .as_array_mut()
            .map(|items| items.push(item.into()))
    };
    for uri in uris
        .into_iter()
        .filter(|_| !core.settings.without_subscriptions)
    {
        if check_subscription(&context, uri).await.is_ok() && filter.uris.insert(uri.into()) {
            grant("resourceSubscriptions", uri);
        }
    }
    for (text, id) in task_ids
        .into_iter()
        .filter_map(|text| Some((text, Token::parse(text)?)))
    {
        if task::details(core, &link.caller, id).await?.is_some() && filter.tasks.insert(id) {
            grant("taskIds", text);
        }
    }

    let id = json!(context.0.id);
    let meta = json!({key::SUBSCRIPTION_ID: id}).to_string();
    let stream = Stream::open(core, link, None, filter, Some(meta))?;
    if !stream
        .send(
            "notifications/subscriptions/acknowledged",
            Body::default().member("notifications", &granted),
        )
        .await
    {
        return Err(RpcError::invalid_request(
            "listening needs `Accept: text/event-stream`",
        ));
    }

    let teardown = stream.tagged(Body::default().member("requestId", &context.0.id));
    stream.pump().await;
    // Over HTTP the stream's end says this.
    if link.connection.is_some() {
        link.outbox
            .push(|out| write_notification(out, "notifications/cancelled", &teardown));
    }
    Ok(Body::default().meta(key::SUBSCRIPTION_ID, id))
}

async fn check_subscription(context: &Context, uri: &str) -> Result<(), RpcError> {
    if uri.len() > LONGEST_URI {
        return Err(RpcError::invalid_params(format_args!(
            "A subscribed URI has at most {LONGEST_URI} bytes"
        )));
    }
    let not_found = || RpcError::resource_not_found(context.revision(), uri);
    let (route, _) = context
        .server()
        .catalog
        .read()
        .resolve(uri)
        .ok_or_else(not_found)?;
    permit(context, &route)?;
    if route.authorizes(context.caller(), uri).await {
        Ok(())
    } else {
        Err(not_found())
    }
}

fn check_count(core: &Core, count: usize) -> Result<(), RpcError> {
    let limit = core.limits().subscriptions;
    if count > limit {
        Err(RpcError::busy(format_args!(
            "A client may hold at most {limit} subscriptions"
        )))
    } else {
        Ok(())
    }
}
