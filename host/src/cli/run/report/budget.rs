//! How many bytes and how much time a replay may take, spread over its run. A run that needs more is sampled.

/// Compressed, so that with base64 and the viewer a page stays under 5 MB.
const MAX_PACKED_BYTES: f64 = 3.2e6;
/// What a browser has to hold once it has unpacked them.
const MAX_PLAIN_BYTES: f64 = 40e6;
/// Looks at one entity or sky. They take time even when nothing has changed.
const MAX_LOOKS: f64 = 750e3;
/// The part that may be spent at once, since a run can end long before it might have.
const SHARE_AT_START: f64 = 1.0 / 3.0;
/// The least that a scenario gets, however many came before it.
const LEAST_SHARE: f64 = 0.01;

pub struct ReplayBudget {
    most_ticks: u64,
    share: f64,
    spent: ReplayCost,
}

#[derive(Default)]
pub struct ReplayCost {
    pub packed_bytes: usize,
    pub plain_bytes: usize,
    pub looks: usize,
}

impl ReplayBudget {
    /// Earlier scenarios have used `taken` bytes of the page. This one gets half of the rest, or all if it is the last.
    pub fn new(most_ticks: u64, taken: usize, scenarios_left: usize) -> Self {
        let rest = 1.0 - taken as f64 / MAX_PACKED_BYTES;
        let share = if scenarios_left > 1 { rest / 2.0 } else { rest };
        Self { most_ticks, share: share.max(LEAST_SHARE), spent: ReplayCost::default() }
    }

    pub fn spend(&mut self, cost: ReplayCost) {
        self.spent.packed_bytes += cost.packed_bytes;
        self.spent.plain_bytes += cost.plain_bytes;
        self.spent.looks += cost.looks;
    }

    /// Whether there is anything to spend, this many ticks into the run.
    pub fn has_room(&self, ticks: u64) -> bool {
        let progress = ticks as f64 / self.most_ticks.max(1) as f64;
        let ReplayCost { packed_bytes, plain_bytes, looks } = self.spent;
        let parts =
            [packed_bytes as f64 / MAX_PACKED_BYTES, plain_bytes as f64 / MAX_PLAIN_BYTES, looks as f64 / MAX_LOOKS];
        let allowed = self.share * (SHARE_AT_START + (1.0 - SHARE_AT_START) * progress);
        parts.iter().all(|&part| part <= allowed)
    }
}
