//! What this computer, or the container around us, allows.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// Assumed where the system does not say.
const FALLBACK_MEMORY: u64 = 4 << 30;

pub(crate) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Three quarters of the memory that was free for this process when first asked.
pub(crate) fn safe_memory() -> u64 {
    static MEMORY: OnceLock<u64> = OnceLock::new();
    *MEMORY.get_or_init(|| {
        let caps = [
            number_after("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10),
            number_after("/proc/self/limits", "Max address space"),
            cgroup_memory(),
        ];
        caps.into_iter().flatten().min().unwrap_or(FALLBACK_MEMORY) / 4 * 3
    })
}

fn number_after(file: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// The tightest limit on our control group or one above it, in version 1 or 2.
fn cgroup_memory() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let limit = |line: &str| {
        let (root, file, group) = match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let levels = Path::new(group).ancestors();
        levels
            .filter_map(|level| number_after(Path::new(root).join(level).join(file), ""))
            .min()
    };
    groups.lines().filter_map(limit).min()
}
