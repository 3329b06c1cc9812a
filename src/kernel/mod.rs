//! Code that depends on the CPU. This is the only module that may use `unsafe`.
#![allow(unsafe_code)]

pub(crate) mod detect;
mod dispatch;
pub(crate) mod search;
pub(crate) mod sweep;

pub use dispatch::CpuPath;
pub(crate) use dispatch::{Cpu, Kernel};
