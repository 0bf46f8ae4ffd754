//! Signs a message that another thread keeps changing, as another process can change a mapped file.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use lanes::signature::Signer;
use lanes::{Error, SigningKey};

const LENGTH: usize = 2000;
static SHARED: [AtomicU8; LENGTH] = [const { AtomicU8::new(0) }; LENGTH];

fn main() {
    let key = SigningKey::from_seed(&[7; 32]).unwrap();
    let right = [0, 1].map(|first| key.sign(&[&[first][..], &[0; LENGTH - 1]].concat()).to_bytes());
    std::thread::spawn(|| loop {
        SHARED[0].fetch_xor(1, Relaxed);
    });
    // SAFETY: none by Rust's rules, which is the case under test.
    let message = unsafe { std::slice::from_raw_parts(SHARED.as_ptr().cast::<u8>(), LENGTH) };
    for _ in 0..2000 {
        if let Ok(signature) = key.try_sign(message) {
            assert!(right.contains(&signature.to_bytes()));
        }
        let mut signatures = [[1; 64]];
        match key.sign_many(&[message], &mut signatures) {
            Ok(()) => assert!(right.contains(&signatures[0])),
            Err(error) => assert_eq!((error, signatures), (Error::Changed, [[0; 64]])),
        }
    }
}
