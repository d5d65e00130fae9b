//! Writes values as JSON.

use std::fmt::Write;

/// A value that has a form in a scene file.
pub(crate) trait Json {
    fn write(&self, out: &mut String);
}

/// An object that is being written.
pub(crate) struct ObjectWriter<'a> {
    out: &'a mut String,
    empty: bool,
    keeps_defaults: bool,
}

impl ObjectWriter<'_> {
    fn write(mut self, fill: impl FnOnce(&mut Self)) {
        self.out.push('{');
        fill(&mut self);
        self.out.push('}');
    }

    pub fn put(&mut self, key: &str, value: &(impl Json + ?Sized)) {
        let separator = if std::mem::take(&mut self.empty) { "\"" } else { ", \"" };
        self.out.extend([separator, key, "\": "]);
        value.write(self.out);
    }

    /// Leaves the key out if it has its default. -0 equals 0 but hashes differently, so it is kept.
    pub fn put_unless_default<T: Json + PartialEq>(&mut self, key: &str, value: &T, default: &T) {
        let start = self.out.len();
        let was_empty = self.empty;
        self.put(key, value);
        if !self.keeps_defaults && value == default && !self.out[start..].contains("-0") {
            self.out.truncate(start);
            self.empty = was_empty;
        }
    }
}

pub(crate) fn write_object(out: &mut String, fill: impl FnOnce(&mut ObjectWriter)) {
    ObjectWriter { out, empty: true, keeps_defaults: false }.write(fill);
}

/// An object that also has the keys which are at their defaults.
pub(crate) fn object_in_full(fill: impl FnOnce(&mut ObjectWriter)) -> String {
    let mut out = String::new();
    ObjectWriter { out: &mut out, empty: true, keeps_defaults: true }.write(fill);
    out
}

macro_rules! write_with_display {
    ($($value:ty),*) => {$(
        impl Json for $value {
            fn write(&self, out: &mut String) {
                let _ = write!(out, "{self}");
            }
        }
    )*};
}

write_with_display!(bool, i32, u32, u64);

/// The shortest text that reads back as the same bits.
impl Json for f64 {
    fn write(&self, out: &mut String) {
        let plain = *self == 0.0 || (1e-5..1e9).contains(&self.abs());
        let _ = if plain { write!(out, "{self}") } else { write!(out, "{self:e}") };
    }
}

impl Json for str {
    fn write(&self, out: &mut String) {
        let _ = write!(out, "{}", serde_json::Value::from(self));
    }
}

impl Json for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            item.write(out);
        }
        out.push(']');
    }
}

impl<T: Json> Json for [T; 2] {
    fn write(&self, out: &mut String) {
        self.as_slice().write(out);
    }
}

impl<T: Json> Json for Vec<T> {
    fn write(&self, out: &mut String) {
        self.as_slice().write(out);
    }
}
