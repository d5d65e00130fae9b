//! A macro for the builder methods of definitions.

/// Builder methods that each set the field of the same name.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident($value:ident: $kind:ty) = $stored:expr;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $value: $kind) -> Self {
            self.$field = $stored;
            self
        }
    )*};
}
pub(crate) use setters;
