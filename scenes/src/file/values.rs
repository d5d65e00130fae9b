//! Readers of single values. Each says what it expected when it fails.

use std::ops::RangeInclusive;

use super::node::{Node, Read};
use crate::Point;
use crate::error::Problem;

/// A number, correctly rounded, that also fits the engine's single precision.
pub(super) fn number(node: Node) -> Read<f64> {
    match node.0.parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(node.expected("a number from -3.4e38 to 3.4e38")),
        Err(_) => Err(node.expected("a number")),
    }
}

pub(super) fn positive(node: Node) -> Read<f64> {
    Some(number(node)?).filter(|&n| n as f32 > 0.0).ok_or_else(|| node.expected("a number above 0"))
}

pub(super) fn not_negative(node: Node) -> Read<f64> {
    Some(number(node)?).filter(|&n| n >= 0.0).ok_or_else(|| node.expected("a number of 0 or more"))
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

pub(super) fn whole<T>(range: RangeInclusive<T>) -> impl Fn(Node) -> Read<T>
where
    T: TryFrom<i128> + PartialOrd + std::fmt::Display,
{
    move |node| {
        let value = exact_integer(node.0).and_then(|n| T::try_from(n).ok()).filter(|n| range.contains(n));
        value.ok_or_else(|| node.expected(format!("a whole number from {} to {}", range.start(), range.end())))
    }
}

pub(super) fn unsigned(node: Node) -> Read<u64> {
    whole(0..=u64::MAX)(node)
}

pub(super) fn flag(node: Node) -> Read<bool> {
    node.0.parse().map_err(|_| node.expected("true or false"))
}

pub(super) fn text(node: Node) -> Read<String> {
    node.string().map(String::from)
}

/// The index of a word among `choices`, in any case.
pub(super) fn word(node: Node, what: &'static str, choices: &[&'static str]) -> Read<usize> {
    let found = node.string()?;
    let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&found));
    index.ok_or_else(|| node.fault(Problem::unknown(what, &found, choices.to_vec())))
}

/// Also takes `null`, for a key whose default is to have no value. Other keys refuse `null`, since JavaScript writes
/// NaN that way.
pub(super) fn maybe<T>(read: impl Fn(Node) -> Read<T>) -> impl Fn(Node) -> Read<Option<T>> {
    move |node| if node.0 == "null" { Ok(None) } else { read(node).map(Some) }
}

pub(super) fn list<T>(read: impl Fn(Node) -> Read<T>) -> impl Fn(Node) -> Read<Vec<T>> {
    move |node| {
        // Most lists are a body's one shape.
        let mut items = Vec::with_capacity(1);
        node.items(|item| read(item).map(|item| items.push(item))).map(|()| items)
    }
}

pub(super) fn pair<T: Copy + Default>(
    expected: &'static str,
    read: impl Fn(Node) -> Read<T>,
) -> impl Fn(Node) -> Read<[T; 2]> {
    move |node| {
        let (mut pair, mut count) = ([T::default(); 2], 0);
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

pub(super) fn point(node: Node) -> Read<Point> {
    pair("two numbers, [x, y]", number)(node)
}

pub(super) fn two_points(node: Node) -> Read<[Point; 2]> {
    pair("two points, [[x, y], [x, y]]", point)(node)
}

pub(super) fn direction(node: Node) -> Read<Point> {
    Some(point(node)?).filter(|&p| p != [0.0; 2]).ok_or_else(|| node.expected("a direction that is not zero"))
}

pub(super) fn limits(node: Node) -> Read<[f64; 2]> {
    let [low, high] = pair("two numbers, [low, high]", number)(node)?;
    if low <= high { Ok([low, high]) } else { Err(node.expected("the lower limit first")) }
}
