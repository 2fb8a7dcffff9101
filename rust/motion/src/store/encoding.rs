//! Records as bytes. This is the only module that knows of bincode.

use super::envelope::MAX_BYTES;
use super::error::FormatError;
use bincode::config;
use bincode::enc::write::{SizeWriter, Writer};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn append(record: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(record, bytes, config::legacy())
        .expect("plain data can always be written to memory");
}

/// How many bytes [`append`] would add.
pub fn size_of(record: &impl Serialize) -> usize {
    let mut counter = SizeWriter::default();
    bincode::serde::encode_into_writer(record, &mut counter, config::legacy())
        .expect("plain data can always be counted");
    counter.bytes_written
}

/// Whether every float in a record is finite, however deep it lies. The record must hold no large
/// `u32`, which would be taken for a float.
pub fn has_only_finite_numbers(record: &impl Serialize) -> bool {
    struct Inspector(bool);
    impl Writer for Inspector {
        fn write(&mut self, field: &[u8]) -> Result<(), bincode::error::EncodeError> {
            self.0 &= field.try_into().map_or(true, |bytes| f32::from_le_bytes(bytes).is_finite());
            Ok(())
        }
    }
    let mut inspector = Inspector(true);
    bincode::serde::encode_into_writer(record, &mut inspector, config::legacy()).is_ok()
        && inspector.0
}

/// The record must fill the bytes exactly.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FormatError> {
    // The limit bounds what a forged length can allocate, so it follows the real size.
    match bytes.len() {
        ..0x10_0000 => decode_within::<T, 0x10_0000>(bytes),
        0x10_0000..0xa0_0000 => decode_within::<T, 0xa0_0000>(bytes),
        0xa0_0000..0x640_0000 => decode_within::<T, 0x640_0000>(bytes),
        _ => decode_within::<T, MAX_BYTES>(bytes),
    }
}

fn decode_within<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Result<T, FormatError> {
    match bincode::serde::decode_from_slice(bytes, config::legacy().with_limit::<LIMIT>()) {
        Ok((record, used)) if used == bytes.len() => Ok(record),
        _ => Err(FormatError::Malformed("its content does not decode")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_is_not_finite_is_found_at_any_depth() {
        let holding = |number: f32| (u64::MAX, vec![None, Some([[0.0, number]])]);
        assert!(has_only_finite_numbers(&holding(f32::MAX)));
        assert!(!has_only_finite_numbers(&holding(f32::NAN)));
        assert!(!has_only_finite_numbers(&holding(f32::NEG_INFINITY)));
    }

    #[test]
    fn a_forged_length_is_refused() {
        let bytes = (1u64 << 40).to_le_bytes();
        assert!(matches!(decode::<String>(&bytes), Err(FormatError::Malformed(_))));
    }
}
