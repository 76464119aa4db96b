//! What the library hands out by pointer. Each thread keeps its own, so that nothing that another thread does to a
//! host can free it.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use crate::session::PetwrightPose;

/// Each function has a place of its own, so that a game can ask about an event while it is reading it.
#[derive(Clone, Copy)]
pub(crate) enum TextOf {
    Error,
    Call,
    Event,
    Id,
    State,
    Catalogue,
    Stop,
}

#[derive(Default)]
struct Results {
    texts: [CString; TextOf::Stop as usize + 1],
    poses: Vec<PetwrightPose>,
}

thread_local! {
    static RESULTS: RefCell<Results> = RefCell::default();
    /// For `atexit` handlers and C++ destructors, which may run after `RESULTS` is gone. It is never freed.
    static LATE_RESULTS: &'static RefCell<Results> = Box::leak(Box::default());
}

fn with_results<T>(work: impl FnOnce(&mut Results) -> T) -> T {
    let is_gone = RESULTS.try_with(|_| ()).is_err();
    if is_gone { LATE_RESULTS.with(|results| work(&mut results.borrow_mut())) } else { RESULTS.with_borrow_mut(work) }
}

pub(crate) fn keep_text(place: TextOf, text: String) -> *const c_char {
    // JSON has no NUL, but an error may quote one.
    let text = if text.contains('\0') { text.replace('\0', "\\u0000") } else { text };
    with_results(|results| {
        let kept = &mut results.texts[place as usize];
        *kept = CString::new(text).unwrap_or_default();
        kept.as_ptr()
    })
}

pub(crate) fn keep_poses(poses: impl Iterator<Item = PetwrightPose>) -> *const PetwrightPose {
    with_results(|results| {
        results.poses.clear();
        results.poses.extend(poses);
        results.poses.as_ptr()
    })
}

pub(crate) fn keep_error(message: String) {
    keep_text(TextOf::Error, message);
}

pub(crate) fn last_error() -> *const c_char {
    with_results(|results| results.texts[TextOf::Error as usize].as_ptr())
}
