//! The committed specs against the installed LLVM.

use specbake_testkit::workspace;

use super::*;

/// The rows of one of `llvm-mca`'s tables, as the numbers that each starts with. A line such as
/// `fstsw` is two instructions, of which the last counts.
fn rows(report: &str, title: &str) -> Vec<Vec<f32>> {
    let table = report.split_once(title).unwrap().1.split_once("Instructions:\n").unwrap().1;
    let number = |word: &str| if word == "-" { Some(0.0) } else { word.parse().ok() };
    let lines: Vec<_> = table.lines().take_while(|line| !line.is_empty()).collect();
    let samples = lines.split(|line| line.contains("$1234567") || line.contains("#0xd431"));
    samples
        .map(|rows| rows.last().unwrap().split_whitespace().map_while(number).collect())
        .collect()
}

/// Whether LLVM may price `line` by something that the shape of an operand does not hold: a count of
/// one, which register it is, or how many elements are broadcast to a narrower result.
fn depends_on_more_than_shape(line: &str) -> bool {
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    starts(&["rol", "ror", "rcl", "rcr"]) && line.contains(" $1,")
        || starts(&["fdiv"]) && line.ends_with("%st,%st(1)")
        || starts(&["mov "])
            && (line.split([' ', ',']).any(|word| word == "%es") || line.contains("%dr0"))
        || starts(&["xchg %rax,%rax", "xchg %ax,%ax"])
        || starts(&["vcvt"]) && line.contains("},%xmm0")
        || starts(&["vfpclass"]) && line.contains("{1to")
}

/// Compares with the plain report, which has pressure by unit and which the importer does not read.
/// Gives the lines that differ.
fn disagreements(llvm: &Llvm, model: &Model, table: &InstructionTable) -> Vec<String> {
    let priced = model.rows.iter().filter(|row| row.price.is_some());
    let lines: Vec<_> = priced.map(|row| &*row.asked).collect();
    assert!(lines.len() > 1000, "{} has few forms", llvm.cpu);
    // Little else may follow `movprfx`.
    let divider = if llvm.isa == Isa::X86 { "\naddq $1234567, %r15\n" } else { "\nbrk #0xd431\n" };
    let input = lines.join(divider);
    let report = llvm.run_for_cpu("llvm-mca", &["-instruction-tables"], &input).unwrap();
    let report = programs::printed(report).unwrap();
    let (figures, pressures) =
        (rows(&report, "Instruction Info:"), rows(&report, "Resource pressure by instruction:"));
    assert_eq!([figures.len(), pressures.len()], [lines.len(); 2], "{}", llvm.cpu);
    let theirs = figures.iter().zip(&pressures);
    let differs = |(line, (figures, pressure)): (&&str, (&Vec<f32>, &Vec<f32>))| {
        let agrees = table.lookup(line).is_ok_and(|cost| {
            [cost.uops(), cost.latency()] == [Some(figures[0]), Some(figures[1])]
                && (0..table.ports().len())
                    .all(|port| (cost.pressure(port) - pressure[port]).abs() < 0.011)
        });
        (!agrees && !depends_on_more_than_shape(line)).then(|| format!("{}: {line}", llvm.cpu))
    };
    lines.iter().zip(theirs).filter_map(differs).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn committed_specs_are_fresh_and_agree_with_llvm_mca() {
    let check = |model: &specbake_cpus::LlvmModel| {
        let cpu = model.cpu;
        let path = format!("specs/cpus/llvm/{cpu}.yml");
        let committed = std::fs::read_to_string(workspace().join(&path)).unwrap();
        let llvm = Llvm::find(cpu, None).unwrap();
        let lines = every_form(&llvm).unwrap();
        let model = Model::ask(&llvm, &lines.runnable).unwrap();
        assert!(
            write(&llvm, &model, &lines.lacked).unwrap().lines().eq(committed.lines()),
            "{path} is stale; run `specbake import llvm --cpu {cpu} -o {path}`"
        );
        let baked = Builder::from_text(path, committed).bake().unwrap();
        disagreements(&llvm, &model, &baked.instruction_table().unwrap())
    };
    let differing = std::thread::scope(|scope| {
        let cores = |first| specbake_cpus::LLVM_MODELS.iter().skip(first).step_by(2);
        let halves =
            [0, 1].map(|first| scope.spawn(move || cores(first).flat_map(check).collect()));
        halves.map(|half| -> Vec<String> { half.join().unwrap() }).concat()
    });
    assert!(differing.is_empty(), "{} differ:\n{}", differing.len(), differing.join("\n"));
}
