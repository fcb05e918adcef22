//! Options, choices and columns, as their users meet them.

mod columns;
mod derived;
mod interop;
mod layers;
mod poplibs;
mod rows;
mod types;
