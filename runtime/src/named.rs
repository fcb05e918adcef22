//! The traits of serde and clap for choices and columns, which both go by name.
//!
//! An enum must ask for them, as its author may derive those traits too.

/// Implements `Serialize` and `Deserialize` through `name` and `from_name` of a trait.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __named_serde {
    ($name:ident, $named:ident) => {
        const _: () = {
            use ::core::result::Result as __Result;
            use $crate::__private::{self as __rt, serde as __serde, $named as __Named};

            #[automatically_derived]
            impl __serde::Serialize for $name {
                fn serialize<__S: __serde::Serializer>(
                    &self,
                    __serializer: __S,
                ) -> __Result<__S::Ok, __S::Error> {
                    __serializer.serialize_str(__Named::name(self))
                }
            }

            #[automatically_derived]
            impl<'de> __serde::Deserialize<'de> for $name {
                fn deserialize<__D: __serde::Deserializer<'de>>(
                    __deserializer: __D,
                ) -> __Result<Self, __D::Error> {
                    let __all = <Self as __Named>::ALL;
                    __rt::deserialize(__deserializer, __all, __Named::name, __Named::from_name)
                }
            }
        };
    };
}

/// Implements `ValueEnum` through `ALL` of a trait.
#[cfg(feature = "clap")]
#[doc(hidden)]
#[macro_export]
macro_rules! __named_clap {
    ($name:ident, $named:ident) => {
        const _: () = {
            use $crate::__private::{self as __rt, clap as __clap, $named as __Named};

            #[automatically_derived]
            impl __clap::ValueEnum for $name {
                fn value_variants<'a>() -> &'a [Self] {
                    <Self as __Named>::ALL
                }

                fn to_possible_value(
                    &self,
                ) -> ::core::option::Option<__clap::builder::PossibleValue> {
                    ::core::option::Option::Some(__rt::possible::$named(self))
                }
            }
        };
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __named_serde {
    ($name:ident, $named:ident) => {};
}

#[cfg(not(feature = "clap"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __named_clap {
    ($name:ident, $named:ident) => {};
}

/// The variant that a string names.
#[cfg(feature = "serde")]
pub fn deserialize<'de, T, D: serde::Deserializer<'de>>(
    deserializer: D,
    all: &[T],
    name: fn(&T) -> &'static str,
    from_name: fn(&str) -> Option<T>,
) -> Result<T, D::Error> {
    use crate::text::{Listed, Printable};
    let text: alloc::string::String = serde::Deserialize::deserialize(deserializer)?;
    from_name(&text).ok_or_else(|| {
        let (text, names) = (Printable(&text), Listed(all.iter().map(name)));
        serde::de::Error::custom(format_args!("`{text}` is not one of {names}"))
    })
}

/// How clap lists a variant. Each function has the name of its trait, by which a macro picks it.
#[cfg(feature = "clap")]
#[allow(non_snake_case, missing_docs)]
pub mod possible {
    use clap::builder::PossibleValue;

    pub fn Choice<T: crate::Choice>(choice: &T) -> PossibleValue {
        let aliases = T::ALIASES.iter().filter(|(_, index)| *index == choice.index());
        PossibleValue::new(choice.name()).aliases(aliases.map(|(alias, _)| *alias))
    }

    pub fn Columns<T: crate::columns::Columns>(column: &T) -> PossibleValue {
        PossibleValue::new(column.name()).help(column.info().help)
    }
}
