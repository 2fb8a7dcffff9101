//! The header of everything stored: magic, version, length and checksum.

use super::error::FormatError;

pub const MAX_BYTES: usize = 1 << 30;
pub(super) const HEADER_BYTES: usize = 20;
/// Its payload is the chunks of its time, one after another with no tags.
pub(super) const FIRST_VERSION: u32 = 1;

/// A kind of stored data.
#[derive(Clone, Copy)]
pub struct Format {
    pub magic: [u8; 4],
    /// The one that is written. Every earlier one is read.
    pub version: u32,
}

impl Format {
    /// Fills in the header at the start of `bytes`, to suit what follows it.
    pub fn seal(self, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.resize(bytes.len().max(HEADER_BYTES), 0);
        let (header, payload) = bytes.split_at_mut(HEADER_BYTES);
        header[..4].copy_from_slice(&self.magic);
        header[4..8].copy_from_slice(&self.version.to_le_bytes());
        header[8..16].copy_from_slice(&(payload.len() as u64).to_le_bytes());
        header[16..].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
        bytes
    }

    /// The version that the bytes were written with, and their payload.
    pub(super) fn open(self, bytes: &[u8]) -> Result<(u32, &[u8]), FormatError> {
        if !bytes.starts_with(&self.magic) {
            return Err(FormatError::WrongKind);
        }
        let (header, payload) =
            bytes.split_at_checked(HEADER_BYTES).ok_or(FormatError::WrongLength)?;
        let found = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        if found > self.version {
            Err(FormatError::TooNew { found, known: self.version })
        } else if found < FIRST_VERSION {
            Err(FormatError::UnknownVersion(found))
        } else if header[8..16] != (payload.len() as u64).to_le_bytes() {
            Err(FormatError::WrongLength)
        } else if payload.len() > MAX_BYTES {
            Err(FormatError::TooLarge { limit_mb: MAX_BYTES >> 20 })
        } else if header[16..] != crc32fast::hash(payload).to_le_bytes() {
            Err(FormatError::Altered)
        } else {
            Ok((found, payload))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { magic: *b"TEST", version: 2 };

    fn sealed(version: u32) -> Vec<u8> {
        Format { version, ..FORMAT }.seal([&[0; HEADER_BYTES][..], b"payload"].concat())
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let bytes = sealed(2);
        assert_eq!(FORMAT.open(&bytes), Ok((2, &b"payload"[..])));
        for index in 0..bytes.len() {
            assert!(FORMAT.open(&bytes[..index]).is_err());
            let mut altered = bytes.clone();
            altered[index] ^= 1;
            assert!(FORMAT.open(&altered).is_err(), "byte {index}");
        }
    }

    #[test]
    fn another_version_is_read_or_named() {
        assert_eq!(FORMAT.open(&sealed(1)), Ok((1, &b"payload"[..])));
        assert_eq!(FORMAT.open(&sealed(7)), Err(FormatError::TooNew { found: 7, known: 2 }));
        assert_eq!(FORMAT.open(&sealed(0)), Err(FormatError::UnknownVersion(0)));
    }
}
