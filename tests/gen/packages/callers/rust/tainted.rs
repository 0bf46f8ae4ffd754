//! Computes on secrets that Valgrind's Memcheck takes for undefined, so that it reports each branch and address that
//! depends on one. It must report the branch in `planted_leak`.

use std::hint::black_box;

const MAKE_UNDEFINED: usize = 0x4d43_0001;

fn tainted<const N: usize>() -> Vec<[u8; N]> {
    let mut secrets = vec![[7; N]; 3];
    let request = [MAKE_UNDEFINED, secrets.as_mut_ptr() as usize, N * secrets.len(), 0, 0, 0];
    // SAFETY: a CPU changes nothing for these. Memcheck takes them for a request, whose words rax points to.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") request.as_ptr(),
            out("rdx") _,
        );
    }
    secrets
}

#[inline(never)]
fn planted_leak(secret: u8) {
    if secret == 1 {
        println!();
    }
}

fn main() {
    let (secrets, wide) = (&tainted::<32>(), &tainted::<64>());
    let (mut points, mut out, mut valid) = ([[0; 32]; 3], [[0; 32]; 3], [false; 3]);
    planted_leak(black_box(secrets[0][0]));
    black_box(&lanes::public_keys(secrets, &mut out));
    black_box(&lanes::sign_each(secrets, &[&b"message"[..]; 3], &mut [[0; 64]; 3]));
    black_box(&lanes::x25519_public_keys(secrets, &mut points));
    black_box(&lanes::x25519_many(secrets, &points, &mut out));
    for group in [lanes::EDWARDS25519, lanes::RISTRETTO255] {
        black_box(&group.mul_base(secrets, &mut points, &mut valid));
        black_box(&group.mul(secrets, &points, &mut out, &mut valid));
        black_box(&group.add(&points, &points, &mut out, &mut valid));
        black_box(&group.multiscalar(secrets, &points, &mut out[0]));
    }
    black_box(&lanes::ristretto255_from_uniform(wide, &mut out));
    black_box(&lanes::scalars_reduce(wide, &mut out));
    black_box(&lanes::scalars_mul(secrets, secrets, &mut out));
    black_box(&lanes::scalars_invert(secrets, &mut out, &mut valid));
}
