//! Guesses a file's encoding, as the command line does. It is a module of its own because its tables are
//! large, and few files need it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use wasm_bindgen::prelude::*;

/// The WHATWG name of the encoding. Among Latin encodings it leans to Windows-1252.
#[wasm_bindgen]
pub fn guess(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    encoding.name().to_owned()
}
