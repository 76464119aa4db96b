//! The random choices of one run.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64, run: usize) -> Self {
        // Neighbouring streams of one state begin alike, so the run is mixed into the state too.
        Self(Pcg32::new(seed ^ (run as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15), run as u64))
    }

    /// From 0 up to `limit`, which is left out and is at least 1.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    /// With both ends included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below(low.abs_diff(high) as usize + 1) as i32
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len().max(1)))
    }

    pub fn of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N)]
    }

    /// Up to this many, perhaps with repeats. A run that keeps to a few things uses them together more often.
    pub fn a_few<T: Clone>(&mut self, choices: &[T], most: usize) -> Vec<T> {
        (0..=self.below(most)).filter_map(|_| self.pick(choices).cloned()).collect()
    }
}
