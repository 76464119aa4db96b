//! Cutting a failing scenario down, by trying smaller ones and keeping each that still fails in the same way.

use indicatif::ProgressBar;
use petwright::internal::search::ReportKind;
use serde_json::{Value, json};

use super::failure::Failure;
use super::source::Source;
use super::step_log::wait;
use super::trial::{Circumstances, Reproduction, Trials};
use crate::terminal::count;

/// With a step left out, the failure may come this many ticks later.
const SLACK: u64 = 200;
/// In ticks: as long as any run.
const ENDLESS_GRACE: u64 = 100_000_000;

pub struct Shrinker<'a> {
    trials: &'a mut Trials,
    /// The smallest so far. `run` can play it, and fails it.
    best: Source,
    failure: Failure,
    circumstances: Circumstances,
    progress: ProgressBar,
}

impl<'a> Shrinker<'a> {
    /// Also returns the failure as the shrunk scenario has it.
    pub fn shrink(trials: &'a mut Trials, mut source: Source, failure: Failure) -> (Source, Failure) {
        source.remove("explore");
        match failure {
            Failure::Step { kind: ReportKind::Always { index, .. }, .. } => {
                source.set_list("/always", vec![source.list("/always")[index].clone()]);
            }
            _ => source.remove("always"),
        }
        let Some(Reproduction { failure, circumstances, steps }) = trials.reproduce(&source, &failure) else {
            if !trials.is_interrupted() {
                super::say("it didn't fail again, as can happen when a guest runs out of time, so it isn't shrunk");
            }
            return (failing_in_run(source, &failure), failure);
        };
        let mut tidied = source.clone();
        tidied.set_list("/steps", steps);
        if trials.reproduce(&tidied, &failure).is_some() {
            source = tidied;
        }

        let watched = watching_last_expect(&source, &failure);
        let with_watch =
            watched.and_then(|watched| Some((trials.reproduce(&watched, &failure)?.circumstances, watched)));
        let is_watched = with_watch.is_some();
        let (circumstances, best) = with_watch.unwrap_or((circumstances, source));

        let mut shrinker = Self { trials, best, failure, circumstances, progress: ProgressBar::new_spinner() };
        while shrinker.make_a_pass() {}
        shrinker.progress.finish_and_clear();
        if is_watched {
            shrinker.best.remove("always");
            if !circumstances.has_held && shrinker.best.steps().len() == 1 {
                super::say("the expectation was never true, and fails with no other step, so this may not show why");
            }
        }
        (failing_in_run(shrinker.best, &shrinker.failure), shrinker.failure)
    }

    /// Returns whether it made the scenario smaller, so that another pass might too.
    fn make_a_pass(&mut self) -> bool {
        let before = size_of(&self.best);
        for list in self.best.lists() {
            self.thin_out(&list);
        }
        for index in (0..self.best.steps().len()).rev() {
            if self.trials.is_interrupted() {
                return false;
            }
            self.put_off_wait(index);
            self.shorten_wait(index);
        }
        size_of(&self.best) < before
    }

    /// Tries the list without each half of it, then each quarter, and so on down to each item.
    fn thin_out(&mut self, list: &str) {
        let mut stretch = self.best.list(list).len();
        while stretch > 0 && !self.trials.is_interrupted() {
            // From the end, since a step's removal renumbers those after it.
            let mut end = self.best.list(list).len();
            while end > 0 && !self.trials.is_interrupted() {
                let start = end.saturating_sub(stretch);
                let mut items = self.best.list(list).to_vec();
                items.drain(start..end);
                let renumbered = with_earlier_numbers(&items, start);
                if !self.try_with(list, items)
                    && let Some(items) = renumbered
                {
                    self.try_with(list, items);
                }
                end = start.min(self.best.list(list).len());
            }
            stretch = if stretch == 1 { 0 } else { stretch.min(self.best.list(list).len()).div_ceil(2) };
        }
    }

    /// Adds a wait to the next one. That saves a step where only the clock at the end matters.
    fn put_off_wait(&mut self, index: usize) {
        let mut steps = self.best.steps().to_vec();
        let Some(ticks) = steps.get(index).and_then(ticks_of) else { return };
        let Some((next, more)) =
            steps.iter().enumerate().skip(index + 1).find_map(|(at, it)| Some((at, ticks_of(it)?)))
        else {
            return;
        };
        steps[next]["for"] = (ticks + more).into();
        steps.remove(index);
        self.try_with("/steps", steps);
    }

