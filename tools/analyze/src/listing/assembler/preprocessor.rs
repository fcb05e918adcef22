//! Noticing the C preprocessor, whose lines an assembler takes for comments.

use super::lexer::split_word;
use crate::Error;

/// The line of a comment such as `# if zero`, which is a directive only if an `#endif` follows.
#[derive(Default)]
pub struct Preprocessor(Option<usize>);

impl Preprocessor {
    /// Fails if `line` shows that the text is meant for the preprocessor.
    pub fn refuse(&mut self, number: usize, line: &str) -> Result<(), Error> {
        let Some(comment) = line.strip_prefix('#') else { return Ok(()) };
        let (word, rest) = split_word(comment.trim_ascii_start());
        let is_tight = comment.starts_with(word);
        let (name, after) = split_word(rest);
        let is_macro_name = !name.is_empty() && !name.contains(char::is_lowercase);
        let is_directive = match word {
            "if" => {
                self.0 = Some(number);
                is_tight && (name == "defined" || is_macro_name && after.is_empty())
            }
            "ifdef" | "ifndef" | "undef" => is_tight || after.is_empty(),
            "define" => {
                is_macro_name && name.len() > 1
                    || is_tight && (after.contains(['%', '(']) || !after.contains(' '))
            }
            "include" => rest.starts_with(['<', '"']),
            "endif" => return self.0.map_or(Ok(()), |opened| Err(refusal(opened, "if"))),
            _ => false,
        };
        if is_directive { Err(refusal(number, word)) } else { Ok(()) }
    }
}

fn refusal(number: usize, word: &str) -> Error {
    Error::at(
        number,
        format_args!(
            "`#{word}` is for the C preprocessor, which is not run here; pipe the file through `cc -E -x assembler-with-cpp` first, or if it is C, compile it"
        ),
    )
}
