//! From a file's bytes to strict JSON.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Problem, excerpt};

/// The largest file that is read, in bytes: 1 GiB. A million bodies take about 100 MB.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// The deepest that brackets may nest. The format needs 9 levels.
pub const MAX_NESTING: usize = 64;
/// The most `{ }` objects in a file, which bounds the memory that a small file can ask for.
pub const MAX_OBJECTS: usize = 10_000_000;

/// An error at a byte offset of the text.
pub(crate) fn error_at(text: &str, offset: usize, problem: Problem) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
    Error { position: Some((breaks + 1, column + 1)), ..Error::at("", problem) }
}

/// Decodes UTF-8 or UTF-16, and drops a byte order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::at("", Problem::Limit { what: "bytes", limit: MAX_FILE_BYTES }));
    }
    // A scene starts with an ASCII character, so zero bytes show the wider encodings even with no mark.
    let unmarked = match bytes {
        // UTF-32, which would otherwise be read as UTF-16 and give a confusing syntax error.
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => return Err(Error::at("", Problem::Encoding)),
        [_, 0, ..] => UTF_16LE,
        [0, _, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((unmarked, 0));
    let bytes = &bytes[mark_length..];
    encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or_else(|| decoding_error(encoding, bytes))
}

/// Finds the line and column of the first bytes that are not valid in the encoding.
fn decoding_error(encoding: &'static Encoding, bytes: &[u8]) -> Error {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default();
    let mut valid = String::with_capacity(capacity);
    // The decoder is told that more input may follow, so it takes all of a file that only ends inside a character.
    let problem = match decoder.decode_to_string_without_replacement(bytes, &mut valid, false) {
        (DecoderResult::InputEmpty, _) => Problem::CutOff("a character"),
        _ => Problem::Encoding,
    };
    error_at(&valid, valid.len(), problem)
}

/// Overwrites comments, trailing commas and unusual spaces with plain spaces, so that every byte offset is kept.
/// Also checks the limits on nesting and objects, before anything is built from it.
pub(crate) fn strict_json(text: &str) -> Result<String, Error> {
    let bytes = text.as_bytes();
    let mut json = bytes.to_vec();
    let mut at = 0;
    let mut depth = 0usize;
    let mut objects = 0;
    // The last byte that was neither space nor comment.
    let mut last = None;
    // The offset of that byte if it is a comma after a value. It is a trailing comma if a closing bracket comes next.
    let mut comma = None;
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

/// Rewords an error in the output of [`strict_json`]. That text has no line breaks left, so the parser's
/// column is a byte offset.
pub(crate) fn syntax_error(text: &str, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    if error.is_eof() || (message.starts_with("invalid number") && error.column() >= text.len()) {
        return error_at(text, text.trim_end().len(), Problem::CutOff("a list or an object"));
    }
    // The parser stops on the first wrong byte, but the message should quote the whole word.
    let in_word = |c: char| c.is_alphanumeric() || "+-._'".contains(c);
    let stop = text.floor_char_boundary(error.column().saturating_sub(1));
    let start = if text[stop..].starts_with(in_word) { text[..stop].trim_end_matches(in_word).len() } else { stop };
    let found = excerpt(text[start..].split(['\n', '\r']).next().unwrap_or_default());
    let cause = message.split(" at line ").next().unwrap_or_default().replace("expected ident", "expected value");
    error_at(text, start, Problem::Syntax { cause, found })
}
