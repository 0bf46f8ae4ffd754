use fiat_crypto::p256_64::{fiat_p256_montgomery_domain_field_element as Element, fiat_p256_mul};
use std::hint::black_box;

/// Makes `count` products that do not wait for each other, `rounds` times over. They are inlined.
#[unsafe(no_mangle)]
pub extern "C" fn products(count: usize, rounds: usize) -> bool {
    let mut elements = vec![Element([3, 5, 7, 11]); count];
    let factors = black_box(elements.clone());
    for _ in 0..rounds {
        for (element, factor) in elements.iter_mut().zip(&factors) {
            let before = *element;
            fiat_p256_mul(element, &before, factor);
        }
    }
    black_box(elements)[0].0 != [0; 4]
}
