//! Text for a terminal. Paths, arguments and files come from anywhere, and must not be able to control it.

use std::io::{self, Write};

/// Whether a character can move the cursor, start an escape code, or reorder the text around it.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its control characters spelt out, as in `\n` and `\u{1b}`.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if is_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Prints one line on standard error. Unlike `eprintln`, it does not panic if that is closed.
pub fn print(line: &str) {
    let _ = writeln!(io::stderr(), "{}", escape(line));
}
