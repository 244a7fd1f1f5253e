//! What a client says about itself: at the handshake, or with each stateless request.

use std::fmt::{self, Display};

use mcpwright_contract::json::Json;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::error::excerpt;
use super::{Revision, RpcError, key};

/// The name and version that a client reports. Nothing verifies them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClientInfo {
    /// The client's name.
    pub name: String,
    /// The client's version.
    pub version: String,
}

impl ClientInfo {
    pub(crate) fn read(info: Json<'_>) -> Option<Self> {
        let text = |member| Some(excerpt(info.get(member)?.as_str()?).to_owned());
        Some(Self {
            name: text("name")?,
            version: text("version")?,
        })
    }
}

/// The severity of a log message, from syslog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names are syslog's")]
pub enum LogLevel {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}

impl LogLevel {
    pub(crate) fn read(level: Json<'_>) -> Result<Self, RpcError> {
        level.read().map_err(|fault| {
            RpcError::invalid_params(format_args!("Invalid log level: {}", fault.message()))
        })
    }
}

/// A set of client capabilities. Sessions store the bits, so their values are part of the store's format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Capabilities(u8);

impl Capabilities {
    pub const ROOTS: Self = Self(1);
    pub const SAMPLING: Self = Self(2);
    pub const SAMPLING_TOOLS: Self = Self(4);
    pub const SAMPLING_CONTEXT: Self = Self(8);
    pub const FORMS: Self = Self(16);
    pub const URLS: Self = Self(32);
    pub const TASKS: Self = Self(64);

    /// Each capability, where it is declared, and the revision that introduced it.
    const DECLARATIONS: [(Self, &[&str], Revision); 7] = [
        (Self::ROOTS, &["roots"], Revision::V2024_11_05),
        (Self::SAMPLING, &["sampling"], Revision::V2024_11_05),
        (
            Self::SAMPLING_TOOLS,
            &["sampling", "tools"],
            Revision::V2025_11_25,
        ),
        (
            Self::SAMPLING_CONTEXT,
            &["sampling", "context"],
            Revision::V2024_11_05,
        ),
        (Self::FORMS, &["elicitation", "form"], Revision::V2025_06_18),
        (Self::URLS, &["elicitation", "url"], Revision::V2025_11_25),
        (
            Self::TASKS,
            &["extensions", key::TASKS],
            Revision::V2026_07_28,
        ),
    ];

    pub fn read(declared: Json<'_>, revision: Revision) -> Self {
        let has = |path: &[&str]| {
            path.iter()
                .try_fold(declared, |json, name| json.get(name))
                .is_some_and(Json::is_object)
        };
        // `elicitation` with no mode means forms.
        let implied = |capability| {
            capability == Self::FORMS && has(&["elicitation"]) && !has(&["elicitation", "url"])
        };
        let found = Self::DECLARATIONS
            .into_iter()
            .filter(|(capability, path, since)| {
                revision >= *since && (has(path) || implied(*capability))
            });
        found.fold(Self::default(), |all, (capability, ..)| all.and(capability))
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn contains(self, other: Self) -> bool {
        other.without(self).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn paths(self) -> impl Iterator<Item = &'static [&'static str]> {
        Self::DECLARATIONS
            .into_iter()
            .filter(move |(capability, ..)| self.contains(*capability))
            .map(|(_, path, _)| path)
    }

    /// The object that would declare these.
    pub fn to_value(self) -> Value {
        let mut declared = json!({});
        for path in self.paths() {
            *path
                .iter()
                .fold(&mut declared, |value, name| &mut value[name]) = json!({});
        }
        declared
    }
}

impl Display for Capabilities {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            &self
                .paths()
                .map(|path| path.join("."))
                .collect::<Vec<_>>()
                .join(" and "),
        )
    }
}

/// The terms on which one request is served.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Preamble {
    pub revision: Revision,
    pub capabilities: Capabilities,
    /// The least severe log message that the client wants, if it wants any.
    pub log_level: Option<LogLevel>,
}

impl Preamble {
    /// Reads a stateless request's `_meta`.
    pub fn read(meta: Json<'_>) -> Result<Self, RpcError> {
        let missing = |name| {
            RpcError::invalid_meta(format_args!(
                "`_meta` must hold `{name}`, unless the client sends `initialize` first"
            ))
        };
        let version = meta
            .get(key::PROTOCOL_VERSION)
            .and_then(Json::as_str)
            .ok_or_else(|| missing(key::PROTOCOL_VERSION))?;
        let revision =
            Revision::parse(version).ok_or_else(|| RpcError::unsupported_version(version))?;
        if !revision.is_stateless() {
            return Err(RpcError::invalid_meta(format_args!(
                "In MCP {revision} the client must send `initialize` first"
            )));
        }
        let declared = meta
            .get(key::CLIENT_CAPABILITIES)
            .filter(|declared| declared.is_object());
        let capabilities = Capabilities::read(
            declared.ok_or_else(|| missing(key::CLIENT_CAPABILITIES))?,
            revision,
        );
        Ok(Self {
            revision,
            capabilities,
            log_level: meta.get(key::LOG_LEVEL).map(LogLevel::read).transpose()?,
        })
    }

    /// The terms of a handshake. Until `logging/setLevel` the server chooses what to send.
    pub fn handshake(revision: Revision, declared: Json<'_>) -> Self {
        Self {
            revision,
            capabilities: Capabilities::read(declared, revision),
            log_level: Some(LogLevel::Info),
        }
    }
}
