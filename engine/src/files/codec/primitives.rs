//! The encodings of numbers, flags, options, arrays and lists.

use std::sync::Arc;

use super::values::{Codec, Decoder, Encoder};
use crate::files::error::{Result, require};

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Codec for $integer {
            fn encode(&self, encoder: &mut Encoder) {
                encoder.scalar(&self.to_le_bytes(), self);
            }

            fn decode(decoder: &mut Decoder) -> Result<Self> {
                decoder.read_bytes().map(Self::from_le_bytes)
            }
        }
    )*};
}
integers!(u8, u32, u64, i32);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Codec for $float {
            fn encode(&self, encoder: &mut Encoder) {
                // Adding zero turns -0 into 0.
                let value = self + 0.0;
                encoder.scalar(&value.to_le_bytes(), &value);
            }

            fn decode(decoder: &mut Decoder) -> Result<Self> {
                let value = Self::from_le_bytes(decoder.read_bytes()?);
                require(value.is_finite(), "a number is not finite")?;
                Ok(value)
            }
        }
    )*};
}
floats!(f32, f64);

impl Codec for bool {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.scalar(&[u8::from(*self)], self);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let byte: u8 = decoder.read()?;
        require(byte < 2, "a flag is neither 0 nor 1")?;
        Ok(byte == 1)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, encoder: &mut Encoder) {
        match self {
            None => encoder.scalar(&[0], &format_args!("not set")),
            Some(value) => {
                encoder.scalar(&[1], &format_args!("set"));
                value.encode(encoder);
            }
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let is_set: bool = decoder.read()?;
        if is_set { decoder.read().map(Some) } else { Ok(None) }
    }
}

impl<T: Codec, const N: usize> Codec for [T; N] {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.items(self);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let mut items = [const { None }; N];
        for item in &mut items {
            *item = Some(decoder.read()?);
        }
        Ok(items.map(|item| item.expect("every item has been read")))
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.list(self);
    }

    /// The vector grows as items are read, so a false count in a file cannot cause a large allocation.
    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let count: u32 = decoder.read()?;
        (0..count).map(|_| decoder.read()).collect()
    }
}

impl<T: Codec> Codec for Arc<[T]> {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.list(self);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        decoder.read::<Vec<T>>().map(Self::from)
    }
}
