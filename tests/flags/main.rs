//! Flag tables through the library. The descriptions here are made up, in GCC's formats.

mod properties;
mod readers;
mod settings;

use specbake::flags::FlagTable;
use specbake_gen::{Error, FlagReader, Flags};

mod toy {
    specbake::include_spec!("docs/examples/flags.yml");
}

const HELP: &str = include_str!("../../docs/examples/flags-help.txt");

const PARAMS_DEF: &str = r#"/* Each DEFPARAM (ID, "name", ...) is one entry. */
#ifdef CHECKING
#define HEAP 0
#else
#define HEAP (1 << 12)
#endif
DEFPARAM (P_SIZE, "cache-size", "Room, in \"bytes\" "
	  "(at most).", 128 * 1024 + 1, 16, 0)
DEFPARAM(P_HEAP, "heap", "Heap.", HEAP, 0, INT_MAX)
DEFPARAM (P_PEEL, "peel", "Peeling.", -1, -1, 64)
DEFPARAMENUM5 (P_ORDER, "order", "Order.", late, early, late, any, all, none)
"#;

const OPT: &str = "; A comment.
Variable
int flag_unused

fcolour=
Common Joined RejectNegative Enum(colours) Init(C_GREEN) Optimization
; A comment in a record.
-fcolour=[red|green]\tPick a colour.

EnumValue
Enum(colours) String(red) Value(C_RED)

EnumValue
Enum(colours) String(green) Value(C_GREEN)

fonce
Common RejectNegative Optimization
Only once.

fold
Common Ignore Optimization

-param=depth=
Common Joined UInteger Init(2 * 50) IntegerRange(10, 1000) Param
How deep.
";

const TEXI: &str = "@item Optimization Options
@xref{Optimize Options,,Options that Control Optimization}.
@gccoptlist{-ffirst  -fno-second @gol
-flimit=@var{n} -fpad[=@var{n}] -fstyle=@var{style}
--param @var{name}=@var{value} -O  -O2  -Os}

@item Other Options
@gccoptlist{-fother}
";

const CK: &str = r###"{"all_compiler_flags_desc": {
  "##a": {"choice": ["-fgcse", "-fno-gcse", ""], "desc": "compiler flag: -fgcse(Share work.)"},
  "##b": {"choice": ["-fmode=x", "-fmode=y", "-fno-mode=x"]},
  "##c": {"explore_prefix": "--param size=", "explore_start": 2, "explore_stop": 9}
}}"###;

fn read(text: &str) -> Result<Flags, Error> {
    FlagReader::new().text("input", text.as_bytes())?.read()
}

/// Every argument that a table offers.
fn arguments(table: &FlagTable) -> Vec<String> {
    let of_each = table
        .options()
        .flat_map(|option| option.offered().map(move |value| option.argument(value).to_string()));
    of_each.collect()
}
