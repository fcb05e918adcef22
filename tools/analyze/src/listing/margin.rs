//! What stands before an instruction on its line: labels, or a disassembler's address.

use super::symbols::in_symbol;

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
    let (written, rest) =
        digits.split_at(digits.bytes().position(|byte| !byte.is_ascii_hexdigit())?);
    let is_address = match rest.strip_prefix(':') {
        Some(rest) if expected => !rest.is_empty(),
        Some(rest) => is_machine_code(rest),
        None => written.len() >= 8 && rest.starts_with(" <"),
    };
    let address = is_address.then(|| u64::from_str_radix(written, 16).ok())??;
    Some((written, address.cast_signed(), line))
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
        return quoted.split_once("\":");
    }
    let end = line.bytes().position(|byte| !in_symbol(byte) && byte != b'@')?;
    match line[end..].strip_prefix(':') {
        Some(rest) if end > 0 && !rest.starts_with(':') => Some((&line[..end], rest)),
        // Demangled, as Compiler Explorer and `cargo asm` show it.
        _ => Some((line.strip_suffix(':')?, "")).filter(|(name, _)| {
            let is_comment =
                name.starts_with(['/', ';']) || name.contains('#') || name.contains("//");
            !is_comment && (name.ends_with([')', '>']) || name.contains("::"))
        }),
    }
}
