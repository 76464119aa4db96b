//! Lays out a recording's JSON for a person to read.

use serde_json::json;

use crate::json::{Json, Object};

pub(super) const LINE_WIDTH: usize = 110;

/// On one line if that is short, or else with a line for each item.
pub(in crate::scenario) fn lay_out(value: &Json, depth: usize) -> String {
    let line = on_one_line(value);
    if line.len() + 2 * depth <= LINE_WIDTH {
        return line;
    }
    match value {
        Json::Array(items) => {
            let lines: Vec<String> = items.iter().map(on_one_line).collect();
            format!("[{}]", indent_lines(&lines, depth))
        }
        Json::Object(object) => {
            let lines = members(object, |member| lay_out(member, depth + 1));
            format!("{{{}}}", indent_lines(&lines, depth))
        }
        _ => line,
    }
}

pub(super) fn on_one_line(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")),
        Json::Object(object) if !object.is_empty() => format!("{{ {} }}", members(object, on_one_line).join(", ")),
        _ => value.to_string(),
    }
}

/// What goes between a pair of brackets that are at this depth.
fn indent_lines(lines: &[String], depth: usize) -> String {
    let indent = "  ".repeat(depth);
    format!("\n{indent}  {}\n{indent}", lines.join(&format!(",\n{indent}  ")))
}

fn members(object: &Object, show: impl Fn(&Json) -> String) -> Vec<String> {
    object.iter().map(|(key, value)| format!("{}: {}", json!(key), show(value))).collect()
}
