//! Operand roles on x86, in AT&T order: the destination is last.

use super::{Flow, Implicit, Roles, starts_with_any};

const RAX: u64 = 1;
const RCX: u64 = 1 << 1;
const RDX: u64 = 1 << 2;
const RBX: u64 = 1 << 3;
const RSI: u64 = 1 << 6;
const RDI: u64 = 1 << 7;
const CARRY: u64 = Implicit::CARRY;
const OVERFLOW: u64 = Implicit::OVERFLOW;
const STATUS: u64 = Implicit::STATUS;
const FLAGS: u64 = Implicit::FLAGS;

/// The usual patterns, for one number of operands.
#[derive(Clone, Copy)]
struct Patterns {
    count: u32,
    /// Reads every operand.
    read: Roles,
    /// Overwrites the last.
    write: Roles,
    /// Reads and writes the last.
    update: Roles,
    /// Updates the last if it is a register, and overwrites it if it is memory.
    merge: Roles,
}

pub(super) fn roles(name: &str, all: u8) -> Roles {
    let (sources, last) = (all >> 1, all ^ all >> 1);
    let write = Roles::new(sources, last);
    let patterns = Patterns {
        count: all.count_ones(),
        read: Roles::new(all, 0),
        write,
        update: Roles::new(all, last),
        merge: Roles { merges: last, ..write },
    };
    let stem = || name.strip_suffix(['b', 'w', 'l', 'q']);
    integer(name, patterns)
        .or_else(|| conditional(name, patterns))
        .or_else(|| integer(stem()?, patterns))
        .or_else(|| conditional(stem()?, patterns))
        .unwrap_or_else(|| match name.as_bytes().first() {
            Some(b'v') => avx(name, patterns),
            Some(b'k') if name.contains("test") => patterns.read.sets(FLAGS),
            Some(b'k') => write,
            Some(b'f')
                if starts_with_any(name, &["fst", "fist", "fnst", "fbstp", "fxsave", "fnsave"]) =>
            {
                write
            }
            Some(b'f') if name.contains("comi") => patterns.read.sets(FLAGS),
            Some(b'f') => patterns.read,
            _ => sse(name, patterns),
        })
}

/// The stack pointer is left out: the stack engine updates it ahead of execution.
fn integer(name: &str, Patterns { count, read, write, update, .. }: Patterns) -> Option<Roles> {
    let string = |registers| read.uses(registers).sets(registers & (RSI | RDI));
    Some(match name {
        "add" | "sub" | "and" | "or" | "xor" | "neg" | "shl" | "sal" | "shr" | "sar" | "shld"
        | "shrd" => update.sets(FLAGS),
        "adc" | "sbb" => update.uses(CARRY).sets(FLAGS),
        "rol" | "ror" => update.sets(CARRY | OVERFLOW),
        "rcl" | "rcr" => update.uses(CARRY).sets(CARRY | OVERFLOW),
        "adcx" => update.uses(CARRY).sets(CARRY),
        "adox" => update.uses(OVERFLOW).sets(OVERFLOW),
        "inc" | "dec" => update.sets(OVERFLOW | STATUS),
        "not" | "bswap" | "crc32" => update,
        "cmp" | "test" => read.sets(FLAGS),
        "bt" => read.sets(CARRY | OVERFLOW),
        "bts" | "btr" | "btc" => update.sets(CARRY | OVERFLOW),
        "bsf" | "bsr" => update.sets(FLAGS),
        "imul" if count == 2 => update.sets(FLAGS),
        "imul" if count == 3 => write.sets(FLAGS),
        "mul" | "imul" => read.uses(RAX).sets(RAX | RDX | FLAGS),
        "div" | "idiv" => read.uses(RAX | RDX).sets(RAX | RDX | FLAGS),
        "mulx" => Roles::new(read.reads & 1, read.reads & !1).uses(RDX),
        "popcnt" | "lzcnt" | "tzcnt" | "andn" | "bextr" | "blsi" | "blsmsk" | "blsr" | "bzhi"
        | "rdrand" | "rdseed" => write.sets(FLAGS),
        "movsb" | "movsw" | "movsl" | "movsq" | "movsd" | "movs" if count == 0 => string(RSI | RDI),
        "mov" | "movabs" | "movbe" | "movnti" | "movzx" | "movsx" | "movsxd" | "movzb"
        | "movzw" | "movs" | "movsb" | "movsw" | "movsl" | "pop" | "pdep" | "pext" | "shlx"
        | "shrx" | "sarx" | "rorx" | "stmxcsr" | "rdfsbase" | "rdgsbase" | "rdpid" => write,
        "lea" => Roles::new(0, write.writes),
        "nop" | "endbr64" | "endbr32" => Roles::new(0, 0),
        "push" => read,
        "xchg" => Roles::new(read.reads, read.reads),
        "xadd" => Roles::new(read.reads, read.reads).sets(FLAGS),
        "cmpxchg" => update.uses(RAX).sets(RAX | FLAGS),
        "cmpxchg8b" | "cmpxchg16b" => update.uses(RAX | RCX | RDX | RBX).sets(RAX | RDX | STATUS),
        "cbw" | "cwde" | "cdqe" | "cbtw" | "cwtl" | "cltq" => read.uses(RAX).sets(RAX),
        "cwd" | "cdq" | "cqo" | "cwtd" | "cltd" | "cqto" => read.uses(RAX).sets(RDX),
        "clc" | "stc" => read.sets(CARRY),
        "cmc" => read.uses(CARRY).sets(CARRY),
        "lahf" => read.uses(CARRY | STATUS).sets(RAX),
        "sahf" => read.uses(RAX).sets(CARRY | STATUS),
        "pushf" => read.uses(FLAGS),
        "popf" => read.sets(FLAGS),
        "stos" => Roles { implicit: string(RAX | RDI).implicit, ..write },
        "lods" => Roles { implicit: string(RSI).sets(RAX).implicit, ..write },
        "scas" => string(RAX | RDI).sets(FLAGS),
        "cmps" => string(RSI | RDI).sets(FLAGS),
        "rdtsc" => read.sets(RAX | RDX),
        "rdtscp" => read.sets(RAX | RCX | RDX),
        "xgetbv" => read.uses(RCX).sets(RAX | RDX),
        "cpuid" => read.uses(RAX | RCX).sets(RAX | RCX | RDX | RBX),
        "jmp" => read.goes(Flow::Jump),
        "jrcxz" | "jecxz" => read.uses(RCX).goes(Flow::Branch),
        "loop" => read.uses(RCX).sets(RCX).goes(Flow::Branch),
        "loope" | "loopne" | "loopz" | "loopnz" => {
            read.uses(RCX | STATUS).sets(RCX).goes(Flow::Branch)
        }
        "call" | "syscall" => read.goes(Flow::Call),
        "ret" | "ud2" | "ud1" | "hlt" | "int3" => read.goes(Flow::Stop),
        _ => return None,
    })
}

