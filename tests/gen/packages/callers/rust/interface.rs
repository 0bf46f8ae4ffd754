//! What the crate does when it is misused, and what its keys show and keep.

use lanes::signature::{Keypair, Signer, Verifier};
use lanes::{Error, Item, KeySet, Rule, Signature, SigningKey, Variant, VerifyingKey};

#[test]
fn slices_of_different_lengths_leave_nothing_valid() {
    let (item, set) = (Item::new(&[0; 32], b"", &[0; 64]), KeySet::new(&[[0; 32]]).unwrap());
    let known = |rule, items: &[Item], valid: &mut [bool]| set.verify_many(rule, items, valid);
    type Call<'a> = &'a dyn Fn(Rule, &[Item], &mut [bool]) -> Result<(), Error>;
    for call in [&lanes::verify_many as Call, &lanes::verify_combined, &lanes::verify_digests, &known] {
        let mut valid = [true; 2];
        assert_eq!((call(Rule::Zip215, &[item], &mut valid), valid), (Err(Error::Length), [false; 2]));
    }
}

#[test]
fn misuse_is_an_error() {
    let (one, none) = (&[[0; 32]], &mut []);
    for outcome in [
        lanes::verify_digests(Rule::Zip215, &[Item::new(&[0; 32], &[0; 63], &[0; 64])], &mut [true]),
        lanes::public_keys(one, none),
        lanes::sign_each(one, &[], &mut []),
        lanes::x25519_many(one, one, none),
        lanes::dsm_many(one, one, one, none, &mut []),
        lanes::scalars_mul(one, one, none),
        lanes::RISTRETTO255.mul(one, one, none, &mut []),
        lanes::RISTRETTO255.multiscalar(one, none, &mut [0; 32]),
    ] {
        assert_eq!(outcome, Err(Error::Length));
    }
    assert_eq!(Variant::ctx(&[0; 256]).err(), Some(Error::Context));
}

#[test]
fn a_clone_outlives_its_key() {
    let key = SigningKey::from_seed(&[7; 32]).unwrap();
    let (clone, verifying_key) = (key.clone(), key.verifying_key());
    drop(key);
    assert!(verifying_key.verify(b"message", &clone.sign(b"message")).is_ok());
    assert!(verifying_key.verify(b"another", &clone.sign(b"message")).is_err());
}

#[test]
fn debug_shows_only_the_public_key() {
    let key = SigningKey::from_seed(&[7; 32]).unwrap();
    assert_eq!(format!("{key:?}"), format!("SigningKey {{ public_key: {:?}, .. }}", key.public_key()));
}

#[test]
fn anyone_can_sign_for_a_small_key_under_some_rules() {
    let neutral = std::array::from_fn(|at| u8::from(at == 0));
    let signature = Signature::from_components(neutral, [0; 32]);
    let accepts = |rule| VerifyingKey::new(rule, &neutral).verify(b"anything", &signature).is_ok();
    assert_eq!([Rule::Classic, Rule::Zip215, Rule::Strict, Rule::Algorand].map(accepts), [true, true, false, false]);
}

/// That is the C library's limit. The thread gets a little more, for its own frames.
#[test]
fn an_optimised_call_takes_at_most_96_kib_of_stack() {
    let calls = || {
        let (key, count) = (SigningKey::from_seed(&[7; 32]).unwrap(), 1030);
        let (rows, messages) = (vec![*key.public_key(); count], vec![&[0; 2000][..]; count]);
        let (mut out, mut signatures, mut valid) = (rows.clone(), vec![[0; 64]; count], vec![false; count]);
        lanes::sign_each(&rows, &messages, &mut signatures).unwrap();
        key.sign_many(&messages, &mut signatures).unwrap();
        signatures[5][40] ^= 1;
        let items: Vec<_> = signatures.iter().map(|each| Item::new(&rows[0], messages[0], each)).collect();
        for keys in [&rows[..0], &rows[..1]] {
            KeySet::new(keys).unwrap().verify_many(Rule::Zip215, &items, &mut valid).unwrap_err();
        }
        lanes::verify_combined(Rule::Strict, &items, &mut valid).unwrap_err();
        lanes::x25519_many(&rows, &rows, &mut out).unwrap();
        let scalars = vec![[1; 32]; count];
        lanes::dsm_many(&scalars, &scalars, &rows, &mut out, &mut valid).unwrap();
        lanes::EDWARDS25519.mul(&scalars, &rows, &mut out, &mut valid).unwrap();
        lanes::EDWARDS25519.multiscalar(&scalars, &rows, &mut out[0]).unwrap();
        lanes::EDWARDS25519.multiscalar_vartime(&scalars, &rows, &mut out[0]).unwrap();
        lanes::scalars_invert(&scalars, &mut out, &mut valid).unwrap();
    };
    let kib = if cfg!(debug_assertions) { 2048 } else { 96 + 12 };
    std::thread::Builder::new().stack_size(kib * 1024).spawn(calls).unwrap().join().unwrap();
}
