//! Who set an option.

use core::fmt;

/// Where the value of an option, or a fault, comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The declaration.
    Default,
    /// The value that the layers started from.
    Code,
    /// Text, pairs or a deserializer.
    Text,
    /// A file.
    #[cfg(feature = "std")]
    #[non_exhaustive]
    File {
        /// As it was given.
        path: std::sync::Arc<std::path::Path>,
        /// From 1; `None` for the file as a whole.
        line: Option<usize>,
    },
    /// The environment variable of this name.
    #[cfg(feature = "std")]
    Variable(alloc::string::String),
    /// This flag of the command line.
    #[cfg(feature = "std")]
    Flag(alloc::string::String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "std")]
        use crate::text::Printable;
        match self {
            Self::Default => f.write_str("default"),
            Self::Code => f.write_str("code"),
            Self::Text => f.write_str("text"),
            #[cfg(feature = "std")]
            Self::File { path, line } => {
                Printable(path.display()).fmt(f)?;
                line.map_or(Ok(()), |line| write!(f, ":{line}"))
            }
            #[cfg(feature = "std")]
            Self::Variable(name) | Self::Flag(name) => Printable(name).fmt(f),
        }
    }
}
