kind: options
structs:
  - name: Tiling
    fields:
      - {key: rows, type: NonZeroU8, default: 4, range: 1..=64}
  - name: Schedule
    variants: [simple, {name: tiled, type: Tiling, aliases: [blocked], help: In tiles.}]
  - name: Service
    fields:
      - {key: root, type: PathBuf, required: true, short: r, deprecated_aliases: [dir]}
      - {key: timeout, type: Duration, default: 1m30s, range: 1s..=1h}
      - {key: cache, type: ByteSize, default: 64MiB}
      - {key: listen, type: SocketAddr, default: "[::1]:80"}
      - {key: peer, type: IpAddr}
      - {key: mark, type: char, default: ","}
      - {key: shape, type: "[u8; 2]", default: [1, 2]}
      - {key: labels, type: "BTreeMap<String, u8>", default: {a: 1}, range: 1..}
      - {key: token, type: String, secret: true, env: API_TOKEN}
      - {key: tiling, type: Option<Tiling>}
      - {key: stages, type: Vec<Tiling>}
      - {key: schedule, type: Schedule, default: tiled}
