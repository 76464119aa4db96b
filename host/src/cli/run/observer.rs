//! Passes what happens in a run to the terminal, the trace and the reports.

use petwright::scenario::{Observer, StepReport};
use petwright::{Event, Host, Profile, Snapshot, Stopped};

use super::report::Reports;
use super::timeline::Timeline;
use crate::trace::TraceWriter;

pub struct RunObserver {
    pub timeline: Timeline,
    pub trace: Option<TraceWriter>,
    pub reports: Reports,
    pub wants_last_world: bool,
    pub last_world: Option<Snapshot>,
    pub profiles: Vec<Profile>,
}

impl Observer for RunObserver {
    fn event(&mut self, event: &Event) {
        if let Some(trace) = &mut self.trace {
            trace.write(event);
        }
        if let Some(recorder) = &mut self.reports.recorder {
            recorder.event(event);
        }
        self.timeline.event(event);
    }

    fn step(&mut self, report: &StepReport) {
        if let Some(recorder) = &mut self.reports.recorder {
            recorder.step(report);
        }
        self.timeline.step(report);
    }

    fn tick(&mut self) {
        self.timeline.tick();
    }

    fn look(&mut self, host: &Host) {
        if let Some(recorder) = &mut self.reports.recorder {
            recorder.look(host);
        }
    }

    fn last_look(&mut self, host: &Host) {
        if let Some(recorder) = &mut self.reports.recorder {
            recorder.last_look(host);
        }
    }

    fn profiles(&mut self, profiles: &[Profile]) {
        self.profiles = profiles.to_vec();
    }

    fn stopped(&mut self, stopped: &Stopped) {
        self.last_world = self.wants_last_world.then(|| stopped.snapshot());
    }
}
