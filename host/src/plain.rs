//! Making text safe to print.

use std::fmt::Display;

/// Text from a user or a guest, with nothing left in it that a terminal would obey.
pub fn plain(text: impl Display) -> String {
    let is_command =
        |letter: char| letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.to_string()
        .chars()
        .map(|letter| if is_command(letter) { letter.escape_default().collect() } else { String::from(letter) })
        .collect()
}
