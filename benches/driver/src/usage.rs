//! What a process has used, as the operating system counts it.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_megabytes: f64,
}

/// Of a process that is still running.
#[cfg(target_os = "linux")]
pub fn so_far(pid: u32) -> Result<Usage> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: each call writes only through the reference that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid as _, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    ensure!(is_read, "cannot read the CPU clock of process {pid}");
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let kibibytes: f64 = peak.context("the server has exited")?.trim().parse()?;
    Ok(Usage {
        cpu: Duration::new(time.tv_sec as _, time.tv_nsec as _),
        peak_megabytes: kibibytes * 1024.0 / 1e6,
    })
}

/// Coarser than on Linux: whole milliseconds, and the present memory in place of the peak.
#[cfg(not(target_os = "linux"))]
pub fn so_far(pid: u32) -> Result<Usage> {
    let (pid, mut system) = (sysinfo::Pid::from_u32(pid), sysinfo::System::new());
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), true);
    let process = system.process(pid).context("the server has exited")?;
    Ok(Usage {
        cpu: Duration::from_millis(process.accumulated_cpu_time()),
        peak_megabytes: process.memory() as f64 / 1e6,
    })
}

/// Runs a command to its end. Gives its wall time, and what it and its children used.
pub fn run(command: &mut Command) -> Result<(Duration, Usage)> {
    let start = Instant::now();
    let child = command
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))?;
    let (succeeded, usage) = wait(child, start)?;
    ensure!(succeeded, "{command:?} failed");
    Ok((start.elapsed(), usage))
}

#[cfg(unix)]
fn wait(child: std::process::Child, _start: Instant) -> Result<(bool, Usage)> {
    // SAFETY: `rusage` is plain data, and `wait4` writes only through the references that it is given.
    let (mut status, mut used) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    ensure!(
        unsafe { libc::wait4(child.id() as _, &mut status, 0, &mut used) } > 0,
        std::io::Error::last_os_error()
    );
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as _, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    let cpu = duration(used.ru_utime) + duration(used.ru_stime);
    Ok((
        status == 0,
        Usage {
            cpu,
            peak_megabytes: used.ru_maxrss as f64 * unit / 1e6,
        },
    ))
}

/// Windows does not add up a process's children, so wall time stands in for CPU time.
#[cfg(not(unix))]
fn wait(mut child: std::process::Child, start: Instant) -> Result<(bool, Usage)> {
    Ok((
        child.wait()?.success(),
        Usage {
            cpu: start.elapsed(),
            peak_megabytes: f64::NAN,
        },
    ))
}

/// A thousand subscribers need more files than the usual soft limit. The servers inherit this one.
pub fn allow_many_sockets() {
    #[cfg(unix)]
    // SAFETY: each call uses only the reference that it is given.
    unsafe {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min(4096));
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}
