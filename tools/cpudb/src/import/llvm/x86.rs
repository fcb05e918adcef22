//! Every x86-64 form that a core can run, from iced-x86's decoder.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::LazyLock;

use iced_x86::{
    Code, CpuidFeature, Decoder, DecoderOptions, Formatter, GasFormatter, Instruction, MemorySize,
    Mnemonic, OpKind, Register,
};

use super::Lines;
use super::programs::{Llvm, printed};
use crate::Error;

/// Spellings that assemblers take and no decoder prints.
const SHORT_FORMS: &str = "fxch; faddp; fsubp; fsubrp; fmulp; fdivp; fdivrp; fcom; fcomp; fucom; fucomp; fnstsw; xlatb; \
    fadd %st(2); fsub %st(2); fsubr %st(2); fmul %st(2); fdiv %st(2); fdivr %st(2); fcomi %st(2); fucomi %st(2); \
    faddp %st(2); fsubp %st(2); fsubrp %st(2); fmulp %st(2); fdivp %st(2); fdivrp %st(2); fcomip %st(2); fucomip %st(2); \
    blendvps %xmm1, %xmm2; blendvpd %xmm1, %xmm2; pblendvb %xmm1, %xmm2; blendvps (%rsi), %xmm2; \
    blendvpd (%rsi), %xmm2; pblendvb (%rsi), %xmm2; movd %rbx, %xmm1; movd %xmm1, %rbx; shld %ebx, %edx; \
    shld %rbx, %rdx; shrd %ebx, %edx; shrd %rbx, %rdx; imul $35, %ebx; imul $35, %rbx; test (%rsi), %bl; \
    test (%rsi), %bx; test (%rsi), %ebx; test (%rsi), %rbx; xchg (%rsi), %bl; xchg (%rsi), %bx; xchg (%rsi), %ebx; \
    xchg (%rsi), %rbx; fstsw %ax; fstcw (%rsi); finit; fclex";

const SHORT_SHA: &str = "sha256rnds2 %xmm1, %xmm2; sha256rnds2 (%rsi), %xmm2";

/// On some cores the cost of `lea` depends on its address.
const ADDRESSES: &str = "(%rsi) 8(%rsi) (%rsi,%rdi) 8(%rsi,%rdi) (%rsi,%rdi,4) 8(%rsi,%rdi,4) 8(,%rdi,4) name(%rip) name(%rsi) name(%rsi,%rdi)";

/// The plainest instruction of each form of any core. Finding them takes millions of decodings.
pub(super) static FORMS: LazyLock<Vec<Instruction>> = LazyLock::new(|| {
    let mut forms = BTreeMap::new();
    for_each_encoding(|bytes| {
        let instruction = Decoder::new(64, bytes, DecoderOptions::NONE).decode();
        if is_wanted(&instruction) {
            let kinds: Vec<_> = instruction.op_kinds().collect();
            let decoration = (
                instruction.has_op_mask(),
                instruction.zeroing_masking(),
                instruction.is_broadcast(),
            );
            let best = forms.entry((instruction.code(), kinds, decoration)).or_insert(instruction);
            if oddity(&instruction) < oddity(best) {
                *best = instruction;
            }
        }
    });
    forms.into_values().collect()
});

