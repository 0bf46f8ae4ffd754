//! Lets bench/embedding_speed.py time the Rust crate, and its peer.

use ed25519_dalek::{Signature, Verifier, VerifyingKey};
use lanes::{Item, Rule};

#[repr(C)]
pub struct Record {
    public_key: [u8; 32],
    signature: [u8; 64],
    message: [u8; 32],
}

/// Whether all are valid. Making the items is part of the call.
///
/// # Safety
/// `records` must point to `count` records.
#[no_mangle]
pub unsafe extern "C" fn verify_records(records: *const Record, count: usize, per_call: usize, combined: bool) -> bool {
    let verify = if combined { lanes::verify_combined } else { lanes::verify_many };
    let (mut items, mut valid) = (Vec::new(), vec![false; per_call]);
    std::slice::from_raw_parts(records, count).chunks(per_call).all(|some| {
        items.clear();
        items.extend(some.iter().map(|each| Item::new(&each.public_key, &each.message, &each.signature)));
        verify(Rule::Zip215, &items, &mut valid).is_ok()
    })
}

/// The same through `ed25519-dalek`, from the encoded keys.
///
/// # Safety
/// As for `verify_records`.
#[no_mangle]
pub unsafe extern "C" fn verify_by_peer(records: *const Record, count: usize, per_call: usize, _: bool) -> bool {
    let key = |each: &Record| VerifyingKey::from_bytes(&each.public_key).unwrap();
    let signature = |each: &Record| Signature::from_bytes(&each.signature);
    std::slice::from_raw_parts(records, count).chunks(per_call).all(|some| match some {
        [one] => key(one).verify(&one.message, &signature(one)).is_ok(),
        _ => {
            let messages: Vec<&[u8]> = some.iter().map(|each| &each.message[..]).collect();
            let (signatures, keys): (Vec<_>, Vec<_>) = some.iter().map(|each| (signature(each), key(each))).unzip();
            ed25519_dalek::verify_batch(&messages, &signatures, &keys).is_ok()
        }
    })
}
