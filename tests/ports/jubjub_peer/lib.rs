//! Each function writes the sum of two terms, in its crate's own encoding. A term is a scalar and a point.

use num_bigint::{BigInt, Sign};

type Terms = [[[u8; 32]; 2]; 2];

#[unsafe(no_mangle)]
pub extern "C" fn jubjub(out: &mut [u8; 32], terms: &Terms) {
    let [first, second] = terms.map(|[scalar, point]| {
        jubjub::AffinePoint::from_bytes(point).unwrap() * jubjub::Fr::from_bytes(&scalar).unwrap()
    });
    *out = jubjub::AffinePoint::from(first + second).to_bytes();
}

#[unsafe(no_mangle)]
pub extern "C" fn babyjubjub(out: &mut [u8; 32], terms: &Terms) {
    let [first, second] = terms.map(|[scalar, point]| {
        let point = babyjubjub_rs::decompress_point(point).unwrap();
        point.mul_scalar(&BigInt::from_bytes_le(Sign::Plus, &scalar)).projective()
    });
    *out = first.add(&second).affine().compress();
}
