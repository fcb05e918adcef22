//! Columns as values of a clap argument.

use alloc::boxed::Box;
use core::marker::PhantomData;
use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};

use super::{Columns, SelectError};

#[derive(Clone)]
pub(super) struct Parser<C>(pub PhantomData<C>);

impl<C: Columns + Clone + Send + Sync> TypedValueParser for Parser<C> {
    type Value = C;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<C, clap::Error> {
        let parse = |name: &str| {
            C::from_name(name).ok_or_else(|| SelectError::new([name.into()].into(), C::INFO))
        };
        parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(C::INFO.iter().map(|info| PossibleValue::new(info.name).help(info.help))))
    }
}