fn conditional(name: &str, Patterns { read, write, update, .. }: Patterns) -> Option<Roles> {
    let stems = [("j", read.goes(Flow::Branch)), ("set", write), ("cmov", update)];
    let (code, roles) =
        stems.into_iter().find_map(|(stem, roles)| Some((name.strip_prefix(stem)?, roles)))?;
    Some(roles.uses(match code.strip_prefix('n').unwrap_or(code) {
        "b" | "c" | "ae" => CARRY,
        "a" | "be" => CARRY | STATUS,
        "o" => OVERFLOW,
        "l" | "le" | "g" | "ge" => OVERFLOW | STATUS,
        "e" | "z" | "s" | "p" | "pe" | "po" => STATUS,
        _ => return None,
    }))
}

/// The compares that SSE and AVX share. `name` has no `v`.
fn vector_compare(name: &str, read: Roles) -> Option<Roles> {
    if starts_with_any(name, &["comis", "ucomis", "ptest", "testp"]) {
        return Some(read.sets(FLAGS));
    }
    let lengths = if name.starts_with("pcmpestr") { RAX | RDX } else { 0 };
    let index = if name.contains("stri") { RCX } else { 0 };
    (lengths != 0 || name.starts_with("pcmpistr")).then_some(read.uses(lengths).sets(index | FLAGS))
}

fn avx(name: &str, Patterns { count, read, write, update, .. }: Patterns) -> Roles {
    let name = &name[1..];
    let accumulates = (name.starts_with('f')
        && ["132", "213", "231", "maddc"].iter().any(|part| name.contains(part)))
        || starts_with_any(name, &["pternlog", "permt2", "permi2", "pdp", "dpbf16", "pmadd52"])
        || starts_with_any(name, &["pshldv", "pshrdv", "fixupimm"]);
    if accumulates {
        update
    } else if name.contains("gather") {
        // AVX2 gathers also clear their mask, which comes first.
        Roles { writes: update.writes | u8::from(count == 3), ..update }
    } else if name == "stmxcsr" || count > 1 {
        vector_compare(name, read).unwrap_or(write)
    } else {
        read
    }
}

fn sse(name: &str, Patterns { count, read, write, merge, .. }: Patterns) -> Roles {
    let overwrites = match name {
        "movhps" | "movhpd" | "movlps" | "movlpd" | "movhlps" | "movlhps" => false,
        "cvtsd2ss" | "cvtss2sd" | "cvtpi2ps" | "pshufb" => false,
        "lddqu" | "phminposuw" | "aesimc" | "aeskeygenassist" | "extractps" => true,
        "sqrtps" | "sqrtpd" | "rsqrtps" | "rcpps" | "roundps" | "roundpd" => true,
        _ if name.starts_with("cvtsi2") => false,
        _ => starts_with_any(name, &["mov", "cvt", "pmov", "pshuf", "pextr", "pabs"]),
    };
    match vector_compare(name, read) {
        Some(roles) => roles,
        None if name.starts_with("prefetch") || count < 2 => read,
        None if overwrites => write,
        None => merge,
    }
}
