use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A seeded stream. Each guest has its own, so loading one never changes another's luck.
#[derive(Clone, Debug)]
pub(crate) struct Random(Pcg32);

/// The seed of a host that starts when its clock reads this, so that a restored world has new luck.
pub(crate) fn seed_at(seed: u64, clock: u64) -> u64 {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    seed.wrapping_add(clock.wrapping_mul(SPREAD))
}

impl Random {
    pub(crate) fn new(seed: u64, stream: &str) -> Self {
        // Streams with one state start out alike, so the name goes into the state too.
        let name = stream.bytes().fold(0_u64, |hash, byte| Pcg32::new(hash, byte.into()).next_u64());
        Self(Pcg32::new(Pcg32::new(seed, 0).next_u64() ^ name, name))
    }

    /// From 0 up to but not including 1.
    pub(crate) fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }
}
