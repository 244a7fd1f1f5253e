//! Keeps a client's paths inside a folder.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// Joins a client's relative path, already percent-decoded, to `base`.
///
/// Refuses `..`, an absolute path, and a symbolic link that leaves `base` or leads nowhere. The path need
/// not exist. The check holds at the time it is made: it does not stop another process from swapping a
/// folder for a link afterwards.
///
/// ```
/// let base = std::env::temp_dir();
/// assert!(mcpwright::path::join_within(&base, "notes/today.md").is_ok());
/// assert!(mcpwright::path::join_within(&base, "../etc/passwd").is_err());
/// ```
pub fn join_within(base: impl AsRef<Path>, relative: impl AsRef<Path>) -> io::Result<PathBuf> {
    let outside = || {
        io::Error::new(
            ErrorKind::PermissionDenied,
            "the path leaves the folder that is served",
        )
    };
    let (base, relative) = (base.as_ref().canonicalize()?, relative.as_ref());
    if !relative
        .components()
        .all(|component| matches!(component, Component::Normal(_) | Component::CurDir))
    {
        return Err(outside());
    }
    Some(normalize(&base.join(relative))?)
        .filter(|real| is_within(real, &base))
        .ok_or_else(outside)
}

/// Resolves links and `..` in the order the file system would, going on past what does not exist yet.
pub(crate) fn normalize(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        whole => return whole,
    }
    let mut real = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => _ = real.pop(),
            Component::CurDir => {}
            Component::Prefix(_) => real.push(component),
            Component::RootDir | Component::Normal(_) => {
                real.push(component);
                match real.canonicalize() {
                    Ok(resolved) => real = resolved,
                    // Writing through a dangling link would create its target, wherever that is.
                    Err(error) if error.kind() == ErrorKind::NotFound && !real.is_symlink() => {}
                    Err(error) => return Err(error),
                }
            }
        }
    }
    Ok(real)
}

/// Both paths are normalized.
pub(crate) fn is_within(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder)
        || path
            .ancestors()
            .any(|ancestor| is_same_entry(ancestor, folder))
}

/// Where a file system ignores case, two spellings are one folder.
#[cfg(unix)]
fn is_same_entry(left: &Path, right: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |path: &Path| {
        path.metadata()
            .ok()
            .map(|metadata| (metadata.dev(), metadata.ino()))
    };
    identity(left).is_some_and(|left| Some(left) == identity(right))
}

/// Windows gives canonical paths their true case, so the comparison of names has settled it.
#[cfg(not(unix))]
fn is_same_entry(_: &Path, _: &Path) -> bool {
    false
}

pub(crate) fn is_file_uri(text: &str) -> bool {
    text.get(..5)
        .is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
}

/// The path of a `file://` URI on this machine.
pub(crate) fn from_file_uri(uri: &str) -> Option<PathBuf> {
    let rest = uri
        .get(5..)
        .filter(|_| is_file_uri(uri))?
        .strip_prefix("//")?;
    let encoded = rest
        .strip_prefix("localhost")
        .unwrap_or(rest)
        .split(['?', '#'])
        .next()?;
    let decoded = percent_encoding::percent_decode_str(encoded)
        .decode_utf8()
        .ok()?;
    // `/C:/work` is the drive's path.
    let path = Path::new(if cfg!(windows) {
        decoded.strip_prefix('/')?
    } else {
        &decoded
    });
    let is_remote = cfg!(windows) && path.to_str()?.starts_with(['/', '\\']);
    (path.is_absolute() && !is_remote && !decoded.contains('\0')).then(|| path.to_owned())
}
