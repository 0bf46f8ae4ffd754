//! A worker that verifies for many threads, at the speed of a batch.

use std::sync::mpsc::{sync_channel, Receiver, SyncSender};

use lanes::{BatchVerifier, Rule};

/// So that no request waits for more than this many others.
const MOST_IN_A_BATCH: usize = 64;

struct Request {
    key: [u8; 32],
    message: Vec<u8>,
    signature: [u8; 64],
    reply: SyncSender<bool>,
}

/// Its clones share one worker, which ends when the last of them is dropped.
#[derive(Clone)]
pub struct Verifier(SyncSender<Request>);

impl Verifier {
    pub fn start(rule: Rule) -> Self {
        let (sender, requests) = sync_channel(4 * MOST_IN_A_BATCH);
        std::thread::spawn(move || work(rule, &requests));
        Self(sender)
    }

    pub fn verify(&self, key: [u8; 32], message: Vec<u8>, signature: [u8; 64]) -> bool {
        let (reply, verdict) = sync_channel(1);
        self.0.send(Request { key, message, signature, reply }).is_ok() && verdict.recv() == Ok(true)
    }
}

/// Waits for one request, and takes with it those that came while the last batch was verified.
fn work(rule: Rule, requests: &Receiver<Request>) {
    let mut batch = BatchVerifier::new(rule);
    while let Ok(first) = requests.recv() {
        let waiting: Vec<_> = [first].into_iter().chain(requests.try_iter()).take(MOST_IN_A_BATCH).collect();
        batch.clear();
        waiting.iter().for_each(|each| batch.add(&each.key, &each.message, &each.signature));
        let _all_are_valid = batch.verify();
        for (request, &is_valid) in waiting.iter().zip(batch.verdicts()) {
            request.reply.send(is_valid).ok();
        }
    }
}

#[test]
fn each_caller_gets_its_own_verdict() {
    use lanes::signature::Signer;

    let (verifier, key) = (&Verifier::start(Rule::Strict), &lanes::SigningKey::from_seed(&[7; 32]).unwrap());
    std::thread::scope(|scope| {
        for index in 0..100 {
            scope.spawn(move || {
                let signature = key.sign(&vec![0; 1 + index]).to_bytes();
                let is_forged = index % 7 == 0;
                let message = vec![u8::from(is_forged); 1 + index];
                assert_eq!(verifier.verify(*key.public_key(), message, signature), !is_forged);
            });
        }
    });
}
