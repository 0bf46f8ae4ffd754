//! Takes a signing key through its life. After each step it prints the step's name and waits for a line, so that its
//! memory can be searched for the secret. The seed is a constant, and so lies in no writable memory.

use std::hint::black_box;

use lanes::signature::Signer;
use lanes::{SigningKey, Variant};

static SEED: [u8; 32] = *b"Zq8#kV2m!xR7pL0w@tY5nB3c$hJ9dF6s";

#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    black_box(work())
}

/// The work runs far down the stack, where printing and waiting overwrite nothing that it leaves.
#[inline(never)]
fn deep<T>(work: impl FnOnce() -> T) -> T {
    let padding = [0u8; 32 * 1024];
    black_box(&padding);
    let result = apart(work);
    black_box(&padding);
    result
}

fn step<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let result = deep(work);
    println!("{name}");
    std::io::stdin().read_line(&mut String::new()).unwrap();
    result
}

fn main() {
    step("start", || ());
    let key = step("make", || SigningKey::from_seed(black_box(&SEED)).unwrap());
    let key = step("move", || black_box(vec![Some(key)]).pop().flatten().unwrap());
    step("sign", || key.sign(b"message"));
    step("sign many", || key.sign_many(&[&b"message"[..]; 9], &mut [[0; 64]; 9]).unwrap());
    step("sign a variant", || Variant::ctx(b"context").unwrap().sign(&key, b"message").unwrap());
    let clone = step("clone", || key.clone());
    step("drop", || drop((key, clone)));
    step("copy the seed", || {
        let copy = *black_box(&SEED);
        black_box(&copy);
    });
}
