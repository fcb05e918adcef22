//! The user's commands, with `{flags}` and `{out}` filled in.

/// `template` for `sh`. Flags are plain words, which stay so inside any quotes, and `out` is quoted
/// to suit its place.
pub(crate) fn fill(template: &str, flags: &[String], out: &str) -> String {
    let (mut filled, mut rest, mut quote) = (String::new(), template, None);
    while let Some(c) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("{flags}") {
            filled.push_str(&flags.join(" "));
            rest = after;
        } else if let Some(after) = rest.strip_prefix("{out}") {
            let open = quote.map(String::from).unwrap_or_default();
            match out.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
                true => filled.push_str(out),
                false => filled.push_str(&format!("{open}'{}'{open}", out.replace('\'', r"'\''"))),
            }
            rest = after;
        } else {
            let escaped =
                rest[c.len_utf8()..].chars().next().filter(|_| c == '\\' && quote != Some('\''));
            match (c, quote) {
                ('"' | '\'', None) => quote = Some(c),
                _ if Some(c) == quote => quote = None,
                _ => {}
            }
            let (taken, after) = rest.split_at(c.len_utf8() + escaped.map_or(0, char::len_utf8));
            filled.push_str(taken);
            rest = after;
        }
    }
    filled
}

#[cfg(unix)]
#[test]
fn a_path_stays_one_word_in_any_quotes() {
    let (flags, out) = (["-O2".to_owned(), "-g".to_owned()], "a b'\"$(c)");
    let line = fill(r#"printf '[%s]' {flags} "{flags}" {out} "\"{out}" 'x{out}'"#, &flags, out);
    let printed = std::process::Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
    assert_eq!(
        String::from_utf8(printed).unwrap(),
        format!("[-O2][-g][-O2 -g][{out}][\"{out}][x{out}]")
    );
}
