//! How a client learns what the server is: `initialize`, `server/discover` and the capabilities.

use mcpwright_contract::json::Json;
use serde_json::{Map, Value, json};

use super::Stream;
use crate::connection::Session;
use crate::content::object;
use crate::protocol::{Body, Conclusion, Method, Preamble, RpcError, key, text_param};
use crate::state::Core;
use crate::store::Timestamp;
use crate::{ClientInfo, Context, Kind, LogLevel, Revision, task};

pub(super) fn initialize(context: &Context) -> Conclusion {
    let (core, link) = (context.core(), &context.0.link);
    let revision = Revision::negotiate(text_param(context.params(), "protocolVersion")?);
    let connection = link
        .connection
        .as_ref()
        .ok_or_else(|| RpcError::unknown_method(context.method()))?;
    connection.begin(Session {
        preamble: Preamble::handshake(
            revision,
            context.param("capabilities").unwrap_or(Json::EMPTY_OBJECT),
        ),
        client: context.param("clientInfo").and_then(ClientInfo::read),
        subscriptions: Default::default(),
        owner: link.caller.owner(),
        expires_at: Timestamp::now().plus(core.limits().session_idle),
    });
    // Over HTTP the client opens this stream itself, with GET.
    if !connection.is_stored {
        let stream = Stream::of_connection(core, link, connection.id)?;
        core.hub().deliver(&stream.supersession(connection.id));
        stream.spawn_pump();
    }
    let mut info = core.settings.info.clone();
    revision.fit_server_info(&mut info);
    Ok(introduction(context, revision)
        .member("protocolVersion", &revision)
        .member("serverInfo", &info))
}

pub(super) fn discover(context: &Context) -> Body {
    let settings = &context.core().settings;
    let body =
        introduction(context, context.revision()).member("supportedVersions", &Revision::ALL);
    settings
        .list_cache
        .add_to(body, false)
        .meta(key::SERVER_INFO, settings.info.clone().into())
}

pub(super) async fn set_log_level(context: Context) -> Conclusion {
    let level = LogLevel::read(
        context
            .param("level")
            .ok_or_else(|| RpcError::invalid_params("`level` is missing"))?,
    )?;
    if let Some(connection) = &context.0.link.connection {
        connection
            .update(&context.core().records, |session| {
                session.preamble.log_level = Some(level)
            })
            .await?;
    }
    Ok(Body::default())
}

/// Whether the capability that a method belongs to is declared.
pub(super) fn is_offered(core: &Core, method: Method) -> bool {
    let catalog = core.handle.catalog.read();
    match method {
        Method::CallTool | Method::ListTools => catalog.offers(Kind::Tool),
        Method::GetPrompt | Method::ListPrompts => catalog.offers(Kind::Prompt),
        Method::ReadResource | Method::ListResources | Method::ListTemplates => {
            catalog.offers(Kind::Resource)
        }
        Method::Subscribe | Method::Unsubscribe => {
            catalog.offers(Kind::Resource) && !core.settings.without_subscriptions
        }
        Method::Complete => catalog.offers(Kind::Prompt) || catalog.offers(Kind::Resource),
        Method::GetTask
        | Method::UpdateTask
        | Method::CancelTask
        | Method::TaskResult
        | Method::ListTasks => catalog.has_tasks(),
        _ => true,
    }
}

fn introduction(context: &Context, revision: Revision) -> Body {
    let instructions = context.core().settings.instructions.as_ref();
    Body::default()
        .member("capabilities", &capabilities(context, revision))
        .optional("instructions", instructions)
}

fn capabilities(context: &Context, revision: Revision) -> Map<String, Value> {
    let core = context.core();
    let mut declared = object([("logging", json!({}))]);
    for kind in Kind::ALL
        .into_iter()
        .filter(|kind| core.handle.catalog.read().offers(*kind))
    {
        declared.insert(
            kind.plural().to_owned(),
            json!({"listChanged": !core.settings.without_list_changes}),
        );
    }
    if let Some(resources) = declared.get_mut("resources") {
        resources["subscribe"] = is_offered(core, Method::Subscribe).into();
    }
    if is_offered(core, Method::Complete) {
        declared.insert("completions".to_owned(), json!({}));
    }
    if is_offered(core, Method::GetTask) {
        let mut tasks = json!({"cancel": {}, "requests": {"tools": {"call": {}}}});
        if task::list_group(&context.0.link).is_some() {
            tasks["list"] = json!({});
        }
        declared.extend(object([
            ("tasks", tasks),
            ("extensions", json!({key::TASKS: {}})),
        ]));
    }
    revision.fit_capabilities(&mut declared);
    declared
}
