//! A compiler's flags as a search space. A real spec says `compiler: gcc` instead.

use specbake::flags::{Setting, Space};

mod gcc {
    specbake::include_spec!("specs/flags.yml");
}
use gcc::{Flag, TABLE};

pub fn tour() -> crate::Result {
    println!("\n== Flags");
    let mut setting = Setting::parse(&TABLE, "-O2 -fno-tree-pre")?;
    setting.set(Flag::ParamMaxUnrollTimes, 4)?;
    println!("gcc {setting}");
    if let Err(error) = setting.set(Flag::IraRegionValue, "some") {
        println!("{error}");
    }
    let space = Space::new(&TABLE);
    println!(
        "Without -ffast-math, which has a hazard, there are {} settings, such as:",
        space.size().unwrap_or(u128::MAX)
    );
    space.sampler(7).density(0.6).take(2).for_each(|sample| println!("gcc {sample}"));
    Ok(())
}
