//! Readers of single values. Each says what it expected when it fails.

use std::ops::RangeInclusive;

use super::node::{Node, ReadResult};
use crate::error::Problem;

/// A number, correctly rounded, that also fits the engine's single precision.
pub(crate) fn number(node: Node) -> ReadResult<f64> {
    match node.0.parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(node.expected("a number from -3.4e38 to 3.4e38")),
        Err(_) => Err(node.expected("a number")),
    }
}

pub(crate) fn positive(node: Node) -> ReadResult<f64> {
    let value = number(node)?;
    // Compared in single precision, so that a tiny number which the engine would round to 0 is refused.
    if value as f32 > 0.0 { Ok(value) } else { Err(node.expected("a number above 0")) }
}

pub(crate) fn not_negative(node: Node) -> ReadResult<f64> {
    let value = number(node)?;
    if value >= 0.0 { Ok(value) } else { Err(node.expected("a number of 0 or more")) }
}

/// The exact value of a JSON number, if it is whole and not huge. It never passes through a float, so `30.0` and
/// `3e1` are 30, and a mask keeps all 64 bits.
fn exact_integer(text: &str) -> Option<i128> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "-") {
        return Some(0);
    }
    let power = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
    significant.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(power.try_into().ok()?)?)
}

pub(crate) fn integer<T>(range: RangeInclusive<T>) -> impl Fn(Node) -> ReadResult<T>
where
    T: TryFrom<i128> + PartialOrd + std::fmt::Display,
{
    move |node| {
        let value = exact_integer(node.0).and_then(|n| T::try_from(n).ok()).filter(|n| range.contains(n));
        value.ok_or_else(|| node.expected(format!("a whole number from {} to {}", range.start(), range.end())))
    }
}

pub(crate) fn unsigned(node: Node) -> ReadResult<u64> {
    integer(0..=u64::MAX)(node)
}

pub(crate) fn boolean(node: Node) -> ReadResult<bool> {
    node.0.parse().map_err(|_| node.expected("true or false"))
}

pub(crate) fn string(node: Node) -> ReadResult<String> {
    node.string().map(String::from)
}

/// The index of a word among `choices`, in any case.
pub(crate) fn word(node: Node, what: &'static str, choices: &[&'static str]) -> ReadResult<usize> {
    let found = node.string()?;
    let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&found));
    index.ok_or_else(|| node.error(Problem::unknown(what, &found, choices.to_vec())))
}

/// Extends a reader to take `null`, for a key whose default is to have no value. Other keys refuse `null`, since
/// JavaScript writes NaN that way.
pub(crate) fn nullable<T>(read: impl Fn(Node) -> ReadResult<T>) -> impl Fn(Node) -> ReadResult<Option<T>> {
    move |node| if node.0 == "null" { Ok(None) } else { read(node).map(Some) }
}

pub(crate) fn list<T>(read: impl Fn(Node) -> ReadResult<T>) -> impl Fn(Node) -> ReadResult<Vec<T>> {
    move |node| {
        // Most lists hold the single shape of a body, and a growing `Vec` would reserve room for four.
        let mut items = Vec::with_capacity(1);
        node.items(|item| {
            items.push(read(item)?);
            Ok(())
        })?;
        Ok(items)
    }
}

pub(crate) fn pair<T: Copy + Default>(
    expected: &'static str,
    read: impl Fn(Node) -> ReadResult<T>,
) -> impl Fn(Node) -> ReadResult<[T; 2]> {
    move |node| {
        let mut pair = [T::default(); 2];
        let mut count = 0;
        if node.0.starts_with('[') {
            node.items(|item| {
                *pair.get_mut(count).ok_or_else(|| node.expected(expected))? = read(item)?;
                count += 1;
                Ok(())
            })?;
        }
        if count == 2 { Ok(pair) } else { Err(node.expected(expected)) }
    }
}

pub(crate) fn point(node: Node) -> ReadResult<[f64; 2]> {
    pair("two numbers, [x, y]", number)(node)
}

pub(crate) fn two_points(node: Node) -> ReadResult<[[f64; 2]; 2]> {
    pair("two points, [[x, y], [x, y]]", point)(node)
}

pub(crate) fn direction(node: Node) -> ReadResult<[f64; 2]> {
    let vector = point(node)?;
    if vector != [0.0; 2] { Ok(vector) } else { Err(node.expected("a direction that is not zero")) }
}

pub(crate) fn limits(node: Node) -> ReadResult<[f64; 2]> {
    let [low, high] = pair("two numbers, [low, high]", number)(node)?;
    if low <= high { Ok([low, high]) } else { Err(node.expected("the lower limit first")) }
}
