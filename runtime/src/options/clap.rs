//! Options as the flags of a clap command.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};

use super::describe::allowed;
use super::layers::set_all;
use super::value::Kind;
use super::{Layers, Options};

#[doc(hidden)]
#[macro_export]
macro_rules! __clap_impls {
    ($name:ident) => {
        const _: () = {
            use ::core::result::Result as __Result;
            use $crate::options::__private::{self as __rt, clap as __clap};

            #[automatically_derived]
            impl __clap::Args for $name {
                fn augment_args(__command: __clap::Command) -> __clap::Command {
                    __rt::augment::<Self>(__command)
                }

                fn augment_args_for_update(__command: __clap::Command) -> __clap::Command {
                    __rt::augment::<Self>(__command)
                }
            }

            #[automatically_derived]
            impl __clap::FromArgMatches for $name {
                fn from_arg_matches(
                    __matches: &__clap::ArgMatches,
                ) -> __Result<Self, __clap::Error> {
                    let mut __value = ::core::default::Default::default();
                    __rt::update(&mut __value, __matches).map(|()| __value)
                }

                fn update_from_arg_matches(
                    &mut self,
                    __matches: &__clap::ArgMatches,
                ) -> __Result<(), __clap::Error> {
                    __rt::update(self, __matches)
                }
            }
        };
    };
}

/// Adds a flag for each option: `tile.numBands` is `--tile-num-bands`, and also `--tile.numBands`.
pub fn augment<T: Options>(mut command: Command) -> Command {
    for entry in T::default().entries() {
        let (key, words) = (entry.key().to_string(), entry.key().words('-'));
        // Where two keys have the same words, the later keeps only its own spelling.
        let taken = command.get_arguments().any(|arg| arg.get_long() == Some(&words));
        let prefix = key.strip_suffix(entry.field.key).unwrap_or_default();
        let spellings =
            entry.field.aliases.iter().map(|alias| format!("{prefix}{alias}")).chain([key.clone()]);
        let long = if taken { key.clone() } else { words };
        let summary = entry.help().lines().next().unwrap_or_default();
        let help = format!(
            "{summary} [{}; default {}]",
            allowed(entry.leaf.kind, entry.field.range),
            entry.value()
        );
        let arg = Arg::new(&key)
            .aliases(spellings.filter(|spelling| *spelling != long))
            .long(long)
            .help(help.trim_start().to_string())
            .value_name("VALUE")
            .overrides_with(&key)
            .allow_negative_numbers(true)
            // clap does not take `-2e-3` or `-1,-2` for a number.
            .allow_hyphen_values(holds_numbers(entry.leaf.kind));
        command = command.arg(match entry.leaf.kind {
            Kind::Bool | Kind::Optional(Kind::Bool) => {
                arg.num_args(0..=1).require_equals(true).default_missing_value("true")
            }
            _ => arg,
        });
    }
    command
}

fn holds_numbers(kind: Kind) -> bool {
    match kind {
        Kind::Optional(inner) | Kind::List(inner) => holds_numbers(*inner),
        _ => matches!(kind, Kind::Integer { .. } | Kind::Float),
    }
}

/// Applies the flags that were given. After a fault, nothing is changed.
pub fn update<T: Options>(value: &mut T, matches: &ArgMatches) -> Result<(), clap::Error> {
    let given = given(value, matches);
    let pairs: Vec<_> = given.iter().map(|(key, text)| (key.as_str(), text.as_str())).collect();
    set_all(value, &pairs)
        .map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, format!("{error}\n")))
}

fn given<'a, T: Options>(value: &T, matches: &'a ArgMatches) -> Vec<(String, &'a String)> {
    let keys = value.entries().map(|entry| entry.key().to_string());
    keys.filter_map(|key| matches.try_get_one(&key).ok()?.map(|text| (key, text))).collect()
}

impl<T: Options> Layers<T> {
    /// Applies the flags that were given to a command which has these options flattened into it.
    pub fn matches(self, matches: &ArgMatches) -> Self {
        let given = given(&self.value, matches);
        self.pairs(given)
    }
}
