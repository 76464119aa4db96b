//! What every subcommand needs to print: colours, errors, and what to do about a closed pipe.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use petwright::InputError;
use petwright::internal::plain;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

/// Prints an error on stderr, with the line of the file that is at fault if there is one.
pub fn print_error(error: &anyhow::Error) {
    let mut text = format!("{BAD}error{BAD:#}: {}\n", plain(format_args!("{error:#}")));
    if let Some((before, after)) = error.downcast_ref::<InputError>().and_then(|error| error.excerpt.as_ref()) {
        let before = plain(before.trim_start().replace('\t', " "));
        let after = plain(after.replace('\t', " "));
        let indent = " ".repeat(before.chars().count());
        text += &format!("  {FAINT}|{FAINT:#} {before}{after}\n");
        text += &format!("  {FAINT}|{FAINT:#} {indent}{BAD}^{BAD:#}\n");
    }
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// A reader such as `head` that has seen enough is no error.
pub fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Such as "1 step" or "2 steps".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
