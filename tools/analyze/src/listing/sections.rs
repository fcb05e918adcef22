//! Which section the assembler is filling.

/// More are never popped in real code.
const MAX_PUSHED: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub struct Section<'s> {
    name: &'s str,
    subsection: &'s str,
}

#[derive(Clone, Copy)]
struct Choice<'s> {
    section: Section<'s>,
    is_code: bool,
}

pub struct Sections<'s> {
    /// The current one, and the one before.
    chosen: [Choice<'s>; 2],
    pushed: Vec<[Choice<'s>; 2]>,
}

impl<'s> Sections<'s> {
    const TEXT: Choice<'s> =
        Choice { section: Section { name: ".text", subsection: "" }, is_code: true };

    pub fn new() -> Self {
        Self { chosen: [Self::TEXT; 2], pushed: Vec::new() }
    }

    pub fn current(&self) -> Section<'s> {
        self.chosen[0].section
    }

    pub fn is_code(&self) -> bool {
        self.chosen[0].is_code
    }

    pub fn is_debug(&self) -> bool {
        !self.is_code() && self.current().name.contains("debug")
    }

    /// Follows a directive, and says whether it is about sections.
    pub fn follow(&mut self, directive: &str, operands: &'s str) -> bool {
        let [current, previous] = self.chosen;
        let numbered = |choice: Choice<'s>| {
            let subsection = operands.trim_start_matches('0');
            Choice { section: Section { subsection, ..choice.section }, ..choice }
        };
        let next = match directive {
            ".text" => numbered(Self::TEXT),
            ".subsection" => numbered(current),
            ".previous" => previous,
            ".section" | ".pushsection" => named(operands),
            ".data" | ".bss" | ".rodata" | ".const" | ".cstring" => named(".data"),
            ".popsection" => {
                self.chosen = self.pushed.pop().unwrap_or(self.chosen);
                return true;
            }
            _ => return false,
        };
        if directive == ".pushsection" && self.pushed.len() < MAX_PUSHED {
            self.pushed.push(self.chosen);
        }
        self.chosen = [next, current];
        true
    }
}

/// From `.text.hot,"ax",@progbits`, or Mach-O's `__TEXT,__text,regular`.
fn named(operands: &str) -> Choice<'_> {
    let mut fields = operands.split(',').map(str::trim_ascii);
    let is_segment = |field: &&str| field.starts_with("__") && !field.contains(char::is_lowercase);
    let name = fields.find(|field| !is_segment(field)).unwrap_or(operands).trim_matches('"');
    let is_executable =
        fields.next().is_some_and(|flags| flags.starts_with('"') && flags.contains('x'));
    let is_code = is_executable || name.starts_with(".text") || name == "__text";
    Choice { section: Section { name, subsection: "" }, is_code }
}
