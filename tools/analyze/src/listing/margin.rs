//! What stands before an instruction on its line: labels, or a disassembler's address.

use specbake::instructions::Isa;

use crate::symbols::in_symbol;

/// What a disassembler writes as `<main+0x10>`.
pub struct Place<'a> {
    pub symbol: &'a str,
    pub offset: i64,
}

impl<'a> Place<'a> {
    /// From the text between the brackets.
    pub fn new(text: &'a str) -> Self {
        let split = text.rfind(['+', '-']).and_then(|at| {
            let (symbol, sign, digits) = (&text[..at], &text[at..=at], &text[at + 1..]);
            let size =
                digits.strip_prefix("0x").map_or(digits.parse(), |it| i64::from_str_radix(it, 16));
            Some(Self { symbol, offset: size.ok()? * if sign == "-" { -1 } else { 1 } })
        });
        split.unwrap_or(Self { symbol: text, offset: 0 })
    }

    /// The one that an instruction names.
    pub fn within(text: &'a str) -> Option<Self> {
        Some(Self::new(text.split_once('<')?.1.rsplit_once('>')?.0))
    }
}

/// The place in `0x1139 <sum+9>:` or `0000000000001139 <sum+0x9>`, at the start of a line.
pub fn place_after_address(line: &str) -> Option<Place<'_>> {
    let inside = line.split_once([' ', ':'])?.1.strip_prefix('<')?;
    let end = inside.find(">:\t").or_else(|| closing(inside))?;
    Some(Place::new(&inside[..end]))
}

/// Where the `>` is that closes a `<` just before `text`.
fn closing(text: &str) -> Option<usize> {
    let mut depth = 1usize;
    text.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'<') - usize::from(byte == b'>');
        depth == 0
    })
}

/// The name in `<main>:`. Unless that is `expected`, a demangled label such as `<T as U>::f<V>:` is none.
pub fn split_unplaced_heading(line: &str, expected: bool) -> Option<&str> {
    let rest = line.strip_prefix('<')?;
    rest.strip_suffix(">:").filter(|name| expected || closing(rest) == Some(name.len()))
}

/// How many bytes of machine code start `line`, after any arrows of `--visualize-jumps`, and the rest.
pub fn split_machine_code(isa: Isa, line: &str) -> (usize, &str) {
    let (mut bytes, mut rest) = (0, line.trim_start_matches(is_arrow));
    loop {
        let (word, after) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        // `dc` is also an instruction of AArch64, whose bytes come in fours.
        let is_code = match isa {
            Isa::X86 => word.len() == 2,
            _ => {
                word.len() == 8
                    || word.len() == 2 && (word != "dc" || bytes % 4 != 0 || is_machine_code(after))
            }
        };
        if !is_code || !word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return (bytes, rest);
        }
        (bytes, rest) = (bytes + word.len() / 2, after.trim_ascii_start());
    }
}

/// The function that a disassembler's `0000000000001040 <main>:` starts.
pub fn split_heading(line: &str) -> Option<&str> {
    if let Some(name) = line.strip_prefix("Dump of assembler code for function ") {
        return name.strip_suffix(':');
    }
    let (address, symbol) = line.strip_suffix(">:")?.split_once(" <")?;
    address.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(symbol)
}

/// The address that a disassembler's line starts with, as written and as a number, and the line
/// from there on. Unless such lines are `expected`, `1: dec %eax` has a label instead.
pub fn split_address(line: &str, expected: bool) -> Option<(&str, i64, &str)> {
    let line = line.strip_prefix("=> ").unwrap_or(line);
    let digits = line.strip_prefix("0x").unwrap_or(line);
    let is_prefixed = digits.len() < line.len();
    let (written, rest) =
        digits.split_at(digits.bytes().position(|byte| !byte.is_ascii_hexdigit())?);
    let is_address = match rest.strip_prefix(':') {
        Some(rest) if expected || is_prefixed => !rest.is_empty(),
        Some(rest) => is_machine_code(rest.trim_start_matches(is_arrow)),
        None => (is_prefixed || written.len() >= 8) && rest.starts_with(" <"),
    };
    let address = is_address.then(|| u64::from_str_radix(written, 16).ok())??;
    Some((written, address.cast_signed(), line))
}

/// Whether `text` is at most an address and machine code of x86.
pub fn is_only_margin(text: &str) -> bool {
    let rest = text.split_once(':').map_or(text, |(_, rest)| rest);
    split_machine_code(Isa::X86, rest).1.is_empty()
}

fn is_arrow(c: char) -> bool {
    " \t|/\\-+>X,'".contains(c)
}

fn is_machine_code(rest: &str) -> bool {
    let word = rest.split_ascii_whitespace().next().unwrap_or_default();
    [2, 8].contains(&word.len())
        && word != "dc"
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The label that `line` starts with, and what follows it.
pub fn split_label(line: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = line.strip_prefix('"') {
        let (name, rest) = quoted.split_once('"')?;
        return Some((name, rest.strip_prefix(':')?));
    }
    let end = line.bytes().position(|byte| !in_symbol(byte) && byte != b'@')?;
    match line[end..].trim_ascii_start().strip_prefix(':') {
        Some(rest) if end > 0 && !rest.starts_with(':') => Some((&line[..end], rest)),
        // Demangled, as Compiler Explorer and `cargo asm` show it.
        _ => Some((line.strip_suffix(':')?, "")).filter(|(name, _)| {
            let is_comment = name.starts_with(['/', ';'])
                || ["#", "//", "/*"].iter().any(|it| name.contains(it));
            !is_comment && (name.ends_with([')', '>']) || name.contains("::"))
        }),
    }
}
