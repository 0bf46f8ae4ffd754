//! The same job as verdicts.c, through a bundled crate.

use lanes::Rule;

fn from_hex(text: &str) -> Vec<u8> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect()
}

fn main() {
    let items: Vec<_> = std::io::stdin().lines().map(|line| from_hex(&line.unwrap())).collect();
    println!("{}", lanes::backend().unwrap());
    use Rule::*;
    for rule in [Strict, Classic, Rfc8032, Rfc8032Cofactorless, Zip215, StrictCofactored, Algorand] {
        for item in &items {
            let (key, signature) = (item[..32].try_into().unwrap(), item[32..96].try_into().unwrap());
            print!("{}", u8::from(lanes::verify(rule, key, &item[96..], signature).is_ok()));
        }
        println!();
    }
}
