//! Answers the requests of tests/harness/driver.py, as programs/driver.c does, through a bundled crate.

use std::io::{Read, Write};

use lanes::signature::Signer;
use lanes::{BatchVerifier, Error, Item, KeySet, Prehash, Rule, SigningKey, Stream, Variant};

type Outcome = Result<(), Error>;

fn split<const N: usize>(data: &[u8]) -> Vec<[u8; N]> {
    data.chunks(N).map(|each| each.try_into().unwrap()).collect()
}

fn rule(field: &[u8]) -> Rule {
    use Rule::*;
    [Strict, Classic, Rfc8032, Rfc8032Cofactorless, Zip215, StrictCofactored, Algorand][usize::from(field[0]) - 1]
}

fn variant<'a>(fields: &[&'a [u8]]) -> Option<Variant<'a>> {
    let makers = [Variant::ctx, Variant::ph, Variant::ph_digest];
    fields[0][0].checked_sub(1).map(|scheme| makers[usize::from(scheme)](fields[1]).unwrap())
}

fn write_verdicts(out: &mut [u8], valid: &[bool]) {
    out.iter_mut().zip(valid).for_each(|(out, &each)| *out = each.into());
}

fn verify(entry: &str, arguments: &[&[u8]], keys: &KeySet, out: &mut [u8]) -> Outcome {
    let (rule, variant) = (rule(arguments[0]), variant(&arguments[1..]));
    let fields = arguments[3..].chunks(3).map(|it| (it[0].try_into().unwrap(), it[2], it[1].try_into().unwrap()));
    let items: Vec<_> = fields.clone().map(|(key, message, signature)| Item::new(key, message, signature)).collect();
    let mut valid = vec![true; items.len()];
    let outcome = match (entry, variant) {
        ("digests", _) => lanes::verify_digests(rule, &items, &mut valid),
        ("combined_digests", _) => lanes::verify_combined_digests(rule, &items, &mut valid),
        ("known_digests", _) => keys.verify_digests(rule, &items, &mut valid),
        ("many", None) => lanes::verify_many(rule, &items, &mut valid),
        ("many", Some(variant)) => variant.verify_many(rule, &items, &mut valid),
        ("combined", None) => lanes::verify_combined(rule, &items, &mut valid),
        ("combined", Some(variant)) => variant.verify_combined(rule, &items, &mut valid),
        ("known", None) => keys.verify_many(rule, &items, &mut valid),
        ("known", Some(variant)) => variant.verify_known(keys, rule, &items, &mut valid),
        ("batch", _) => {
            let mut batch = BatchVerifier::new(rule);
            fields.for_each(|(key, message, signature)| batch.add(key, message, signature));
            let outcome = batch.verify();
            valid.copy_from_slice(batch.verdicts());
            outcome
        }
        _ => {
            let (key, message, signature) = fields.clone().next().unwrap();
            return match variant {
                None => lanes::verify(rule, key, message, signature),
                Some(variant) => variant.verify(rule, key, message, signature),
            };
        }
    };
    write_verdicts(out, &valid);
    outcome
}

fn stream(arguments: &[&[u8]], out: &mut [u8]) -> Outcome {
    let (key, signature) = (arguments[3].try_into().unwrap(), arguments[4].try_into().unwrap());
    let (mut stream, mut prehash) = (Stream::new(variant(&arguments[1..]).as_ref(), key, signature)?, Prehash::new()?);
    for piece in &arguments[5..] {
        stream.update(piece);
        prehash.update(piece);
    }
    out.copy_from_slice(&prehash.digest()?);
    stream.verify(rule(arguments[0]))
}

fn sign(entry: &str, variant: Option<Variant>, seeds: &[u8], messages: &[&[u8]], out: &mut [u8]) -> Outcome {
    let (seeds, mut signatures) = (split(seeds), split(out));
    let key = SigningKey::from_seed(seeds.first().unwrap_or(&[0; 32]))?;
    match (entry, variant) {
        ("sign_each", None) => lanes::sign_each(&seeds, messages, &mut signatures)?,
        ("sign_each", Some(variant)) => variant.sign_each(&seeds, messages, &mut signatures)?,
        ("sign_many", None) => key.sign_many(messages, &mut signatures)?,
        ("sign_many", Some(variant)) => variant.sign_many(&key, messages, &mut signatures)?,
        (_, None) => signatures = messages.iter().map(|each| key.sign(each).to_bytes()).collect(),
        (_, Some(variant)) => signatures = messages.iter().map(|each| variant.sign(&key, each).unwrap()).collect(),
    }
    out.copy_from_slice(signatures.as_flattened());
    Ok(())
}

