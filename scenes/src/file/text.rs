//! From a file's bytes to strict JSON.

use std::borrow::Cow;

use super::{MAX_FILE_BYTES, MAX_NESTING, MAX_OBJECTS};
use crate::error::{Error, Problem, excerpt};

/// An error at a byte offset of the text.
pub(super) fn error_at(text: &str, offset: usize, problem: Problem) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
    Error { position: Some((breaks + 1, column + 1)), ..Error::at("", problem) }
}

/// Decodes UTF-8 or UTF-16, and drops a byte order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::at("", Problem::Limit { what: "bytes", limit: MAX_FILE_BYTES }));
    }
    // A scene starts with an ASCII character, so UTF-16 with no mark shows itself by a zero byte.
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => Err(Error::at("", Problem::Encoding)),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).map(Cow::Borrowed).map_err(|error| {
            let valid = String::from_utf8_lossy(&rest[..error.valid_up_to()]);
            let problem = if error.error_len().is_none() { Problem::CutOff("a character") } else { Problem::Encoding };
            error_at(&valid, valid.len(), problem)
        }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Error> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| error_at(&text, text.len(), Problem::Encoding))?);
    }
    if odd.is_empty() { Ok(text.into()) } else { Err(error_at(&text, text.len(), Problem::CutOff("a character"))) }
}

/// Overwrites comments, trailing commas and unusual spaces with plain ones, so that every offset stays what it was.
/// Also holds the text to the limits on nesting and objects, before anything is built from it.
pub(super) fn strict_json(text: &str) -> Result<String, Error> {
    let bytes = text.as_bytes();
    let mut json = bytes.to_vec();
    let (mut at, mut depth, mut objects) = (0, 0usize, 0);
    // The last byte that was neither space nor comment, and its offset if it was a comma after a value.
    let (mut last, mut comma) = (None, None);
    while let Some(&byte) = bytes.get(at) {
        let fail = |problem| error_at(text, at, problem);
        let rest = &bytes[at..];
        let blank = match rest {
            [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
            [b'/', b'/', ..] | [b'#', ..] => rest.iter().take_while(|b| !matches!(b, b'\n' | b'\r')).count(),
            [b'/', b'*', ..] => 4 + text[at + 2..].find("*/").ok_or_else(|| fail(Problem::CutOff("this comment")))?,
            [0xC2..=0xFF, ..] => {
                text[at..].chars().next().filter(|&c| c.is_whitespace() || c == '\u{FEFF}').map_or(0, char::len_utf8)
            }
            _ => 0,
        };
        if blank > 0 {
            json[at..at + blank].fill(b' ');
            at += blank;
            continue;
        }
        let mut length = 1;
        match byte {
            b'"' => length = string_length(rest).map_err(fail)?,
            b'[' | b'{' => {
                depth += 1;
                objects += usize::from(byte == b'{');
                if depth > MAX_NESTING {
                    return Err(fail(Problem::Limit { what: "levels of nesting", limit: MAX_NESTING }));
                }
                if objects > MAX_OBJECTS {
                    return Err(fail(Problem::Limit { what: "objects", limit: MAX_OBJECTS }));
                }
            }
            b']' | b'}' => {
                depth = depth.saturating_sub(1);
                if let Some(comma) = comma {
                    json[comma] = b' ';
                }
            }
            _ => {}
        }
        comma = (byte == b',' && !matches!(last, Some(b'[' | b'{' | b',' | b':'))).then_some(at);
        last = Some(byte);
        at += length;
    }
    if last.is_none() {
        return Err(Error::at("", Problem::Empty));
    }
    String::from_utf8(json).map_err(|_| Error::at("", Problem::Encoding))
}

/// The length of the string at the start of `bytes`, with both its quotes.
fn string_length(bytes: &[u8]) -> Result<usize, Problem> {
    let mut at = 1;
    loop {
        match bytes.get(at) {
            None => return Err(Problem::CutOff("this string")),
            Some(b'"') => return Ok(at + 1),
            Some(b'\n' | b'\r') => {
                let found = excerpt(&String::from_utf8_lossy(&bytes[..at]));
                return Err(Problem::Syntax { cause: "expected a closing quote on this line".into(), found });
            }
            Some(b'\\') if matches!(bytes.get(at + 1), Some(b'"' | b'\\')) => at += 2,
            Some(_) => at += 1,
        }
    }
}

/// Rewords an error in the output of [`strict_json`]. That has no line breaks left, so its column is an offset.
pub(super) fn syntax_error(text: &str, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    if error.is_eof() || (message.starts_with("invalid number") && error.column() >= text.len()) {
        return error_at(text, text.trim_end().len(), Problem::CutOff("a list or an object"));
    }
    // The parser stops on the first wrong byte, but the reader wants to see the whole word.
    let in_word = |c: char| c.is_alphanumeric() || "+-._'".contains(c);
    let stop = text.floor_char_boundary(error.column().saturating_sub(1));
    let start = if text[stop..].starts_with(in_word) { text[..stop].trim_end_matches(in_word).len() } else { stop };
    let found = excerpt(text[start..].split(['\n', '\r']).next().unwrap_or_default());
    let cause = message.split(" at line ").next().unwrap_or_default().replace("expected ident", "expected value");
    error_at(text, start, Problem::Syntax { cause, found })
}