    /// Halves the range in which the shortest wait that will do must lie.
    fn shorten_wait(&mut self, index: usize) {
        let mut too_short = 0;
        while let Some(ticks) = self.best.steps().get(index).and_then(ticks_of)
            && too_short + 1 < ticks
            && !self.trials.is_interrupted()
        {
            let shorter = too_short.midpoint(ticks);
            let mut steps = self.best.steps().to_vec();
            steps[index]["for"] = shorter.into();
            if !self.try_with("/steps", steps) {
                too_short = shorter;
            }
        }
    }

    /// Keeps the scenario with this list in place of its own, if that fails in the same way and is smaller.
    fn try_with(&mut self, list: &str, items: Vec<Value>) -> bool {
        let mut candidate = self.best.clone();
        candidate.set_list(list, items);
        candidate.set_list("/steps", self.loosened(candidate.steps()));
        self.progress.set_message(format!("shrinking: {}", count(self.best.steps().len(), "step")));
        self.progress.tick();

        let Some(found) = self.trials.reproduce(&candidate, &self.failure) else { return false };
        candidate.set_list("/steps", found.steps);
        if size_of(&candidate) >= size_of(&self.best) {
            return false;
        }
        // Even a step that couldn't be done makes `expect-event` count afresh, so what is kept is played as it is.
        let Some(found) = self.trials.reproduce(&candidate, &self.failure) else { return false };
        if !found.circumstances.are_like(self.circumstances) {
            return false;
        }
        self.best = candidate;
        self.failure = found.failure;
        true
    }

    /// Without earlier steps, a command may turn out otherwise, and the failure may come later.
    fn loosened(&self, steps: &[Value]) -> Vec<Value> {
        let failing_step = match self.failure {
            Failure::Step { kind: ReportKind::Expectation, .. } => steps.len().checked_sub(1),
            _ => None,
        };
        let mut steps = steps.to_vec();
        for (index, step) in steps.iter_mut().enumerate() {
            if step["do"] == "call"
                && Some(index) != failing_step
                && let Some(keys) = step.as_object_mut()
            {
                keys.retain(|key, _| key != "fails" && key != "returns");
            }
        }
        steps.extend(wait(SLACK));
        steps
    }
}

/// Adds the failing `expect` as an `always` that can't fail, to learn whether it is true at any time. Otherwise the
/// steps that make it true would be the first to go.
fn watching_last_expect(source: &Source, failure: &Failure) -> Option<Source> {
    let step = source.steps().last().filter(|step| failure.is_of_last_step() && step["do"] == "expect")?;
    let mut entry = step.as_object()?.clone();
    entry.retain(|key, _| !["do", "within", "for"].contains(&key.as_str()));
    entry.insert("grace".into(), ENDLESS_GRACE.into());
    let mut watched = source.clone();
    watched.set("always", json!([entry]));
    Some(watched)
}

/// If a step that was left out made an entity, `item#3` is now `item#2`. `None` if no step from there on has such an id.
fn with_earlier_numbers(steps: &[Value], from: usize) -> Option<Vec<Value>> {
    fn lower(value: &mut Value) {
        match value {
            Value::String(id) => {
                if let Some((kind, Ok(number @ 2..))) = id.split_once('#').map(|(kind, it)| (kind, it.parse::<u64>())) {
                    *id = format!("{kind}#{}", number - 1);
                }
            }
            Value::Object(keys) => keys.values_mut().for_each(lower),
            _ => {}
        }
    }
    let mut later = steps[from..].to_vec();
    later.iter_mut().for_each(lower);
    (later != steps[from..]).then(|| [&steps[..from], &later].concat())
}

fn ticks_of(step: &Value) -> Option<u64> {
    step["for"].as_u64().filter(|_| step["do"] == "wait")
}

/// Fewer items count first, and then less waiting.
fn size_of(source: &Source) -> (usize, u64) {
    let items = source.lists().iter().map(|list| source.list(list).len()).sum();
    (items, source.steps().iter().filter_map(ticks_of).sum())
}

/// `run` sets no time limit, and doesn't fail a logged error unless a step says that there must be none.
fn failing_in_run(mut source: Source, failure: &Failure) -> Source {
    match failure {
        Failure::Error { guest, .. } => {
            let has = json!({"guest": guest, "level": "error"});
            let expectation = json!({"do": "expect-event", "event": "log", "has": has, "count": 0});
            source.set_list("/steps", [source.steps(), &[expectation]].concat());
        }
        Failure::Fault { guest, error } if error.contains("`time_ms`") => source.limit_time(guest),
        Failure::Step { kind: ReportKind::Impossible, found, .. } if found.contains("`time_ms`") => {
            if let Some(Value::String(guest)) = source.steps().last().map(|step| step["guest"].clone()) {
                source.limit_time(&guest);
            }
        }
        _ => {}
    }
    source
}
