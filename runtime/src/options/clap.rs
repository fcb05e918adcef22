//! Options as the flags of a clap command.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};

use super::describe::allowed;
use super::layers::set_all;
use super::syntax::Scanner;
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
                fn group_id() -> ::core::option::Option<__clap::Id> {
                    ::core::option::Option::Some(::core::any::type_name::<Self>().into())
                }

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
    // clap makes a flattened `Option` `Some` if any flag of this group is given.
    let mut group = ArgGroup::new(core::any::type_name::<T>()).multiple(true);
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
            .allow_negative_numbers(true)
            // clap does not take `-2e-3` or `-1,-2` for a number.
            .allow_hyphen_values(holds_numbers(entry.leaf.kind));
        group = group.arg(&key);
        command = command.arg(match entry.leaf.kind {
            Kind::List(_) | Kind::Optional(Kind::List(_)) => arg.action(ArgAction::Append),
            Kind::Bool | Kind::Optional(Kind::Bool) => {
                let switch = arg.num_args(0..=1).require_equals(true).default_missing_value("true");
                switch.overrides_with(&key)
            }
            _ => arg.overrides_with(&key),
        });
    }
    command.group(group)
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

fn given<T: Options>(value: &T, matches: &ArgMatches) -> Vec<(String, String)> {
    let given = value.entries().filter_map(|entry| {
        let key = entry.key().to_string();
        let texts: Vec<&String> = matches.try_get_many(&key).ok()??.collect();
        Some((key, joined(&texts, entry.leaf.kind)?))
    });
    given.collect()
}

/// One value from all that a flag was given. Those of a list add up; `none` clears an optional one.
fn joined(texts: &[&String], kind: Kind) -> Option<String> {
    let clears = |text: &&String| {
        matches!(kind, Kind::Optional(_)) && text.trim().eq_ignore_ascii_case("none")
    };
    let counting = texts.rsplit(clears).next()?;
    if counting.len() < 2 {
        return texts.last().map(|text| text.to_string());
    }
    let parts =
        counting.iter().map(|text| Scanner::list(text.trim()).0.trim_end_matches([',', ' ']));
    Some(format!("[{}]", parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(",")))
}

impl<T: Options> Layers<T> {
    /// Applies the flags that were given to a command which has these options flattened into it.
    pub fn matches(self, matches: &ArgMatches) -> Self {
        let given = given(&self.value, matches);
        self.pairs(given)
    }
}
