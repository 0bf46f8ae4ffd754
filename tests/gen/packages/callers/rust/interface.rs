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
