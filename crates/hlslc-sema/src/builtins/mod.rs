//! Everything that HLSL predefines, as static tables. Nothing here costs anything until a shader names it.

mod constants;
mod functions;
mod methods;
pub(crate) mod pattern;
mod type_names;

pub(crate) use constants::{constant_names, find_constant};
pub use functions::Function;
pub use methods::Method;
pub(crate) use type_names::*;

/// Declares an enum with one row for each variant: its name in HLSL, its signatures, and a line of documentation.
///
/// A signature is `Class (required; optional) -> result`, in terms of [`pattern`]. A method's row also says which
/// objects have it.
macro_rules! table {
    ($(#[$attribute:meta])* $table:ident {
        $($variant:ident $name:literal $(on $receivers:ident)?
            { $($class:ident ($($required:expr),* $(; $($optional:expr),*)?) -> $result:expr),* } $doc:literal)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $table { $(#[doc = $doc] $variant),* }

        static ROWS: &[Row<$table>] = &[$(Row {
            id: $table::$variant,
            name: $name,
            receivers: Receivers::empty()$(.union(Receivers::$receivers))?,
            signatures: &[$(Signature {
                class: Class::$class,
                required: &[$($required),*],
                optional: &[$($($optional),*)?],
                result: $result,
            }),*],
            documentation: $doc,
        }),*];

        impl $table {
            pub fn name(self) -> &'static str {
                self.row().name
            }

            pub fn documentation(self) -> &'static str {
                self.row().documentation
            }

            pub(crate) fn row(self) -> &'static Row<$table> {
                &ROWS[self as usize]
            }

            pub fn all() -> impl Iterator<Item = $table> {
                ROWS.iter().map(|row| row.id)
            }

            /// The first row of this name.
            pub(crate) fn find(name: &str) -> Option<$table> {
                ROWS.iter().find(|row| row.name == name).map(|row| row.id)
            }

            /// This row, and those of the same name, which follow it.
            pub(crate) fn namesakes(self) -> impl Iterator<Item = &'static Row<$table>> {
                ROWS[self as usize..].iter().take_while(move |row| row.name == self.name())
            }
        }
    };
}
use table;