/// The output has the results, if there are any, and then any verdicts.
fn on_columns(operation: &str, columns: &[&[u8]], out: &mut [u8]) -> Outcome {
    let (a, b) = (&split(columns[0]), &split(columns[columns.len() - 1]));
    let is_wide = operation.ends_with("reduce") || operation.ends_with("uniform");
    let count = a.len() / (1 + usize::from(is_wide));
    let (mut results, mut valid) = (vec![[1; 32]; count], vec![true; count]);
    let (family, name) = operation.split_once('.').unwrap_or(("", operation));
    let group = if family == "ristretto255" { lanes::RISTRETTO255 } else { lanes::EDWARDS25519 };
    let outcome = match (family, name) {
        (_, "dsm_many") => lanes::dsm_many(a, &split(columns[1]), b, &mut results, &mut valid),
        (_, "public_keys") => lanes::public_keys(a, &mut results),
        (_, "x25519_many") => lanes::x25519_many(a, b, &mut results),
        (_, "x25519_public_keys") => lanes::x25519_public_keys(a, &mut results),
        (_, "from_uniform") => lanes::ristretto255_from_uniform(&split(columns[0]), &mut results),
        (_, "x25519_from_public_keys") => lanes::x25519_from_public_keys(a, &mut results, &mut valid),
        (_, "x25519_from_seeds") => lanes::x25519_from_seeds(a, &mut results),
        ("scalars", "reduce") => lanes::scalars_reduce(&split(columns[0]), &mut results),
        ("scalars", "add") => lanes::scalars_add(a, b, &mut results),
        ("scalars", "sub") => lanes::scalars_sub(a, b, &mut results),
        ("scalars", "mul") => lanes::scalars_mul(a, b, &mut results),
        ("scalars", "negate") => lanes::scalars_negate(a, &mut results),
        ("scalars", _) => lanes::scalars_invert(a, &mut results, &mut valid),
        (_, "add") => group.add(a, b, &mut results, &mut valid),
        (_, "sub") => group.sub(a, b, &mut results, &mut valid),
        (_, "mul") => group.mul(a, b, &mut results, &mut valid),
        (_, "mul_base") => group.mul_base(a, &mut results, &mut valid),
        (_, "is_valid") => {
            results.clear();
            group.is_valid(a, &mut valid)
        }
        (_, name) => {
            results = vec![[1; 32]];
            let sum = if name == "multiscalar" { lanes::Group::multiscalar } else { lanes::Group::multiscalar_vartime };
            sum(group, a, b, &mut results[0])
        }
    };
    let (rows, verdicts) = out.split_at_mut(32 * results.len());
    rows.copy_from_slice(results.as_flattened());
    write_verdicts(verdicts, &valid);
    outcome
}

/// Two commands give 1 where all is well, which is the status of `Error::Invalid`.
fn answer([command, backend, method]: [&str; 3], arguments: &[&[u8]], keys: &mut KeySet, out: &mut [u8]) -> Outcome {
    match (command, method.strip_suffix("_variant")) {
        ("force_backend", _) if lanes::backend() != Some(backend) => Ok(()),
        ("force_backend", _) => Err(Error::Invalid),
        ("keyset_new", _) => {
            *keys = KeySet::new(&split(arguments[0])).unwrap();
            Err(Error::Invalid)
        }
        ("verify_variant", _) => verify(method, arguments, keys, out),
        ("pieces", _) => stream(arguments, out),
        ("dsm_many", _) => on_columns(command, arguments, out),
        (_, Some(entry)) => sign(entry, variant(&arguments[1..]), arguments[0], &arguments[3..], out),
        _ if method.starts_with("sign") => sign(method, None, arguments[0], &arguments[1..], out),
        _ => on_columns(method, arguments, out),
    }
}

fn take<'a>(input: &mut &'a [u8], length: usize) -> &'a [u8] {
    let taken;
    (taken, *input) = input.split_at(length);
    taken
}

fn number(input: &mut &[u8]) -> usize {
    u32::from_le_bytes(take(input, 4).try_into().unwrap()) as usize
}

fn main() {
    let (mut text, mut keys) = (Vec::new(), KeySet::new(&[]).unwrap());
    std::io::stdin().read_to_end(&mut text).unwrap();
    let input = &mut &text[..];
    while !input.is_empty() {
        let mut fields = Vec::new();
        for _ in 0..number(input) {
            let (length, _place) = (number(input), number(input));
            fields.push(take(input, length));
        }
        let names = [0, 1, 2].map(|index| std::str::from_utf8(fields[index]).unwrap().trim_end_matches('\0'));
        let mut out = fields[3].to_vec();
        let outcome = answer(names, &fields[4..], &mut keys, &mut out);
        assert!(matches!(outcome, Ok(()) | Err(Error::Invalid)), "{outcome:?}");
        std::io::stdout().write_all(&[&[outcome.is_err().into(), 0, 0, 0, 0, 0, 0, 0], &out[..]].concat()).unwrap();
    }
}
