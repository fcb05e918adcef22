//! Which options belong together, and how likely each is to matter.

use specbake::flags::FlagInfo;

use crate::Goal;

#[allow(dead_code, reason = "not every way into the table is used")]
mod table {
    specbake::include_spec!("hints.yml");
}

pub(crate) use self::table::Family;

/// Whether `pattern`, in which `*` stands for any text, is all of `text`.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = text.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    let after = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    after.is_some_and(|rest| rest.ends_with(last))
}

/// An option's family, and the chance that changing it helps.
pub(crate) fn hint(option: FlagInfo<'_>, goal: Goal) -> (Family, f64) {
    let name =
        option.param().unwrap_or(option.spelling().trim_start_matches("-f").trim_end_matches('='));
    let row =
        table::TABLE.iter().find(|row| row.names().iter().any(|pattern| matches(pattern, name)));
    row.map_or((Family::Other, 0.0), |row| {
        let percent = if goal == Goal::Size { row.size() } else { row.time() };
        // Most of the params that no row names only limit the compiler's own work.
        let is_obscure = option.param().is_some() && !row.names().iter().any(|own| own == name);
        (row.family(), f64::from(percent) / if is_obscure { 400.0 } else { 100.0 })
    })
}
