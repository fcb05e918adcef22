//! Asking an installed GCC to describe itself.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use specbake_runtime::Choice;
use specbake_runtime::flags::Level;

use super::draft::Drafts;
use super::{help, sources};
use crate::spec::Session;

/// A C compiler: a program, perhaps behind a wrapper or with arguments, as in `CC`.
#[derive(Debug, Clone)]
pub struct Compiler {
    words: Vec<String>,
}

impl Compiler {
    /// A path to a program, or else words to split at spaces.
    pub fn new(command: &str) -> Self {
        let whole = Path::new(command).is_file() || command.trim().is_empty();
        Self {
            words: if whole {
                vec![command.to_owned()]
            } else {
                command.split_whitespace().map(str::to_owned).collect()
            },
        }
    }

    /// The compiler that C code in this build gets, by the variables that the `cc` crate reads.
    /// Cargo is told to watch them and the program.
    pub(super) fn for_target(default: &str, session: &Session) -> Self {
        let [target, host] = ["TARGET", "HOST"].map(|name| env::var(name).unwrap_or_default());
        let names = [
            format!("CC_{target}"),
            format!("CC_{}", target.replace(['-', '.'], "_")),
            (if target == host { "HOST_CC" } else { "TARGET_CC" }).to_owned(),
            "CC".to_owned(),
        ];
        names.iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
        let chosen = names
            .iter()
            .find_map(|name| env::var(name).ok().filter(|value| !value.trim().is_empty()));
        let compiler =
            Self::new(&chosen.unwrap_or_else(|| match target.split('-').collect::<Vec<_>>()[..] {
                _ if target == host || !default.starts_with("gcc") => default.to_owned(),
                [arch, _, "windows", "gnu"] => format!("{arch}-w64-mingw32-{default}"),
                [arch, _, system, abi] => format!(
                    "{}-{system}-{abi}-{default}",
                    if arch.starts_with("armv") { "arm" } else { arch.trim_end_matches("gc") }
                ),
                _ => format!("{target}-{default}"),
            }));
        for word in &compiler.words {
            let folders =
                env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
            let found = folders
                .iter()
                .map(|folder| folder.join(word))
                .chain([word.into()])
                .find(|path| path.is_file());
            found.into_iter().for_each(|path| session.watch(path));
        }
        compiler
    }

    /// A command that runs the compiler in English, without wrapping lines.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .env("LC_ALL", "C")
            .env_remove("LANGUAGE")
            .env("COLUMNS", "1000")
            .stdin(Stdio::null());
        command
    }

    /// What to ask, and the level that each answer is for.
    pub fn questions() -> Vec<(Option<Level>, Vec<String>)> {
        let help = ["optimizers", "params", "common", "target"]
            .map(|class| (None, vec![format!("--help={class}")]));
        let states = Level::ALL.iter().map(|&level| {
            (
                Some(level),
                ["-Q", &format!("-O{level}"), "--help=optimizers", "--help=params"]
                    .map(str::to_owned)
                    .to_vec(),
            )
        });
        help.into_iter().chain(states).collect()
    }

    /// What the compiler prints, on stdout and on stderr.
    fn ask(&self, args: &[String]) -> Result<(String, String), String> {
        let output = self.command().args(args).output().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => format!(
                "the compiler `{}` was not found; install GCC, or give its path",
                self.words[0]
            ),
            _ => format!("cannot run the compiler `{}`: {error}", self.words[0]),
        })?;
        Ok((
            String::from_utf8_lossy(&output.stdout).into_owned(),
            String::from_utf8_lossy(&output.stderr).into_owned(),
        ))
    }

    pub(super) fn describe(&self, drafts: &mut Drafts) -> Result<(), String> {
        let name = self.words.join(" ");
        let (banner, _) = self.ask(&["--version".to_owned()])?;
        if banner.to_ascii_lowercase().contains("clang") {
            return Err(format!("`{name}` is Clang, not GCC; give a real GCC, such as `gcc-14`"));
        }
        drafts.version = sources::version(&banner).map(str::to_owned);

        let questions = Self::questions();
        let answers: Vec<_> = thread::scope(|scope| {
            let running: Vec<_> =
                questions.iter().map(|(_, args)| scope.spawn(|| self.ask(args))).collect();
            running
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        // The exit status says little: a cross compiler without its assembler answers, then fails.
        for ((level, args), answer) in questions.iter().zip(answers) {
            let (text, complaint) = answer?;
            if help::recognises(&text) {
                // An older GCC complains of a level that it lacks, and answers for another.
                if level.is_none_or(|level| drafts.levels.contains(&level)) {
                    help::read(&text, *level, drafts);
                }
            } else if help::looks_translated(&text) {
                return Err(format!(
                    "`{name}` prints translated help even with `LC_ALL=C`; let its wrapper pass the locale on"
                ));
            } else if level.is_none() {
                let complaint =
                    complaint.lines().next().map_or(String::new(), |line| format!(": {line}"));
                return Err(format!(
                    "`{name}` is not GCC; it does not answer `{}`{complaint}",
                    args[0]
                ));
            }
        }
        Ok(())
    }
}
