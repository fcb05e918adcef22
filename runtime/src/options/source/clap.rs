//! Options as the flags of a clap command.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use core::fmt;
use core::marker::PhantomData;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, Id};

use super::flags::{Given, assignments};
use crate::options::describe::takes;
use crate::options::key::Style;
use crate::options::layers::exchange;
use crate::options::reader::Log;
use crate::options::slot::Place;
use crate::options::value::Kind;
use crate::options::{Entries, Entry, Error, Key, Layers, Options};

/// The group of the flags that get a `--no-` twin.
const SWITCHES: &str = "specbake::switches";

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
                    __rt::from_matches(__matches)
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

/// The options that have flags. Those of a list's items go into the list's flag.
fn flagged(root: Place<'_>) -> impl Iterator<Item = Entry<'_>> {
    Entries::new(root.without_value()).outside_lists()
}

/// The full keys of other names of an option.
fn keys_of(entry: &Entry<'_>, names: &[&str]) -> Vec<String> {
    let key = entry.key().to_string();
    let prefix = key.strip_suffix(entry.slot.field.key).unwrap_or_default();
    names.iter().map(|name| format!("{prefix}{name}")).collect()
}

fn negation(key: &str) -> String {
    format!("!{key}")
}

fn is_taken(command: &Command, long: &str) -> bool {
    command.get_arguments().any(|arg| {
        arg.get_long() == Some(long) || arg.get_all_aliases().is_some_and(|all| all.contains(&long))
    })
}

/// Adds a flag for each option: `tile.numBands` is `--tile-num-bands`, and also `--tile.numBands`.
pub fn augment<T: Options>(command: Command) -> Command {
    add_flags(command, core::any::type_name::<T>(), Place::of(&T::default()))
}

fn add_flags(mut command: Command, name: &'static str, defaults: Place<'_>) -> Command {
    // clap makes a flattened `Option` `Some` if any flag of this group is given.
    let mut ids = Vec::new();
    for entry in flagged(defaults) {
        let (key, field) = (entry.key().to_string(), entry.slot.field);
        // Variants may share a key.
        if ids.contains(&key) {
            continue;
        }
        // Where two keys have the same words, the later keeps only its own spelling.
        let words = entry.key().spelt(Style::Flag).to_string();
        let long = if is_taken(&command, &words) { key.clone() } else { words };
        let spellings = keys_of(&entry, field.aliases).into_iter().chain([key.clone()]);
        // clap adds its own flags later.
        let is_free = |&letter: &char| match letter {
            'h' if !command.is_disable_help_flag_set() => false,
            'V' if !command.is_disable_version_flag_set() => false,
            _ => command.get_arguments().all(|it| it.get_short() != Some(letter)),
        };
        let summary = entry.help().lines().next().unwrap_or_default();
        let arg = flag(&key, &entry)
            .aliases(spellings.filter(|spelling| *spelling != long))
            .long(long)
            .short(field.short.filter(is_free))
            .help(format!("{summary} [{}]", takes(&entry, defaults)).trim_start().to_string());
        command = command.arg(arg);
        ids.push(key);
        for old in keys_of(&entry, field.deprecated) {
            let words: String = Style::Flag.words(&old).collect();
            let arg = flag(&old, &entry).aliases((words != old).then(|| old.clone()));
            command = command.arg(arg.long(words).hide(true));
            ids.push(old);
        }
    }
    if !command.get_groups().any(|group| group.get_id() == SWITCHES) {
        command = command.group(ArgGroup::new(SWITCHES).multiple(true));
    }
    let switches =
        flagged(defaults).filter(|it| it.slot.is_switch()).map(|it| it.key().to_string());
    let switches: Vec<_> = switches.collect();
    let command = command.group(ArgGroup::new(name).multiple(true).args(ids));
    if switches.is_empty() {
        return command;
    }
    command.mut_group(SWITCHES, |group| group.args(switches)).defer(add_negations)
}

fn flag(key: &str, entry: &Entry<'_>) -> Arg {
    let (kind, id) = (entry.slot.kind(), Id::from(key.to_string()));
    let arg = Arg::new(id.clone())
        .value_name("VALUE")
        .allow_negative_numbers(true)
        // clap does not take `-2e-3` or `-1,-2` for a number.
        .allow_hyphen_values(holds_numbers(kind));
    match kind.present() {
        Kind::List(_) => arg.action(ArgAction::Append),
        Kind::Map(..) => arg.action(ArgAction::Append).value_name("NAME=VALUE"),
        Kind::Groups => arg.action(ArgAction::Append).value_name("KEY=VALUE,..."),
        Kind::Bool | Kind::Section => arg
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .overrides_with(id),
        _ => arg.overrides_with(id),
    }
}

fn holds_numbers(kind: Kind) -> bool {
    match kind {
        Kind::Optional(inner) | Kind::List(inner) | Kind::Array(inner, _) => holds_numbers(*inner),
        _ => matches!(kind, Kind::Integer { .. } | Kind::Float),
    }
}

/// Runs once the command has all its flags, so that a `--no-color` of its own keeps that name.
fn add_negations(mut command: Command) -> Command {
    let members = |group: &ArgGroup| group.get_args().cloned().collect::<Vec<_>>();
    let groups: Vec<_> =
        command.get_groups().map(|it| (it.get_id().clone(), members(it))).collect();
    for switch in groups.iter().filter(|(id, _)| id == SWITCHES).flat_map(|(_, all)| all) {
        let arg = command.get_arguments().find(|arg| arg.get_id() == switch);
        let Some(long) = arg.and_then(Arg::get_long) else { continue };
        let (id, negated) = (negation(switch.as_str()), format!("no-{long}"));
        if !is_taken(&command, &negated) {
            let own_groups = groups.iter().filter(|(_, all)| all.contains(switch));
            let arg = Arg::new(id.clone())
                .long(negated)
                .help(format!("The same as --{long}=false"))
                .hide(arg.is_some_and(Arg::is_hide_set))
                .action(ArgAction::SetTrue)
                .overrides_with_all([switch.clone(), id.into()])
                .groups(own_groups.map(|(id, _)| id.clone()));
            command = command.arg(arg);
        }
    }
    command
}

fn given(root: Place<'_>, matches: &ArgMatches) -> Vec<Given> {
    let (mut given, mut seen) = (Vec::new(), alloc::collections::BTreeSet::new());
    for entry in flagged(root).filter(|entry| seen.insert(entry.key().to_string())) {
        let (key, long) = (entry.key().to_string(), entry.slot.key().spelt(Style::Flag));
        for key in keys_of(&entry, entry.slot.field.deprecated).into_iter().chain([key.clone()]) {
            let flag = format!("--{}", Style::Flag.words(&key).collect::<String>());
            let texts = matches.try_get_many::<String>(&key).ok().flatten().into_iter().flatten();
            given.extend(texts.map(|text| Given {
                key: key.clone(),
                flag: flag.clone(),
                text: text.clone(),
            }));
        }
        if let Ok(Some(true)) = matches.try_get_one(&negation(&key)) {
            given.push(Given { key, flag: format!("--no-{long}"), text: "false".into() });
        }
    }
    given
}

fn refusal(error: Error) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{error}\n"))
}

