//! One object of a scene file, read or written by itself.

/// Gives a type `from_json` and `to_json`, from its reader and its `write_fields`.
macro_rules! json_part {
    ($owner:ty, $read:expr) => {
        impl $owner {
            /// Reads it from the JSON that it has in a scene file.
            ///
            /// # Errors
            /// Those that [`Scene::read`](crate::Scene::read) would give for that text.
            pub fn from_json(text: &str) -> Result<Self, $crate::Error> {
                $crate::file::read_text(text, $read)
            }

            /// Its JSON, with every key, even those at their defaults.
            pub fn to_json(&self) -> String {
                $crate::json::output::object_in_full(|writer| self.write_fields(writer))
            }
        }

        impl $crate::json::output::Json for $owner {
            fn write(&self, out: &mut String) {
                $crate::json::output::write_object(out, |writer| self.write_fields(writer));
            }
        }
    };
}
pub(crate) use json_part;
