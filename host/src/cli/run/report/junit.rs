//! The results as JUnit XML, which CI systems read.

use std::io;
use std::path::Path;
use std::time::Duration;

use petwright::scenario::Outcome;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::ScenarioResult;
use crate::feed::text_field;
use crate::run::timeline::name_of_step;

pub fn document(cases: &[ScenarioResult]) -> io::Result<Vec<u8>> {
    let failed = cases.iter().filter(|case| case.outcome.as_ref().is_ok_and(|outcome| !outcome.passed())).count();
    let unusable = cases.iter().filter(|case| case.outcome.is_err()).count();
    let totals = [
        ("name", "petwright".into()),
        ("tests", cases.len().to_string()),
        ("failures", failed.to_string()),
        ("errors", unusable.to_string()),
        ("time", seconds(cases.iter().map(|case| case.took).sum())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(totals()).write_inner_content(|xml| {
            for case in cases {
                write_case(xml, case)?;
            }
            Ok(())
        })?;
        Ok(())
    })?;
    xml.get_mut().push(b'\n');
    Ok(xml.into_inner())
}

fn write_case(xml: &mut Writer<Vec<u8>>, case: &ScenarioResult) -> io::Result<()> {
    let name = legal_in_xml(&case.name);
    let file = legal_in_xml(&case.file);
    let time = seconds(case.took);
    let classname = legal_in_xml(&classname_of(&case.file));
    let attributes = [("name", &*name), ("classname", &*classname), ("file", &*file), ("time", &*time)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let (tag, details) = match &case.outcome {
        Ok(outcome) if outcome.passed() => {
            element.write_empty()?;
            return Ok(());
        }
        Ok(outcome) => ("failure", legal_in_xml(&failures(outcome))),
        Err(error) => ("error", legal_in_xml(error)),
    };
    element.write_inner_content(|xml| {
        let first_line = details.lines().next().unwrap_or_default();
        xml.create_element(tag).with_attribute(("message", first_line)).write_text_content(BytesText::new(&details))?;
        Ok(())
    })?;
    Ok(())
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
    let mut lines = Vec::new();
    for report in &outcome.failures {
        let wanted = &report.wanted;
        let found = report.found.as_deref().unwrap_or_default();
        lines.push(format!(
            "{} failed at tick {}: wanted: {wanted}; found: {found}",
            name_of_step(report),
            report.tick
        ));
    }
    for fault in &outcome.faults {
        let guest = fault.guest().unwrap_or_default();
        let error = text_field(fault.fields(), "error");
        lines.push(format!("the guest {guest} faulted at tick {}: {error}", fault.tick()));
    }
    if outcome.unsaved > 0 {
        lines.push(format!("writes left unsaved: {}", outcome.unsaved));
    }
    lines.join("\n")
}

/// Spells out the characters that XML 1.0 can't hold, even as references.
fn legal_in_xml(text: &str) -> String {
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
