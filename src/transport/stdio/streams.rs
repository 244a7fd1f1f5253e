//! Takes standard input and output for the protocol alone.
#![expect(
    unsafe_code,
    reason = "the standard library cannot redirect, poll or widen a process's own streams"
)]

use std::fs::File;
use std::io;

/// Private copies of both streams. The originals then lead to nothing and to standard error, so that
/// neither `println!` nor a child process can take from the stream or add to it.
#[cfg(unix)]
pub(super) fn take_over() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};

    let (input, output) = (
        io::stdin().as_fd().try_clone_to_owned()?,
        io::stdout().as_fd().try_clone_to_owned()?,
    );
    let nothing = File::open("/dev/null")?;
    for (source, standard) in [
        (nothing.as_raw_fd(), libc::STDIN_FILENO),
        (libc::STDERR_FILENO, libc::STDOUT_FILENO),
    ] {
        // SAFETY: both descriptors are open, and the standard one stays open, as its other users assume.
        if unsafe { libc::dup2(source, standard) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

/// As on Unix. Rust looks the standard handles up on every use, and children inherit the new ones.
#[cfg(windows)]
pub(super) fn take_over() -> io::Result<(File, File)> {
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle};

    use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};

    let (input, output) = (
        io::stdin().as_handle().try_clone_to_owned()?,
        io::stdout().as_handle().try_clone_to_owned()?,
    );
    let nothing = File::open("NUL")?.into_raw_handle();
    for (source, standard) in [
        (nothing, STD_INPUT_HANDLE),
        (io::stderr().as_raw_handle(), STD_OUTPUT_HANDLE),
    ] {
        // SAFETY: both handles stay open for the life of the process.
        if unsafe { SetStdHandle(standard, source) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

/// How many bytes `output` is sure to take without blocking.
#[cfg(unix)]
pub(super) fn room_in(output: &File) -> usize {
    if is_ready(output, libc::POLLOUT) {
        libc::PIPE_BUF
    } else {
        0
    }
}

/// Whether a read of `input` is sure not to block.
#[cfg(unix)]
pub(super) fn has_bytes(input: &File) -> bool {
    is_ready(input, libc::POLLIN)
}

#[cfg(unix)]
fn is_ready(stream: &File, events: libc::c_short) -> bool {
    let mut wanted = libc::pollfd {
        fd: std::os::fd::AsRawFd::as_raw_fd(stream),
        events,
        revents: 0,
    };
    // SAFETY: it is given one live `pollfd`.
    unsafe { libc::poll(&mut wanted, 1, 0) == 1 && wanted.revents == events }
}

/// Windows cannot tell for a pipe.
#[cfg(windows)]
pub(super) fn room_in(_: &File) -> usize {
    0
}

#[cfg(windows)]
pub(super) fn has_bytes(_: &File) -> bool {
    false
}

/// Lets a pipe hold more, so that a large reply wakes both ends less often. Only Linux can, within the
/// user's allowance for all pipes, which is why it waits for such a reply. Failing is no fault.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn widen(output: &File) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and this command takes one integer.
    unsafe {
        libc::fcntl(
            std::os::fd::AsRawFd::as_raw_fd(output),
            libc::F_SETPIPE_SZ,
            1 << 20,
        );
    }
}
