//! What the names of functions and labels tell.

use std::cell::OnceCell;

use crate::report::Home;

/// C functions that never return, without their leading underscores.
#[rustfmt::skip]
const FATAL: &[&str] = &[
    "abort", "exit", "Exit", "quick_exit", "pthread_exit", "longjmp", "siglongjmp", "longjmp_chk", "assert_fail",
    "assert_rtn", "stack_chk_fail", "chk_fail", "fortify_fail", "Unwind_Resume", "cxa_throw", "cxa_rethrow",
    "cxa_bad_cast", "cxa_throw_bad_array_new_length", "clang_call_terminate", "CxxThrowException",
];
/// How the standard libraries of Rust and C++ show in a name, mangled or not.
const LIBRARIES: &[&str] =
    &["4core", "5alloc", "3std", "core::", "alloc::", "std::", "_ZSt", "_ZNSt"];
/// Parts of the names of their functions that never return, and of those that do after all.
#[rustfmt::skip]
const FAILURES: &[&str] = &[
    "panic", "_fail", "handle_error", "handle_alloc_error", "capacity_overflow", "__throw_", "terminate",
    "process4exit", "process::exit", "process5abort", "process::abort",
];
const SURVIVORS: &[&str] = &["panic_count", "drop_in_place", "catch_unwind", "3try", "::try"];

type Test<'w> = dyn Fn(&Function<'_>) -> bool + 'w;

pub struct Function<'a> {
    pub symbol: &'a str,
    /// Its first instruction.
    pub start: usize,
    name: OnceCell<String>,
}

impl<'a> Function<'a> {
    pub fn new(symbol: &'a str, start: usize) -> Self {
        Self { symbol, start, name: OnceCell::new() }
    }

    /// Demangled, if it is Rust's or C++'s.
    pub fn name(&self) -> &str {
        self.name.get_or_init(|| {
            let rust =
                rustc_demangle::try_demangle(self.symbol).ok().map(|name| format!("{name:#}"));
            let is_cpp = self.symbol.trim_start_matches('_').starts_with('Z')
                && self.symbol.starts_with('_');
            let cpp =
                || cpp_demangle::Symbol::new(self.symbol).ok().filter(|_| is_cpp)?.demangle().ok();
            rust.or_else(cpp).unwrap_or_else(|| self.symbol.to_owned())
        })
    }

    /// For a report.
    pub fn home(&self, address: Option<u64>) -> Home {
        Home {
            name: self.name().to_owned(),
            symbol: self.symbol.to_owned(),
            address,
            in_file: None,
            is_unnamed: self.symbol.is_empty(),
        }
    }

    /// The test by which `wanted` names some of `all`: exactly, or else as the source calls it, or
    /// else in part.
    pub fn test_for<'f>(
        wanted: &str,
        all: impl Iterator<Item = &'f Self> + Clone,
    ) -> Option<Box<Test<'_>>>
    where
        'a: 'f,
    {
        let tests: [fn(&Function<'_>, &str) -> bool; 3] = [
            |it, wanted| it.is_exactly(wanted),
            |it, wanted| it.is_called(wanted),
            |it, wanted| it.name().contains(wanted),
        ];
        let test =
            tests.into_iter().find(|test| all.clone().any(|function| test(function, wanted)))?;
        Some(Box::new(move |function| test(function, wanted)))
    }

    /// Whether `wanted` is its symbol or whole name.
    pub fn is_exactly(&self, wanted: &str) -> bool {
        self.symbol == wanted || self.name() == wanted
    }

    /// Whether `wanted` is what the source calls it: `sum` for `maths::sum<int>(int*)`, for GCC's
    /// copy `sum.isra.0`, and for Apple's `_sum`.
    pub fn is_called(&self, wanted: &str) -> bool {
        let name = self.name();
        name.match_indices(wanted).any(|(at, _)| {
            let (before, after) = (&name[..at], &name[at + wanted.len()..]);
            let is_outermost =
                !before.contains('(') && before.matches('<').count() == before.matches('>').count();
            is_outermost
                && (["", "_"].contains(&before) || before.ends_with([':', ' ']))
                && (after.is_empty()
                    || after.starts_with(['(', '<', '.', '@', '['])
                    || after.starts_with("::<"))
        })
    }
}

/// Whether the text of a call names a function of the standard libraries that never returns.
pub fn never_returns(call: &str) -> bool {
    // A disassembler shows a function without a name as some way past one with a name.
    let callee = call.split_once('<').map_or(call, |(_, place)| place);
    if callee.contains("+0x") || callee.contains("-0x") {
        return false;
    }
    let has = |parts: &[&str]| parts.iter().any(|part| callee.contains(part));
    let mut words = callee.split(|c: char| !(c.is_alphanumeric() || "_:".contains(c)));
    words.any(|word| FATAL.contains(&word.trim_start_matches('_')))
        || has(LIBRARIES) && has(FAILURES) && !has(SURVIVORS)
}

pub fn is_local(label: &str) -> bool {
    label.starts_with(|c: char| c == '.' || c == '$' || c.is_ascii_digit())
        || ["LBB", "Ltmp", "Lloh", "Lfunc", "LFB", "LFE", "ltmp"]
            .iter()
            .any(|start| label.starts_with(start))
}

/// Whether a compiler names a block so: GCC's `.L5` or LLVM's `.LBB0_5`.
pub fn is_block(label: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    label
        .trim_start_matches('.')
        .strip_prefix('L')
        .is_some_and(|rest| is_number(rest) || rest.starts_with("BB") && rest.contains('_'))
}

/// Whether `label` is only there for debug information, unwinding or the linker.
pub fn is_bookkeeping(label: &str) -> bool {
    let starts = ["LVL", "Ltmp", "LBB", "LBE", "LBI", "LCFI", "LEH", "Lloh"];
    starts.iter().any(|start| label.trim_start_matches('.').starts_with(start)) && !is_block(label)
}

/// Whether `byte` can be part of a symbol that is not in quotes.
pub fn in_symbol(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

/// Whether `code` is a prefix of x86 that changes what the next instruction costs.
pub fn is_prefix(code: &str) -> bool {
    const PREFIXES: [&str; 6] = ["lock", "rep", "repe", "repz", "repne", "repnz"];
    code.len() <= 5 && PREFIXES.iter().any(|prefix| prefix.eq_ignore_ascii_case(code))
}
