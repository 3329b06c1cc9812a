//! The figures of `count`.
