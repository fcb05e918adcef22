# What GCC's own descriptions do not say. A name is a spelling; `*` stands for any text, and
# `param:NAME` for `--param=NAME=`.

# The first hazard that names an option counts. A name may also be an option with one value.
hazards:
  abi: [-fpack-struct*, -fshort-enums, -fshort-wchar, -freg-struct-return, -fpcc-struct-return,
    "param:*structive-interference-size", -fnothrow-opt]
  floating-point: [-Ofast, -ffast-math, -funsafe-math-optimizations, -ffinite-math-only, -freciprocal-math,
    -fsigned-zeros, -fmath-errno, -fcx-*, -fsingle-precision-constant, -fassociative-math, -ftrapping-math,
    -frounding-math, -fsignaling-nans, -ffp-contract=, -fexcess-precision=, -ffloat-store, -ffp-int-builtin-inexact]
  language-rules: [-fwrapv*, -ftrapv, -fstrict-aliasing, -fstrict-enums, -fstrict-overflow, -fdelete-null-pointer-checks,
    -ffinite-loops, "*allow-*-data-races*", -fstrict-volatile-bitfields, -fexceptions, -fhandle-exceptions,
    -fnon-call-exceptions, -fdelete-dead-exceptions, -frtti, -fthreadsafe-statics, -f*unwind-tables,
    -funsafe-loop-optimizations, -fwhole-program, -fassume-sane-operators-new-delete, -ffold-simple-inlines,
    -funconstrained-commons, -fmerge-all-constants, -fsemantic-interposition]
  hardening: [-fstack-protector*, -fstack-clash-protection, -fstack-check*, -fharden-*, -fhardcfr-*,
    -ftrivial-auto-var-init*, -funreachable-traps, -fzero-*, "param:ssp-*", "param:min-size-for-stack-sharing",
    "param:stack-clash-*", "param:hardcfr-*"]
  needs-input: [-fbranch-probabilities, -fprofile*, -fauto-profile*, -f*coverage*, -ftree-parallelize-loops*,
    -floop-parallelize-all, -fopt-info*, -fsave-optimization-record, -fuse-l*, -fwpa*,
    # These need a GCC built with isl, or a target with delay slots or anchors.
    -fgraphite*, -floop-nest-optimize, -floop-block, -floop-strip-mine, -ftree-loop-linear, -fdelayed-branch,
    -fsection-anchors,
    # Without it, atomics are calls into libatomic, which the link then lacks.
    -finline-atomics]
  not-optimisation: [-fvar-tracking*, -g*, -fpatchable-function-entry=, -flive-patching*, -fira-verbose=, -flto-report*,
    -flto-compression-level=, -fcheck-data-deps, -ffat-lto-objects,
    -funroll-completely-grow-size, "param:analyzer-*", "param:*asan-*", "param:tsan-*", "param:ggc-*", "param:*-debug",
    "param:min-nondebug-insn-uid", "param:file-cache-*", "param:lazy-modules", "param:openacc-*", "param:*vartrack*",
    "param:use-canonical-types", "param:hash-table-verification-limit", "param:cxx-*", "param:hsa-*",
    "param:graphite-allow-codegen-errors", "--param=evrp-mode=*trace", "--param=evrp-mode=*debug"]

# Worth tuning, though GCC does not list them as optimizers.
also_in_space: [-flto, -ffunction-sections, -fdata-sections, -finline-limit=]

# Listed like switches, but no argument of a compilation: each takes the next argument as its value,
# compiles nothing, or is rejected as it is listed.
left_out: [-o, --output, --param, -aux-info, "*-dumpbase*", "*-dumpdir", -imultiarch, --help*, --target-help, --version,
  -quiet, -frandom-seed, -fstack-limit, -Wframe-larger-than, -Wlarger-than, -Wstack-usage, -mdefault]

# Switches that have no `-fno-` form. Only `.opt` files say so themselves.
no_negative: [-fstack-protector-all, -fstack-protector-strong, -fstack-protector-explicit, -flive-patching,
  -fcallgraph-info, -fcf-protection, -fcompare-debug-second, -fdiagnostics-plain-output, -fdump-analyzer*,
  -fprofile-info-section, -fstack-usage, -ftree-coalesce-inlined-vars,
  -m16, -m32, -m64, -mx32, -m*bit-long-double, -mlong-double-*, -mpc32, -mpc64, -mpc80, -mbionic, -mglibc, -mmusl,
  -muclibc, -mdispatch-scheduler, -mdump-tune-features, -mgeneral-regs-only, -mhard-float, -msseregparm]

# The manual lists these without the value that they need.
needs_value: [-flto-compression-level, -ftrivial-auto-var-init, -fvect-cost-model, -fsimd-cost-model, -flto-partition]

# The words of choices, used where no source lists them: those that every version with the option takes.
choices:
  -fpack-struct=: [1, 2, 4, 8, 16]
  -fcx-method=: [limited-range, fortran, stdc]
  -fopenmp-target-simd-clone=: [none, host, nohost, any]
  -fexcess-precision=: [fast, standard]
  -ffp-contract=: ["off", "on", fast]
  -fira-algorithm=: [CB, priority]
  -fira-region=: [one, all, mixed]
  -flive-patching=: [inline-only-static, inline-clone]
  -flto-partition=: [none, 1to1, balanced, max]
  -freorder-blocks-algorithm=: [simple, stc]
  -fvect-cost-model=: [unlimited, dynamic, cheap]
  -fsimd-cost-model=: [unlimited, dynamic, cheap]
  -ftrivial-auto-var-init=: [uninitialized, pattern, zero]
  param:parloops-schedule: [static, dynamic, guided, auto, runtime]
  param:vrp*-mode: [vrp, ranger]

# Options that take more than a number or a fixed word, with values worth trying.
texts:
  -falign-*=: [1, 4, 8, 16, 32, 64]
  -fmin-function-alignment=: [1, 4, 8, 16, 32, 64]
  -finline-stringops=: [memcmp, memcpy, memmove, memset]
  param:lto-partition-locality-cloning: []
  param:lto-partition-locality-heuristics: []

# Search ranges of integers, where the one around the default would be useless, or crash GCC.
search:
  -flifetime-dse=: [0, 2]
  -finline-limit=: [10, 2000]
  param:*structive-interference-size: [64, 256]
  param:min-nondebug-insn-uid: [0, 16]

# What GCC refuses together. `-fno-X` is that switch turned off.
conflicts:
  - {given: -flive-patching*, refuses: [-flto, -fwhole-program, -fipa-pta, -fipa-reference*, -fipa-ra, -fipa-icf*,
      -fipa-bit-cp, -fipa-vrp, -fipa-pure-const, -fipa-stack-alignment, -fipa-modref, -fipa-cp, -fipa-cp-clone,
      -fipa-sra, -fpartial-inlining]}
  - {given: -fno-unit-at-a-time, refuses: [-ftoplevel-reorder, -fsection-anchors]}
  - {given: -fno-toplevel-reorder, refuses: [-fsection-anchors]}
  - {given: -ftrapv, refuses: [-fwrapv]}
