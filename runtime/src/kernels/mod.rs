//! A framework's kernels and operators, as a static registry.
//!
//! A `kernels` spec is baked into `TABLE` and the enums `Backend`, `Layout` and `DType`. `TABLE` has
//! the `const fn`s `select`, `bind` and `bind_some`, and dereferences to a [`KernelTable`].

mod bind;
mod dispatch;
mod features;
mod layout;
mod operator;
mod select;
mod table;

pub use self::bind::Bindings;
pub use self::dispatch::Dispatch;
pub use self::operator::{Operator, Parameter, Signature, ValueType};
pub use self::select::SelectError;
pub use self::table::{Kernel, KernelTable};

/// What the generator shares with this module. Nothing here is stable.
#[doc(hidden)]
pub mod __internal {
    pub use super::features::FEATURES;
    pub use super::layout::*;
}
