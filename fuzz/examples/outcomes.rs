//! What stores, exports and the wire hold: blocks of outcomes, and encoded instances.

#![no_main]

use campaign::{block, content};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for block in block::blocks(bytes).flatten() {
        let mut keys = Vec::new();
        if block.for_each(|outcome| keys.push(outcome.key)).is_ok() {
            assert!(block.runs().keys().eq(keys));
        }
    }
    if let Ok(instance) = content::decode(bytes) {
        assert_eq!(content::decode(&content::encode(&instance)), Ok(instance));
    }
});
