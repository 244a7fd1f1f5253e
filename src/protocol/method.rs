//! The requests that a client can make, and the revisions that have each.

use super::Revision;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Initialize,
    Discover,
    Ping,
    SetLogLevel,
    ListTools,
    CallTool,
    ListPrompts,
    GetPrompt,
    ListResources,
    ListTemplates,
    ReadResource,
    Subscribe,
    Unsubscribe,
    Listen,
    Complete,
    GetTask,
    UpdateTask,
    CancelTask,
    TaskResult,
    ListTasks,
    Unknown,
}

impl Method {
    pub fn parse(name: &str) -> Self {
        match name {
            "tools/call" => Self::CallTool,
            "tools/list" => Self::ListTools,
            "initialize" => Self::Initialize,
            "server/discover" => Self::Discover,
            "ping" => Self::Ping,
            "logging/setLevel" => Self::SetLogLevel,
            "prompts/list" => Self::ListPrompts,
            "prompts/get" => Self::GetPrompt,
            "resources/list" => Self::ListResources,
            "resources/templates/list" => Self::ListTemplates,
            "resources/read" => Self::ReadResource,
            "resources/subscribe" => Self::Subscribe,
            "resources/unsubscribe" => Self::Unsubscribe,
            "subscriptions/listen" => Self::Listen,
            "completion/complete" => Self::Complete,
            "tasks/get" => Self::GetTask,
            "tasks/update" => Self::UpdateTask,
            "tasks/cancel" => Self::CancelTask,
            "tasks/result" => Self::TaskResult,
            "tasks/list" => Self::ListTasks,
            _ => Self::Unknown,
        }
    }

    pub fn exists_in(self, revision: Revision) -> bool {
        let stateless = revision.is_stateless();
        match self {
            Self::Unknown => false,
            Self::Initialize
            | Self::Ping
            | Self::SetLogLevel
            | Self::Subscribe
            | Self::Unsubscribe => !stateless,
            Self::Discover | Self::Listen | Self::UpdateTask => stateless,
            Self::GetTask | Self::CancelTask => revision.has_tasks(),
            Self::TaskResult | Self::ListTasks => revision.has_tasks() && !stateless,
            _ => true,
        }
    }

    /// The parameter that names the request's target, which `Mcp-Name` mirrors.
    pub fn target_param(self) -> Option<&'static str> {
        match self {
            Self::CallTool | Self::GetPrompt => Some("name"),
            Self::ReadResource => Some("uri"),
            Self::GetTask | Self::UpdateTask | Self::CancelTask => Some("taskId"),
            _ => None,
        }
    }
}