pub fn samples(llvm: &Llvm) -> Result<Lines, Error> {
    let supported =
        supported(llvm, FORMS.iter().flat_map(Instruction::cpuid_features).copied().collect())?;
    let mut formatter = GasFormatter::new();
    formatter.options_mut().set_use_pseudo_ops(false);
    let mut lines = Vec::new();
    let is_supported =
        |form: &&Instruction| form.cpuid_features().iter().all(|it| supported.contains(it));
    let (mut forms, lacked): (Vec<&Instruction>, Vec<_>) = FORMS.iter().partition(is_supported);
    forms.retain(|form| form.mnemonic() != Mnemonic::Lea && !is_short_for_accumulator(form));
    // Where two encodings of one form are priced differently, the earlier counts.
    forms.sort_by_key(|form| oddity(form));
    for instruction in forms {
        // Without the request, LLVM would take these for their AVX-512 twins.
        let is_twin = |feature: &CpuidFeature| format!("{feature:?}").starts_with("AVX_");
        let request = if instruction.cpuid_features().iter().any(is_twin) { "{vex} " } else { "" };
        lines.push(request.to_owned() + &text(&mut formatter, instruction));
    }
    for target in ["%bx", "%ebx", "%rbx"] {
        lines.extend(ADDRESSES.split(' ').map(|address| format!("lea {address}, {target}")));
    }
    for operation in ["movs", "stos", "lods", "scas", "cmps"] {
        lines.extend(["b", "w", "l", "q"].map(|size| format!("{operation}{size}")));
    }
    lines.extend(["insb", "insw", "insl", "outsb", "outsw", "outsl"].map(str::to_owned));
    lines.extend(SHORT_FORMS.split("; ").map(str::to_owned));
    let mut lacked: Vec<_> = lacked.into_iter().map(|form| text(&mut formatter, form)).collect();
    let sha = if supported.contains(&CpuidFeature::SHA) { &mut lines } else { &mut lacked };
    sha.extend(SHORT_SHA.split("; ").map(str::to_owned));
    Ok(Lines { runnable: lines, lacked })
}

pub(super) fn text(formatter: &mut GasFormatter, instruction: &Instruction) -> String {
    let mut text = String::new();
    formatter.format(instruction, &mut text);
    text
}

/// Calls `visit` with every opcode of every map under every prefix, with registers and with memory.
fn for_each_encoding(mut visit: impl FnMut(&[u8])) {
    let mut opcodes = |head: &[u8], registers: std::ops::Range<u8>| {
        // What follows the ModRM byte is a SIB byte for `(%rbx,%rbp,2)`, or an immediate.
        let mut bytes = [head, &[0, 0, 0x6b], &[0x23; 8]].concat();
        for opcode in 0..=255 {
            for field in 0..8 {
                for operand in registers.clone().map(|register| 0xc0 | register).chain([4]) {
                    bytes[head.len()..][..2].copy_from_slice(&[opcode, operand | field << 3]);
                    visit(&bytes);
                }
            }
        }
    };
    for prefix in [&[][..], &[0x66], &[0xf2], &[0xf3], &[0x66, 0xf2], &[0x66, 0xf3]] {
        for rex in [&[][..], &[0x48]] {
            for map in [&[][..], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]] {
                opcodes(&[prefix, rex, map].concat(), 0..8);
            }
        }
    }
    for width_and_prefix in [0x00, 0x01, 0x02, 0x03, 0x80, 0x81, 0x82, 0x83] {
        for (map, length) in (1..=3).flat_map(|map| [(map, 0), (map, 4)]) {
            opcodes(&[0xc4, 0xe0 | map, width_and_prefix | 0x78 | length], 0..3);
        }
        for (map, length) in
            [1, 2, 3, 5, 6].into_iter().flat_map(|map| [0, 0x20, 0x40].map(|length| (map, length)))
        {
            // Plain, merging, zeroing, broadcast, and broadcast under each mask.
            for decoration in [0x00, 0x01, 0x81, 0x10, 0x11, 0x91] {
                opcodes(
                    &[0x62, 0xf0 | map, width_and_prefix | 0x7c, length | decoration | 8],
                    2..3,
                );
            }
        }
    }
}

fn is_wanted(instruction: &Instruction) -> bool {
    let on_stack = instruction.is_stack_instruction() || instruction.is_jmp_near_indirect();
    let is_narrow =
        matches!(instruction.memory_size(), MemorySize::UInt16 | MemorySize::WordOffset);
    instruction.code() != Code::INVALID
        // llvm-mca crashes on these. And memory on the stack is 64 bits wide unless it says otherwise.
        && !(on_stack && (instruction.op0_register().is_segment_register() || is_narrow))
        && !matches!(instruction.code(), Code::Pushfw | Code::Popfw)
        && !(instruction.is_jmp_far_indirect() || instruction.is_call_far_indirect())
        // A prefix or a rounding mode makes no other form.
        && !(instruction.has_rep_prefix() || instruction.has_repne_prefix() || instruction.has_lock_prefix())
        && instruction.segment_prefix() == Register::None
        && instruction.rounding_control() == iced_x86::RoundingControl::None
        && !instruction.suppress_all_exceptions()
}

