#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inarow_fuzz::position(bytes));
