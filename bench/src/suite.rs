//! Which samples are taken, and in what order.

use std::collections::BTreeMap;
use std::path::Path;

use bench_common::worker::{Result, quantile};
use petwright::Compiler;

use crate::process::Worker;
use crate::workload::Job;
use crate::workload::Workload::{self, *};

pub const PETS: usize = 10_000;
pub const MANY_PETS: usize = 100_000;
pub const HOMES: usize = 500;
pub const MANY_HOMES: usize = 5_000;
pub const CHUNKS: usize = 20;
pub const PLAYERS: usize = 100;
const TICKS_IN_AN_HOUR: usize = 72_000;
pub const HILL_PETS: usize = 2_000;
pub const YARD_PETS: usize = 500;
pub const MANY_YARD_PETS: usize = 5_000;
const ROUNDS: usize = 21;

/// Jobs, and how many samples to take of each.
type Plan = Vec<(Job, usize)>;

/// Every sample of each figure, by workload and size.
#[derive(Default)]
pub struct Results(BTreeMap<(Workload, usize, String), Vec<f64>>);

#[derive(Clone, Copy)]
pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Results {
    /// The quartiles, or NaNs if it wasn't measured.
    pub fn spread(&self, workload: Workload, size: usize, figure: &str) -> Spread {
        let samples = self.0.get(&(workload, size, figure.into()));
        let [low, median, high] = [0.25, 0.5, 0.75].map(|at| samples.map_or(f64::NAN, |samples| quantile(samples, at)));
        Spread { low, median, high }
    }

    /// The follow rule's variants that were measured, quickest first, in nanoseconds a pet.
    pub fn variants(&self) -> Vec<(Workload, &'static str, Spread)> {
        let all = Workload::VARIANTS.map(|(variant, label)| (variant, label, self.spread(variant, PETS, "ns_per_pet")));
        let mut variants: Vec<_> = all.into_iter().filter(|(.., time)| !time.median.is_nan()).collect();
        variants.sort_by(|a, b| a.2.median.total_cmp(&b.2.median));
        variants
    }
}

pub fn follow_plan(rounds: usize) -> Plan {
    let ticks = |variant: Workload| if variant.is_script() { 1 } else { 20 };
    Workload::VARIANTS.map(|(workload, _)| (Job { workload, size: PETS, ticks: ticks(workload) }, rounds)).into()
}

pub fn whole_plan() -> Plan {
    // Both sizes of a workload take the same samples, so that their pets are at the same point in their day.
    let whole_host = [
        (Cosmetic, PETS, 10, ROUNDS),
        (Poses, PETS, 10, ROUNDS),
        (PosesEndless, PETS, 10, ROUNDS),
        (Events, PETS, 10, ROUNDS),
        (EventsRead, PETS, 10, ROUNDS),
        (Bridge, PETS, 10, ROUNDS),
        (Chunks, CHUNKS, 5, ROUNDS),
        (Server, PLAYERS, TICKS_IN_AN_HOUR, 1),
        (Cosmetic, MANY_PETS, 10, ROUNDS),
        (Living, PETS, 10, ROUNDS),
        (Living, MANY_PETS, 10, ROUNDS),
        (Bedtime, PETS, 1200, 3),
        (Petting, 0, 500, ROUNDS),
        (Petting, PETS, 500, ROUNDS),
        (Loading, PETS, 1, 3),
        (Scenario, HOMES, 100, 7),
        (Scenario, MANY_HOMES, 100, 7),
    ];
    let whole_host = whole_host.map(|(workload, size, ticks, samples)| (Job { workload, size, ticks }, samples));
    follow_plan(ROUNDS).into_iter().chain(whole_host).chain(awkward_plan()).collect()
}

fn awkward_plan() -> Plan {
    let jobs = [
        (HillyCosmetic, HILL_PETS, 10, ROUNDS),
        (HillyLiving, HILL_PETS, 10, ROUNDS),
        (Lead, 1, 1200, 7),
        (ShutIn, YARD_PETS, 400, 7),
        (Puppies, YARD_PETS, 600, 7),
        (Puppies, MANY_YARD_PETS, 600, 7),
        (Cats, YARD_PETS, 600, 7),
        (Cats, MANY_YARD_PETS, 600, 7),
        (Snapshot, PETS, 1, 7),
        (Snapshot, MANY_PETS, 1, 7),
    ];
    jobs.map(|(workload, size, ticks, samples)| (Job { workload, size, ticks }, samples)).into()
}

/// Sets every job up, and then has them take turns, so that a slow spell of the machine falls on all alike.
pub fn measure(plan: &[(Job, usize)], built: &Path) -> Result<Results> {
    // A worker that compiled a guest would be left with free memory, which would hide what its pets take.
    let compiler = Compiler::with_cache(None)?;
    Compiler::built_in_names().try_for_each(|name| compiler.built_in(name).map(drop))?;

    eprintln!("Setting up {} workloads", plan.len());
    let mut workers = plan.iter().map(|(job, _)| Worker::start(*job, built)).collect::<Result<Vec<_>>>()?;
    workers.iter_mut().try_for_each(Worker::wait_until_ready)?;

    let (mut results, rounds) = (Results::default(), plan.iter().map(|(_, samples)| *samples).max().unwrap_or(0));
    for round in 0..rounds {
        eprintln!("Round {} of {rounds}", round + 1);
        let is_due = |samples| round * samples % rounds < samples;
        for ((job, _), worker) in plan.iter().zip(&mut workers).filter(|((_, samples), _)| is_due(*samples)) {
            for (name, figure) in worker.sample()? {
                results.0.entry((job.workload, job.size, name)).or_default().push(figure);
            }
        }
    }
    Ok(results)
}

/// Takes one small sample of everything, for its checks. The times are thrown away.
pub fn check(built: &Path, with_peers: bool) -> Result<()> {
    // More than one batch of intents, in any language.
    let mut variants = Workload::VARIANTS.map(|(workload, _)| (workload, 1500, 1)).to_vec();
    variants.retain(|(workload, ..)| with_peers || !workload.is_peer());
    let whole_host =
        [(Cosmetic, 100, 100), (Living, 100, 10), (Bedtime, 100, 1200), (Petting, 100, 2), (Scenario, 10, 100)];
    let in_game = [
        (Poses, 100, 20),
        (PosesEndless, 100, 20),
        (Events, 100, 20),
        (EventsRead, 100, 20),
        (Bridge, 100, 5),
        (Chunks, 2, 2),
        (Server, 4, 1200),
    ];
    let awkward =
        [HillyCosmetic, HillyLiving, Lead, ShutIn, Puppies, Cats, Snapshot].map(|workload| (workload, 50, 200));
    let whole_host = [&whole_host[..], &in_game, &awkward].concat();
    let jobs = variants.iter().chain(&whole_host).map(|&(workload, size, ticks)| (Job { workload, size, ticks }, 1));
    measure(&jobs.collect::<Plan>(), built)?;
    println!("The {} variants agree, and {} whole-host workloads did their work", variants.len(), whole_host.len());
    Ok(())
}
