//! Who is making a request.

use std::sync::Arc;
use std::time::SystemTime;

use serde_json::{Map, Value};

/// Who is making a request, and what they may do.
///
/// On stdio it is the local user, who has every scope. Over HTTP it is whoever the token names; with
/// no authorization it is anonymous, and has no scope. An application that authenticates requests
/// itself puts a `Caller` into the HTTP request's extensions.
#[derive(Clone, Debug, Default)]
pub struct Caller(Who);

#[derive(Clone, Debug, Default)]
enum Who {
    #[default]
    Anonymous,
    Local,
    Known(Arc<Identity>),
}

#[derive(Clone, Debug, Default)]
struct Identity {
    subject: String,
    scopes: Vec<String>,
    has_every_scope: bool,
    claims: Map<String, Value>,
    expires_at: Option<SystemTime>,
}

impl Caller {
    pub(crate) const LOCAL: Self = Self(Who::Local);

    /// An authenticated caller. Whoever has the same subject owns the same tasks and sessions.
    pub fn new(subject: impl Into<String>) -> Self {
        Self(Who::Known(Arc::new(Identity {
            subject: subject.into(),
            ..Identity::default()
        })))
    }

    /// Grants scopes to a caller made by [`Caller::new`].
    pub fn with_scopes(self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.changed(|identity| identity.scopes.extend(scopes.into_iter().map(Into::into)))
    }

    /// Grants every scope, as to an administrator.
    pub fn with_every_scope(self) -> Self {
        self.changed(|identity| identity.has_every_scope = true)
    }

    /// Attaches the token's claims, for handlers to read.
    pub fn with_claims(self, claims: Map<String, Value>) -> Self {
        self.changed(|identity| identity.claims = claims)
    }

    /// Sets when the credential lapses. The caller's notification streams end then.
    pub fn with_expiry(self, expires_at: SystemTime) -> Self {
        self.changed(|identity| identity.expires_at = Some(expires_at))
    }

    /// The authenticated subject, if there is one.
    pub fn subject(&self) -> Option<&str> {
        self.identity().map(|identity| identity.subject.as_str())
    }

    /// Whether the caller holds `scope`.
    pub fn has_scope(&self, scope: &str) -> bool {
        matches!(self.0, Who::Local)
            || self.identity().is_some_and(|identity| {
                identity.has_every_scope || identity.scopes.iter().any(|held| held == scope)
            })
    }

    /// One claim of the caller's token.
    pub fn claim(&self, name: &str) -> Option<&Value> {
        self.identity()?.claims.get(name)
    }

    pub(crate) fn has_scopes(&self, scopes: &[String]) -> bool {
        scopes.iter().all(|scope| self.has_scope(scope))
    }

    pub(crate) fn expires_at(&self) -> Option<SystemTime> {
        self.identity()?.expires_at
    }

    /// What tasks, sessions and request states are bound to. No subject can spell the other two.
    pub(crate) fn owner(&self) -> String {
        match &self.0 {
            Who::Anonymous => "anonymous".to_owned(),
            Who::Local => "local".to_owned(),
            Who::Known(identity) => format!("subject:{}", identity.subject),
        }
    }

    fn identity(&self) -> Option<&Identity> {
        match &self.0 {
            Who::Known(identity) => Some(identity),
            Who::Anonymous | Who::Local => None,
        }
    }

    fn changed(mut self, change: impl FnOnce(&mut Identity)) -> Self {
        if let Who::Known(identity) = &mut self.0 {
            change(Arc::make_mut(identity));
        }
        self
    }
}
