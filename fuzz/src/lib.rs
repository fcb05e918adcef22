//! What the targets share.

use std::fmt::Display;

/// Whatever a user is shown says something, and cannot drive their terminal.
#[track_caller]
pub fn assert_printable(shown: impl Display) {
    let shown = shown.to_string();
    assert!(!shown.is_empty());
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
}