/// The defaults, then the variables that fields name, then the flags.
pub fn from_matches<T: Options>(matches: &ArgMatches) -> Result<T, clap::Error> {
    T::layers().environment(None).matches(matches).finish().map_err(refusal)
}

/// Applies the flags that were given. After a fault, nothing is changed.
pub fn update<T: Options>(value: &mut T, matches: &ArgMatches) -> Result<(), clap::Error> {
    let (declared, mut log) = (Place::declared::<T>(), Log::default());
    let assignments = assignments(declared, &given(declared, matches));
    let mut undo = Vec::new();
    for it in &assignments {
        undo.extend(exchange(value, &it.key, it.input(), &mut log).map(|before| (before, &it.key)));
    }
    if log.errors.is_none() {
        value.__check(Key::EMPTY, &mut log.errors);
    }
    let Some(error) = log.errors else { return Ok(()) };
    undo.into_iter().rev().for_each(|(mut before, key)| value.__swap(&mut before, key));
    Err(refusal(error))
}

/// The flags of `T` that a command line gave, for [`Layers::flags`]. Flatten it into a clap command
/// in place of `T`, which would be complete and checked before files had their say.
///
/// ```
/// use clap::Parser;
/// use specbake::{Options, options::Flags};
///
/// #[derive(Options)]
/// struct Server { port: u16, #[option(required)] name: String }
///
/// #[derive(Parser)]
/// struct Command { #[command(flatten)] server: Flags<Server> }
///
/// let command = Command::parse_from(["serve", "--port", "80"]);
/// let server = Server::layers().text("port=1,name=a").flags(&command.server).finish()?;
/// assert_eq!(server.to_string(), "port=80,name=a");
/// # Ok::<(), specbake::options::Error>(())
/// ```
pub struct Flags<T>(Vec<Given>, PhantomData<fn() -> T>);

impl<T> Clone for Flags<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// The flags without their values, which may be secret.
impl<T> fmt::Debug for Flags<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|given| &given.flag)).finish()
    }
}

impl<T: Options> clap::Args for Flags<T> {
    fn group_id() -> Option<Id> {
        Some(core::any::type_name::<T>().into())
    }

    fn augment_args(command: Command) -> Command {
        augment::<T>(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        augment::<T>(command)
    }
}

impl<T: Options> clap::FromArgMatches for Flags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(given(Place::declared::<T>(), matches), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(given(Place::declared::<T>(), matches));
        Ok(())
    }
}

impl<T: Options> Layers<T> {
    /// Applies the flags that were given to a command which has these options flattened into it.
    pub fn matches(self, matches: &ArgMatches) -> Self {
        self.flags(&Flags(given(Place::declared::<T>(), matches), PhantomData))
    }

    /// Applies the flags that were given, and leaves every other option as it is.
    pub fn flags(self, flags: &Flags<T>) -> Self {
        let assignments = assignments(Place::declared::<T>(), &flags.0);
        self.layer(|reader| {
            assignments.iter().for_each(|it| reader.apply(&it.key, it.input(), &it.origin));
        })
    }
}
