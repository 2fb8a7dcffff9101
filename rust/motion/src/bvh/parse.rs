//! From a file's bytes to what it says.

use super::error::{Error, Fault, MAX_BYTES};
use super::{Capture, frames, hierarchy, text};

impl Capture {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        check_size(bytes.len() as u64)?;
        let text = text::decode(bytes);
        let mut words = text::Words::new(&text);
        let joints = hierarchy::read(&mut words)?;
        frames::read(&mut words, joints)
    }
}

/// Lets a caller refuse a file before it reads it.
pub fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_BYTES as u64 { Err(Error { line: 1, fault: Fault::TooLarge }) } else { Ok(()) }
}
