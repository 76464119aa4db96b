//! Timing one variant of the follow rule, and checking its answers against native Rust's.

use crate::rule::{Decision, follow};
use crate::worker::{self, Result, Sampler, timed};

/// The pet's x, y and z, its owner's, and its owner's yaw.
pub const COLUMNS: usize = 7;
/// Maths libraries differ in their last digits.
const TOLERANCE: f64 = 1e-9;

/// A variant that has been given its input.
pub trait Contender {
    /// Decides for every pet, and leaves the decisions where the host can read them.
    fn tick(&mut self) -> Result<()>;
    /// Those of the last tick. It forgets them, so that a tick that does nothing is found out.
    fn take_decisions(&mut self) -> Result<Vec<Decision>>;
}

/// Whole columns, end to end. In no order, 30% of the pets are near their owners, 65% following and 5% far off.
pub fn input(pets: usize) -> Vec<f64> {
    let mut state = 1_u64;
    let mut random = |min: f64, max: f64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        min + (max - min) * (state >> 32) as f64 / f64::from(u32::MAX)
    };
    let row = |_| {
        let [x, y, z] = [random(-2000.0, 2000.0), random(0.0, 100.0), random(-2000.0, 2000.0)];
        let gap = match random(0.0, 100.0) {
            ..30.0 => random(0.5, 2.5),
            ..95.0 => random(3.5, 20.0),
            _ => random(25.0, 200.0),
        };
        let (sin, cos) = random(0.0, std::f64::consts::TAU).sin_cos();
        [x + gap * cos, y + random(-1.0, 1.0), z + gap * sin, x, y, z, random(-180.0, 180.0)]
    };
    let rows: Vec<[f64; COLUMNS]> = (0..pets).map(row).collect();
    (0..COLUMNS).flat_map(|column| rows.iter().map(move |row| row[column])).collect()
}

/// Reads decisions written as little-endian bytes.
pub fn unpack<const NUMBERS: usize>(bytes: &[u8]) -> Vec<[f64; NUMBERS]> {
    let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    numbers.as_chunks().0.to_vec()
}

pub fn pack(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub struct Native {
    input: Vec<f64>,
    decisions: Vec<Decision>,
}

impl Native {
    pub fn new(input: Vec<f64>) -> Result<Self> {
        Ok(Self { decisions: vec![Decision::default(); input.len() / COLUMNS], input })
    }
}

impl Contender for Native {
    fn tick(&mut self) -> Result<()> {
        let pets = self.decisions.len();
        let [x, y, z, owner_x, owner_y, owner_z, yaw] = std::array::from_fn(|at| &self.input[at * pets..][..pets]);
        for (pet, decision) in self.decisions.iter_mut().enumerate() {
            *decision = follow([x[pet], y[pet], z[pet]], [owner_x[pet], owner_y[pet], owner_z[pet]], yaw[pet]).into();
        }
        std::hint::black_box(&mut self.decisions);
        Ok(())
    }

    fn take_decisions(&mut self) -> Result<Vec<Decision>> {
        Ok(self.decisions.iter_mut().map(std::mem::take).collect())
    }
}

/// Each sample is `ticks` ticks, after one that warms the caches.
pub fn enter<C: Contender + 'static>(
    pets: usize,
    ticks: usize,
    contender: impl FnOnce(Vec<f64>) -> Result<C>,
) -> Result<Sampler> {
    let (mut native, mut contender) = (Native::new(input(pets))?, contender(input(pets))?);
    let expected = native.tick().and_then(|()| native.take_decisions())?;
    Ok(Box::new(move || {
        contender.tick()?;
        let seconds = timed(&mut || (0..ticks).try_for_each(|_| contender.tick()))?;
        compare(&contender.take_decisions()?, &expected)?;
        Ok(vec![("ns_per_pet", seconds * 1e9 / (ticks * pets) as f64)])
    }))
}

fn compare(found: &[Decision], expected: &[Decision]) -> Result<()> {
    if found.len() != expected.len() {
        return Err(format!("there are {} decisions for {} pets", found.len(), expected.len()).into());
    }
    let agree = |a: &Decision, b: &Decision| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TOLERANCE);
    match found.iter().zip(expected).position(|(found, expected)| !agree(found, expected)) {
        Some(pet) => Err(format!("pet {pet} decided {:?}, and natively {:?}", found[pet], expected[pet]).into()),
        None => Ok(()),
    }
}

/// The whole of a peer's program, whose arguments are the numbers of pets and of ticks.
pub fn serve_peer<C: Contender + 'static>(contender: impl FnOnce(Vec<f64>) -> Result<C>) -> Result<()> {
    let argument = |index| -> Result<usize> { Ok(std::env::args().nth(index).ok_or("usage: PETS TICKS")?.parse()?) };
    worker::serve(enter(argument(1)?, argument(2)?, contender)?)
}
