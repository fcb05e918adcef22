//! Reports of rows that derive their columns.

use std::net::Ipv4Addr;

use specbake::Row;
use specbake::columns::Format;

#[derive(Row)]
struct Timing<'a> {
    /// What ran.
    #[column(default)]
    kernel_name: &'a str,
    #[column(default, header = "ms", format = "{:.1}")]
    time: Option<f32>,
    calls: u32,
    host: Ipv4Addr,
    #[column(skip)]
    _notes: (),
}

fn rows() -> [Timing<'static>; 3] {
    let row = |kernel_name, time, calls| Timing {
        kernel_name,
        time,
        calls,
        host: Ipv4Addr::LOCALHOST,
        _notes: (),
    };
    [row("a|b \"c\"", None, 9), row("convolution", Some(0.1), 10), row("gemm", Some(12.25), 9)]
}

#[test]
fn columns_fit_the_data_and_the_room() {
    let text = |room| Timing::report().within(room).text(&rows());
    assert_eq!(text(None), "Kernel name   ms\na|b \"c\"\nconvolution  0.1\ngemm        12.2\n");
    assert_eq!(text(Some(12)), "Kerne…   ms\na|b \"…\nconvo…  0.1\ngemm   12.2\n");
}

#[test]
fn json_keeps_types_and_markdown_has_no_markup() {
    let text = |format| {
        Timing::report().select("+calls,+host").unwrap().format(format).top(2).text(&rows())
    };
    assert_eq!(
        text(Format::JsonLines),
        "{\"kernel_name\":\"a|b \\\"c\\\"\",\"time\":null,\"calls\":9,\"host\":\"127.0.0.1\"}\n\
         {\"kernel_name\":\"convolution\",\"time\":0.1,\"calls\":10,\"host\":\"127.0.0.1\"}\n"
    );
    assert!(text(Format::Markdown).starts_with(
        "| Kernel name | ms | Calls | Host |\n| --- | ---: | ---: | --- |\n| a\\|b \"c\" |  | 9 | 127.0.0.1 |\n"
    ));
}

#[test]
fn numbers_sort_as_numbers_and_missing_ones_last() {
    let order = |list| {
        let report = Timing::report().select("-time").unwrap().sort(list).unwrap();
        report.text(&rows()).lines().skip(1).map(|line| &line[..1]).collect::<String>()
    };
    assert_eq!(
        ["time", "-time", "-calls", "calls,-kernel_name"].map(order),
        ["cga", "gca", "cag", "gac"]
    );
    assert!(Timing::report().sort("tim").unwrap_err().to_string().contains("did you mean `time`?"));
    assert!(Timing::report().select("-time,-kernel_name").is_err());
    assert!(Timing::help().to_string().starts_with("kernel_name  What ran. [default]\n"));
}
