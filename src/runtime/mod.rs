//! What a job runs on: its limits, the clock, memory and the CPU's instructions.

mod budget;
mod codec;
mod cpu;
mod file_lock;
mod limits;
mod locked;
mod machine;
mod pages;
mod progress;
mod shard;
mod sort;

pub(crate) use budget::Budget;
pub use budget::Stopped;
pub(crate) use codec::{Decoder, Encoder, Summed, Unusable};
pub use cpu::CpuPath;
pub(crate) use cpu::{Cpu, Kernel, Portable, prefetch};
pub use file_lock::FileLock;
pub use limits::Limits;
pub(crate) use locked::Locked;
pub(crate) use pages::{Zeroed, zeroed};
pub use progress::Progress;
pub use shard::{Shard, ShardError};
pub(crate) use sort::ColdSort;
/// The one clock. The standard library's panics in a browser.
pub(crate) use web_time::Instant;
