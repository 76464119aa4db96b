//! Making text safe to print.

use std::fmt::Display;

/// Text from a user or a guest, with nothing left in it that a terminal would obey.
pub fn plain(text: impl Display) -> String {
    let mut safe = String::new();
    for letter in text.to_string().chars() {
        let sets_text_direction = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || sets_text_direction {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}