/// Whether this is the encoding of `add $200, %al` that no other register has. Its price would be
/// taken for that of every register with such an immediate.
fn is_short_for_accumulator(form: &Instruction) -> bool {
    form.op0_register().full_register() == Register::RAX
        && form.try_immediate(1).is_ok()
        && form.mnemonic() != Mnemonic::In
}

/// How likely the registers are to select a special case: a zero idiom, or the accumulator's form.
fn oddity(instruction: &Instruction) -> usize {
    let operands =
        (0..instruction.op_count()).filter(|&at| instruction.op_kind(at) == OpKind::Register);
    let registers: Vec<_> =
        operands.map(|at| instruction.op_register(at).full_register()).collect();
    let repeats = registers.len() - registers.iter().collect::<BTreeSet<_>>().len();
    let is_high = |at| (Register::AH..=Register::BH).contains(&instruction.op_register(at));
    let high_bytes = (0..instruction.op_count()).filter(|&at| is_high(at)).count();
    4 * repeats
        + high_bytes
        + registers
            .iter()
            .filter(|register| [Register::RAX, Register::RSP].contains(register))
            .count()
}

/// LLVM's name for a feature; empty for one that every x86-64 has or takes for a `nop`.
fn llvm_name(feature: CpuidFeature) -> String {
    let name = format!("{feature:?}").to_ascii_lowercase();
    let renamed = match &*name {
        "intel8086" | "intel186" | "intel286" | "intel386" | "intel486" | "x64" | "fpu"
        | "fpu287" | "fpu387" | "cpuid" | "tsc" | "rdtscp" | "syscall" | "multibytenop"
        | "pause" | "clfsh" | "cet_ibt" | "msr" | "sep" | "rdpmc" | "monitor" => "",
        "sse4_1" => "sse4.1",
        "sse4_2" => "sse4.2",
        "bmi1" => "bmi",
        "pclmulqdq" => "pclmul",
        "cmpxchg16b" => "cx16",
        "rdrand" => "rdrnd",
        "prefetchw" => "prfchw",
        "monitorx" => "mwaitx",
        "cet_ss" => "shstk",
        "hle_or_rtm" => "rtm",
        "amx_tile" | "amx_int8" | "amx_bf16" | "amx_fp16" | "amx_complex" => {
            return name.replace('_', "-");
        }
        _ => return name.replace('_', ""),
    };
    renamed.to_owned()
}

/// Those of `features` that the core has. No LLVM program lists them, but its inliner merges a
/// function into a caller only if the caller's CPU has all the features of the function.
fn supported(
    llvm: &Llvm,
    features: BTreeSet<CpuidFeature>,
) -> Result<BTreeSet<CpuidFeature>, Error> {
    let (mut module, mut calls) =
        ("target triple = \"x86_64-linux-gnu\"\n".to_owned(), String::new());
    for &feature in &features {
        let attributes =
            format!(r#""target-cpu"="x86-64" "target-features"="+{}""#, llvm_name(feature));
        let _ = writeln!(module, "define void @{feature:?}() {attributes} {{ ret void }}");
        let _ = writeln!(calls, "call void @{feature:?}()");
    }
    let _ = write!(
        module,
        "define void @core() \"target-cpu\"=\"{}\" \"target-features\"=\"{}\" {{\n{calls}ret void }}",
        llvm.cpu, llvm.features
    );
    let output = llvm.run("opt", &["-S", "-passes=inline"], &module)?;
    let complaints = String::from_utf8_lossy(&output.stderr).into_owned();
    let inlined = printed(output)?;
    let has = |feature: &CpuidFeature| {
        let name = llvm_name(*feature);
        name.is_empty()
            || !(inlined.contains(&format!("call void @{feature:?}()"))
                || complaints.contains(&format!("'+{name}'")))
    };
    Ok(features.into_iter().filter(has).collect())
}
