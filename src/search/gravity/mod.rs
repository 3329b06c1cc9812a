//! The search for games with gravity.
