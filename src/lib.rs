#![doc = include_str!("../README.md")]
#![no_std]

/// Bakes a spec into the module that the macro stands in.
///
/// The path is relative to the crate's `Cargo.toml`. Editing the spec, or any file that it names,
/// rebuilds the crate.
///
/// ```
/// mod toy {
///     specbake::include_spec!("docs/examples/toy.yml");
/// }
/// assert!(toy::TABLE.contains("vaddpd"));
/// ```
///
/// Two settings may follow the path: `strict` makes warnings errors, and `crate = path` says how to
/// reach `specbake` where it is renamed or re-exported. A macro cannot raise warnings, so it lists
/// them in the docs of `TABLE`.
#[cfg(feature = "include")]
pub use specbake_macros::include_spec;
#[doc(inline)]
pub use specbake_runtime::instructions;

#[doc(hidden)]
pub use specbake_runtime::__internal;
