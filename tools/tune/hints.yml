# What is generally known of GCC's options. It decides only what a search tries first, and together.
kind: table
name: Hint
rows:
  # The first row with a name that matches counts. A name lacks `-f` or `--param=`, and `*` stands for
  # any text. `time` and `size` are the chances, in percent, that changing the option helps.
  - {family: unroll, time: 35, size: 1, names: [unroll-loops]}
  - {family: unroll, time: 12, size: 1, names: [unroll-all-loops, peel-loops, max-unroll-times, max-completely-peel-times, max-completely-peeled-insns]}
  - {family: unroll, time: 3, size: 2, names: ["*unroll*", "*peel*", web]}
  - {family: vectorise, time: 22, size: 1, names: [tree-loop-vectorize, tree-slp-vectorize]}
  - {family: vectorise, time: 4, size: 1, names: [vect-cost-model, tree-loop-if-convert, vect-epilogues-nomask]}
  - {family: vectorise, time: 0.5, size: 0.2, names: ["*vect*", "*simd*"]}
  - {family: branches, time: 22, size: 14, names: [guess-branch-probability, if-conversion, split-paths]}
  - {family: branches, time: 14, size: 8, names: [tracer, ssa-phiopt, if-conversion2, jump-tables, thread-jumps, logical-op-non-short-circuit,
      max-rtl-if-conversion-unpredictable-cost, predictable-branch-outcome]}
  - {family: branches, time: 4, size: 5, names: [hoist-adjacent-loads, tree-cselim, bit-tests, tree-switch-conversion, case-values-threshold,
      "max-rtl-if-conversion-*", max-jump-thread-duplication-stmts]}
  - {family: layout, time: 14, size: 15, names: [reorder-blocks, reorder-blocks-algorithm, align-loops]}
  - {family: layout, time: 6, size: 1, names: [align-functions, align-jumps, align-labels]}
  - {family: layout, time: 4, size: 8, names: [crossjumping, tree-tail-merge, reorder-blocks-and-partition, reorder-functions, toplevel-reorder,
      min-crossjump-insns, shrink-wrap, optimize-sibling-calls]}
  - {family: link, time: 20, size: 22, names: [lto]}
  - {family: link, time: 4, size: 8, names: [plt, data-sections, function-sections]}
  - {family: inline, time: 12, size: 22, names: [inline-functions-called-once, inline-small-functions, inline-functions, early-inlining, inline-limit]}
  - {family: inline, time: 8, size: 10, names: [inline, partial-inlining, max-inline-insns-auto, max-inline-insns-size, early-inlining-insns,
      uninlined-function-insns, large-stack-frame-growth, conserve-stack]}
  - {family: inline, time: 1.5, size: 1, names: ["*inlin*", "large-*"]}
  - {family: interprocedural, time: 5, size: 9, names: [ipa-cp, ipa-cp-clone, ipa-sra, ipa-ra, ipa-pta, ipa-vrp, ipa-bit-cp]}
  - {family: loops, time: 15, size: 26, names: [ivopts, tree-ch, tree-loop-optimize, move-loop-invariants, tree-loop-im]}
  - {family: loops, time: 8, size: 10, names: [tree-loop-ivcanon, unswitch-loops, split-loops, predictive-commoning, tree-loop-distribute-patterns,
      tree-scev-cprop, move-loop-stores, prefetch-loop-arrays, loop-interchange, avg-loop-niter]}
  - {family: loops, time: 1, size: 1, names: ["*loop*", "iv-*", "*prefetch*"]}
  - {family: redundancy, time: 14, size: 24, names: [tree-pre, code-hoisting, tree-dominator-opts, tree-reassoc, tree-sink, tree-fre, tree-forwprop]}
  - {family: redundancy, time: 6, size: 14, names: [gcse, tree-partial-pre, tree-vrp, tree-slsr, forward-propagate, expensive-optimizations, tree-sra,
      cse-follow-jumps, rerun-cse-after-loop, tree-bit-ccp, tree-ccp, tree-copy-prop, store-merging, optimize-strlen]}
  - {family: redundancy, time: 2, size: 4, names: ["gcse-*", tree-reassoc-width, sink-frequency-threshold, max-hoist-depth]}
  - {family: registers, time: 12, size: 26, names: [tree-ter, tree-coalesce-vars, caller-saves, ira-region, ira-algorithm, ira-loop-pressure]}
  - {family: registers, time: 8, size: 14, names: [rename-registers, live-range-shrinkage, cprop-registers, omit-frame-pointer, lra-remat, peephole2,
      split-wide-types, defer-pop, ira-hoist-pressure]}
  - {family: schedule, time: 14, size: 8, names: [schedule-insns, schedule-insns2]}
  - {family: schedule, time: 1.5, size: 0.5, names: ["*sched*", "sms-*"]}
  - {family: other, time: 0.4, size: 1, names: ["*"]}
columns:
  - {name: family, type: enum}
  - {name: time, type: f32, range: 0..=100}
  - {name: size, type: f32, range: 0..=100}
  - {name: names, type: [str]}
