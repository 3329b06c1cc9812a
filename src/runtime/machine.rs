//! What this computer, or the container around us, allows.

use std::sync::OnceLock;

pub(super) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Three quarters of the memory that was free for this process when first asked, or of 1 GiB where
/// the system does not say.
pub(super) fn safe_memory() -> u64 {
    static MEMORY: OnceLock<u64> = OnceLock::new();
    *MEMORY.get_or_init(|| free_memory().unwrap_or(1 << 30) / 4 * 3)
}

#[cfg(target_family = "wasm")]
fn free_memory() -> Option<u64> {
    None
}

#[cfg(not(target_family = "wasm"))]
fn free_memory() -> Option<u64> {
    use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, details);
    // A group's own "free" figure counts the page cache as used, so its limit is taken.
    let group = system
        .process(own)
        .and_then(sysinfo::Process::cgroup_limits);
    let caps = [
        Some(system.available_memory()),
        group.map(|group| group.total_memory),
    ];
    #[cfg(unix)]
    let caps = [
        caps,
        [rlimit::Resource::AS, rlimit::Resource::DATA].map(|cap| cap.get_soft().ok()),
    ]
    .concat();
    caps.into_iter().flatten().filter(|&bytes| bytes > 0).min()
}
