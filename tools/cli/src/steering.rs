//! The flags that steer `tune` and `flags --sample`.

use specbake::flags::Space;
use specbake_tune::{Error, Goal, Steering};

#[derive(clap::Args)]
#[group(id = "steering")]
pub struct Args {
    /// The flags to start from, instead of -O3, or for size, -Os.
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    baseline: Option<String>,
    /// Flags for every build, whose options are left alone.
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pin: Vec<String>,
    /// Options to leave alone; `*` stands for any text.
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    exclude: Vec<String>,
    /// Flags to try too, such as -march=native, or a hazard such as floating-point.
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    allow: Vec<String>,
}

impl Args {
    pub fn is_given(&self) -> bool {
        self.baseline.is_some()
            || [&self.pin, &self.exclude, &self.allow].iter().any(|it| !it.is_empty())
    }

    pub fn steer(&self, space: Space, goal: Goal) -> Result<Steering, Error> {
        let steering = self
            .baseline
            .iter()
            .try_fold(Steering::new(space, goal), |it, flags| it.baseline(flags))?;
        steering
            .pin(&self.pin.join(" "))?
            .allow(&self.allow.join(" "))?
            .exclude(&self.exclude.join(" "))
    }
}
