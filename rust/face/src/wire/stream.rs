//! What the formats' readers share.

use crate::Reading;

/// A datagram that asks an app to send.
pub struct Handshake {
    pub port: u16,
    pub bytes: Vec<u8>,
    /// Whether the app stops unless it is asked again and again.
    pub is_lease: bool,
}

/// What a protocol that sends whole frames has said.
#[derive(Debug, Default)]
pub struct Stream {
    pub reading: Reading,
    pub has_face: bool,
}
