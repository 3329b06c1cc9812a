//! Writes the JavaScript for a WebAssembly module. Built from the same lock file as the module, it
//! always has the version of wasm-bindgen that the module needs.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the module, and a folder to write to".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true);
    Ok(glue.generate(folder)?)
}
