//! Proof files, plain or gzipped.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use inarow::{Claim, Limits, Solution, Solver, VerifyError};
use pyo3::prelude::*;
use tempfile::NamedTempFile;

use crate::convert::json;
use crate::files::{naming, unzipped};
use crate::job::{self, UserLimits};
use crate::{ProofError, limit_error};

/// A proof that is still to be written. It goes into a file beside its path, so that only a whole
/// proof takes the place of what was there.
pub struct ProofFile {
    path: PathBuf,
    draft: NamedTempFile,
}

impl ProofFile {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let folder = match path.parent() {
            Some(folder) if folder != "" => folder,
            _ => Path::new("."),
        };
        // This gives the usual permissions, where `tempfile_in` would let only the owner read.
        let draft = tempfile::Builder::new()
            .make_in(folder, |draft| File::create_new(draft))
            .map_err(|error| naming(&path, &error))?;
        Ok(Self { path, draft })
    }

    pub fn write(mut self, solver: &Solver, solution: &Solution) -> PyResult<()> {
        if self
            .path
            .extension()
            .is_some_and(|extension| extension == "gz")
        {
            let mut packed = GzEncoder::new(&mut self.draft, Compression::fast());
            write_steps(solver, solution, &mut packed)?;
            packed.finish()?;
        } else {
            write_steps(solver, solution, &mut self.draft)?;
        }
        match self.draft.persist(&self.path) {
            Ok(_) => Ok(()),
            Err(failure) => Err(naming(&self.path, &failure.error).into()),
        }
    }
}

fn write_steps(solver: &Solver, solution: &Solution, out: &mut dyn Write) -> PyResult<()> {
    let mut out = BufWriter::new(out);
    match solver.write_proof(solution, &mut out) {
        Ok(()) => Ok(out.flush()?),
        Err(inarow::ProofError::Write(error)) => Err(error.into()),
        Err(error) => Err(limit_error(error)),
    }
}

/// The claim, as JSON.
#[pyfunction]
pub fn verify(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    match job::run(py, UserLimits::default(), |limits| {
        verify_file(&path, limits)
    })? {
        Ok(claim) => Ok(json(&claim)),
        // Any other error in reading is damage to a gzipped file, and so a flaw of the proof.
        Err(VerifyError::Read(error)) if error.raw_os_error().is_some() => {
            Err(naming(&path, &error).into())
        }
        Err(flaw) => Err(ProofError::new_err(flaw.to_string())),
    }
}

fn verify_file(path: &Path, limits: &Limits) -> Result<Claim, VerifyError> {
    let file = File::open(path)?;
    inarow::verify(unzipped(CancellableFile { file, limits })?)
}

/// The checker takes no limits, so Ctrl-C stops it by failing its next read.
struct CancellableFile<'a> {
    file: File,
    limits: &'a Limits,
}

impl Read for CancellableFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.limits.progress().cancelled() {
            return Err(io::Error::other("cancelled"));
        }
        self.file.read(buffer)
    }
}
