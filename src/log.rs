//! The server's own log.

use std::fmt::Display;
use std::io::Write;

use tracing::subscriber::NoSubscriber;

/// Records a fault with `tracing`, or on standard error when nothing subscribes, so that none is lost.
pub(crate) fn error(detail: &dyn Display) {
    if tracing::dispatcher::get_default(|current| !current.is::<NoSubscriber>()) {
        tracing::error!("{detail}");
    } else {
        say(detail);
    }
}

/// Unlike `eprintln!`, does not panic when the host has closed standard error.
pub(crate) fn say(message: &dyn Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
