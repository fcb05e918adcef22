//! The example, run as its manual says.

use std::process::Command;

fn run(args: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_service"));
    let output = command.args(args).env("SERVICE_WORKERS", "2").output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn reads_each_layer_and_exits_as_commands_do() {
    let (code, printed) = run(&["--no-compress", "--bind", "0.0.0.0:1"]);
    assert_eq!(code, Some(0), "{printed}");
    for part in
        ["service.toml:3", "SERVICE_WORKERS", "--no-compress", "on 0.0.0.0:1", "warning: `bind`"]
    {
        assert!(printed.contains(part), "{printed}");
    }
    assert_eq!([run(&["--help"]).0, run(&["-w0"]).0], [Some(0), Some(2)]);
}
