//! The results as JUnit XML, which CI systems read.

use std::io;
use std::path::Path;
use std::time::Duration;

use petwright::scenario::Outcome;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Case;
use crate::feed::text;

pub fn document(cases: &[Case]) -> io::Result<Vec<u8>> {
    let count = |test: fn(&&Case) -> bool| cases.iter().filter(test).count().to_string();
    let totals = [
        ("name", "petwright".into()),
        ("tests", cases.len().to_string()),
        ("failures", count(|case| case.outcome.as_ref().is_ok_and(|outcome| !outcome.passed()))),
        ("errors", count(|case| case.outcome.is_err())),
        ("time", seconds(cases.iter().map(|case| case.took).sum())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case))).map(drop)
    })?;
    xml.get_mut().push(b'\n');
    Ok(xml.into_inner())
}

fn write_case(xml: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let (name, file, time) = (legal(&case.name), legal(&case.file), seconds(case.took));
    let classname = legal(&classname_of(&case.file));
    let attributes = [("name", &*name), ("classname", &*classname), ("file", &*file), ("time", &*time)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let (tag, story) = match &case.outcome {
        Ok(outcome) if outcome.passed() => return element.write_empty().map(drop),
        Ok(outcome) => ("failure", legal(&failures(outcome))),
        Err(error) => ("error", legal(error)),
    };
    let written = element.write_inner_content(|xml| {
        let trouble = xml.create_element(tag).with_attribute(("message", story.lines().next().unwrap_or_default()));
        trouble.write_text_content(BytesText::new(&story)).map(drop)
    });
    written.map(drop)
}

/// The path as a dotted name, since Jenkins takes what is before the last dot for a package and the rest for a class.
fn classname_of(path: &str) -> String {
    let mut parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
    if let Some(file_name) = parts.pop() {
        parts.push(Path::new(file_name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file_name));
    }
    let parts: Vec<String> = parts.iter().map(|part| part.replace('.', "_")).collect();
    parts.join(".")
}

fn failures(outcome: &Outcome) -> String {
    let steps = outcome.failures.iter().map(|report| {
        let (wanted, found) = (&report.wanted, report.found.as_deref().unwrap_or_default());
        format!("step {} failed at tick {}: wanted: {wanted}; found: {found}", report.step, report.tick)
    });
    let faults = outcome.faults.iter().map(|fault| {
        let (guest, error) = (fault.guest().unwrap_or_default(), text(fault.fields(), "error"));
        format!("the guest {guest} faulted at tick {}: {error}", fault.tick())
    });
    let unsaved = (outcome.unsaved > 0).then(|| format!("writes left unsaved: {}", outcome.unsaved));
    steps.chain(faults).chain(unsaved).collect::<Vec<_>>().join("\n")
}

/// Spells out the characters that XML 1.0 can't hold, even as references.
fn legal(text: &str) -> String {
    let spell = |letter: char| match letter {
        '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => {
            letter.escape_unicode().to_string()
        }
        _ => letter.into(),
    };
    text.chars().map(spell).collect()
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
