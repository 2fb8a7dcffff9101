//! Why stored bytes were refused.

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FormatError {
    #[error("it is not data of this kind")]
    WrongKind,
    #[error("it has format version {found}, and this Mien reads up to {known}; update the addon")]
    TooNew { found: u32, known: u32 },
    #[error("it has format version {0}, which no Mien has written")]
    UnknownVersion(u32),
    #[error("it has a part, {tag} version {version}, that a newer Mien wrote; update the addon")]
    UnknownChunk { tag: String, version: u32 },
    #[error("it is cut short or has bytes added")]
    WrongLength,
    #[error("it is larger than the limit of {limit_mb} MB")]
    TooLarge { limit_mb: usize },
    #[error("its checksum is wrong, so it was altered or damaged")]
    Altered,
    #[error("it is malformed ({0})")]
    Malformed(&'static str),
}

/// For checks on decoded data: a checksum proves nothing about who wrote it.
pub fn require(holds: bool, what: &'static str) -> Result<(), FormatError> {
    if holds { Ok(()) } else { Err(FormatError::Malformed(what)) }
}
