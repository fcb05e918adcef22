# The options of poplibs' sparse matrix multiplications. Fields compare in this order.
kind: options
choices:
  - name: PartialsType
    help: The type that partial sums are kept in.
    serde: true
    clap: true
    values:
      - {name: half, help: 16-bit floats.}
      - {name: float, help: 32-bit floats.}
structs:
  - name: PartitionerOptions
    help: How non-zero values are spread over buckets.
    fields:
      - {key: optimiseForSpeed, type: bool, default: true, help: Favour speed over memory.}
      - {key: useActualWorkerSplitCosts, type: bool, help: Cost each split of work between workers exactly.}
      - {key: forceBucketSpills, type: bool, help: "Make buckets overflow, to test that path."}
  - name: DynamicMatMulOptions
    help: Options of a multiplication whose sparsity pattern can change at run time.
    fields:
      - {key: availableMemoryProportion, type: f64, default: 0.6, range: 0.., help: Share of tile memory that temporaries may use.}
      - {key: metaInfoBucketOversizeProportion, type: f64, default: 0.3, range: 0.., help: "Spare room in each bucket, for uneven patterns."}
      - {key: partialsType, type: PartialsType, default: float, help: The type of partial sums.}
      - {key: sharedBuckets, type: bool, default: true, help: Use the same buckets in the forward and backward passes.}
      - {key: partitioner, type: PartitionerOptions, help: How non-zero values are spread over buckets.}
  - name: StaticMatMulOptions
    help: Options of a multiplication whose sparsity pattern is fixed when it is planned.
    fields:
      - {key: availableMemoryProportion, type: f64, default: 0.6, range: 0.., help: Share of tile memory that temporaries may use.}
      - {key: numBands, type: u32, help: "Bands of columns; 0 leaves it to the planner."}
      - {key: nSplit, type: u32, help: "Splits of the batch dimension; 0 leaves it to the planner."}
      - {key: enablePreprocessing, type: bool, default: true, help: Reorder the matrix before planning.}
      - {key: partialsType, type: PartialsType, default: float, keyless: true, help: "The type of partial sums, which follows the input type."}
      - {key: verboseLogging, type: bool, help: Log how the plan is made.}
