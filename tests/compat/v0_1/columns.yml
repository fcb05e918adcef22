kind: columns
name: Col
columns:
  - {name: idx, header: Idx, width: 7, right: true, default: true, help: Row number.}
  - {name: kernel, default: true, help: Kernel name.}
  - {name: altseq, variant: AltSeq, header: AltSeqId, width: 8}
