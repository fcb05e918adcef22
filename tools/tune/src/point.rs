//! A command line, as the search changes it.

/// One option, and the argument that sets it. Without one, the compiler decides.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Change {
    pub key: String,
    pub argument: Option<String>,
}

/// Arguments in order, each after the key of its option.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Point(Vec<(String, String)>);

impl Point {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, argument)| &**argument)
    }

    pub fn apply(&mut self, Change { key, argument }: &Change) {
        match (self.0.iter().position(|(own, _)| own == key), argument) {
            (Some(at), Some(argument)) => self.0[at].1.clone_from(argument),
            (None, Some(argument)) => self.0.push((key.clone(), argument.clone())),
            (Some(at), None) => drop(self.0.remove(at)),
            (None, None) => {}
        }
    }

    pub fn with<'c>(&self, changes: impl IntoIterator<Item = &'c Change>) -> Self {
        let mut changed = self.clone();
        changes.into_iter().for_each(|change| changed.apply(change));
        changed
    }

    /// The change that gives an option the value that it has here.
    pub fn restoring(&self, key: &str) -> Change {
        Change { key: key.to_owned(), argument: self.get(key).map(String::from) }
    }

    /// The keys of the arguments that `other` lacks.
    pub fn beyond<'p>(&'p self, other: &'p Self) -> impl Iterator<Item = &'p str> {
        self.0
            .iter()
            .filter(|(key, argument)| other.get(key) != Some(argument))
            .map(|(key, _)| &**key)
    }

    pub fn flags(&self) -> Vec<String> {
        self.0.iter().map(|(_, argument)| argument.clone()).collect()
    }
}
