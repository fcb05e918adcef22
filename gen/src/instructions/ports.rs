//! The ports that a machine declares.

use specbake_runtime::instructions::__internal::layout::MAX_PORTS;
use specbake_runtime::instructions::PortGroup;

use super::notation::{self, Mistake};
use crate::spec::{Value, suggest};

#[derive(Default)]
pub(super) struct Ports {
    pub names: Vec<String>,
    /// Every name that pressure may use, ports and named groups alike, with its set of ports.
    sets: Vec<(String, u64)>,
}

impl Ports {
    /// Declares the ports of a list. Those of a table being extended may be listed again.
    pub fn declare(&mut self, list: Value<'_>) {
        let inherited = self.names.len();
        for item in list.list().unwrap_or_default() {
            let Some(name) = item.text() else { continue };
            if self.names[..inherited].iter().any(|known| *known == name) {
                continue;
            }
            if self.names.len() == MAX_PORTS {
                return item.report(format!("there are more than the limit of {MAX_PORTS} ports"));
            }
            if self.add_set(item, 1 << self.names.len()) {
                self.names.push(name.into_owned());
            }
        }
    }

    /// Declares the named groups of a mapping.
    pub fn declare_groups(&mut self, groups: Value<'_>) {
        for (name, members) in groups.entries().unwrap_or_default() {
            if self.sets.len() == 8 * MAX_PORTS {
                return name.report(format!(
                    "there are more than the limit of {} ports and groups",
                    8 * MAX_PORTS
                ));
            }
            let member = |item: Value<'_>| {
                self.set(&item.text()?).map_err(|mistake| mistake.report(item)).ok()
            };
            match members.each(member).map(|sets| sets.iter().fold(0, |all, set| all | set)) {
                Some(0) => members.report("a group needs at least one port"),
                Some(set) => drop(self.add_set(name, set)),
                None => {}
            }
        }
    }

    fn add_set(&mut self, name: Value<'_>, set: u64) -> bool {
        let Some(text) = name.text() else { return false };
        if !notation::is_port_name(&text) {
            name.reject::<()>(
                format!("`{text}` cannot name a port"),
                "use up to 32 letters, digits, `_` and `.`",
            );
        } else if self.has(&text) {
            name.reject::<()>(format!("`{text}` is declared twice"), "remove one of the two");
        } else {
            self.sets.push((text.into_owned(), set));
            return true;
        }
        false
    }

    fn has(&self, name: &str) -> bool {
        self.sets.iter().any(|(known, _)| known == name)
    }

    /// The ports that `name` stands for.
    pub fn set(&self, name: &str) -> Result<u64, Mistake> {
        self.sets.iter().find(|(known, _)| known == name).map(|&(_, set)| set).ok_or_else(|| {
            let help = suggest(name, self.sets.iter().map(|(known, _)| known.as_str()));
            Mistake::new(format!("port `{name}` is not declared"), help)
        })
    }

    /// Reads pressure such as `1*p23+4*pDIV`.
    pub fn pressure(&self, value: Value<'_>) -> Option<Vec<PortGroup>> {
        let text = value.text()?;
        let groups: Vec<_> = notation::terms(&text)
            .into_iter()
            .map(|term| term.and_then(|term| self.group(&term)))
            .map(|group| group.map_err(|mistake| mistake.report(value)).ok())
            .collect();
        groups.into_iter().collect()
    }

    fn group(&self, term: &notation::Term<'_>) -> Result<PortGroup, Mistake> {
        let whole = term.ports;
        let splits = term.names().all(|name| self.has(name));
        if splits && term.names().count() > 1 && self.has(whole) {
            let listed = term.names().collect::<Vec<_>>().join(",");
            let help = format!("write `p{whole},` for the one, or `p{listed}` for the several");
            return Err(Mistake::new(format!("`p{whole}` could be one port or several"), help));
        }
        let is_word = !term.is_listed() && whole.contains(|c: char| !c.is_ascii_digit());
        let mask = if !splits && (self.has(whole) || is_word) {
            self.set(whole)?
        } else if splits && term.repeats() {
            let help = "a port with a longer name must be declared in `ports`";
            return Err(Mistake::new(format!("`p{whole}` names a port twice"), help));
        } else {
            term.names().try_fold(0, |mask, name| self.set(name).map(|set| mask | set))?
        };
        Ok(PortGroup::new(mask, term.cycles as f32))
    }
}
