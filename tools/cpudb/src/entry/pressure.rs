//! Port pressure by name, in exact fractions.

use std::collections::BTreeMap;
use std::{fmt, ops};

use num_rational::Ratio;
use specbake::instructions::{Cost, InstructionTable};
use specbake_gen::__internal::notation;

use crate::Error;

/// With more ports in a term, the shares could overflow their common denominator.
const MAX_PORTS: usize = 32;

/// A number of cycles, exact to six decimals, or a share of one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cycles(Ratio<i128>);

impl Cycles {
    pub fn new(value: f64) -> Self {
        Self(Ratio::new((value * 1e6).round() as i128, 1_000_000))
    }

    pub fn to_f64(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }
}

impl From<f32> for Cycles {
    fn from(value: f32) -> Self {
        // Through its shortest decimal, which is what the spec wrote.
        Self::new(value.to_string().parse().unwrap_or_default())
    }
}

impl ops::Add for Cycles {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

struct Term {
    cycles: Cycles,
    ports: Vec<String>,
    /// Whether it is written as a list of names, not as one port a character.
    listed: bool,
}

impl Term {
    fn one_cycle(ports: &[&str]) -> Self {
        Self {
            cycles: Cycles::new(1.0),
            ports: ports.iter().map(|&port| port.to_owned()).collect(),
            listed: true,
        }
    }

    fn read(term: &notation::Term<'_>, machine: Option<&InstructionTable>) -> Result<Self, Error> {
        let (whole, cycles) = (term.ports, Cycles::new(term.cycles));
        let declares =
            |name: &str| machine.is_some_and(|table| table.ports().any(|port| port == name));
        let ports: Vec<_> = term.names().map(str::to_owned).collect();
        if declares(whole) && !ports.iter().all(|port| declares(port)) {
            return Ok(Self { cycles, ports: vec![whole.to_owned()], listed: true });
        }
        let problem = match (machine, ports.iter().find(|port| !declares(port))) {
            (Some(table), Some(port)) => {
                format!(
                    "port `{port}` is not declared; the machine has {}",
                    table.ports().collect::<Vec<_>>().join(", ")
                )
            }
            (None, _)
                if !term.is_listed()
                    && whole.len() > 1
                    && whole.contains(|c: char| !c.is_ascii_digit()) =>
            {
                format!(
                    "`p{whole}` would be the ports {}; write `p{whole},` for one port",
                    ports.join(", ")
                )
            }
            _ if ports.len() > MAX_PORTS => {
                format!("a term has more than the limit of {MAX_PORTS} ports")
            }
            _ if term.repeats() => format!("`p{whole}` names a port twice"),
            _ => return Ok(Self { cycles, ports, listed: term.is_listed() }),
        };
        Err(Error::new(problem))
    }
}

/// It displays as OSACA's `port_pressure`.
pub(super) struct Pressure(Vec<Term>);

impl Pressure {
    pub fn parse(text: &str, machine: Option<&InstructionTable>) -> Result<Self, Error> {
        let terms = notation::pressure(text).map_err(|mistake| Error::notation([mistake]))?;
        terms.iter().map(|term| Term::read(term, machine)).collect::<Result<_, _>>().map(Self)
    }

    pub fn of(table: &InstructionTable, cost: &Cost) -> Self {
        let names: Vec<_> = table.ports().collect();
        let terms = cost.port_groups().map(|group| {
            let ports: Vec<_> = group.ports().map(|port| names[port]).collect();
            Term { cycles: group.cycles().into(), ..Term::one_cycle(&ports) }
        });
        Self(terms.collect())
    }

    pub fn zen3_load(vector: bool) -> Self {
        Self(vec![Term::one_cycle(if vector { &["11", "12"] } else { &["11", "12", "13"] })])
    }

    pub fn zen3_store(vector: bool) -> Self {
        Self(if vector {
            vec![Term::one_cycle(&["4"]), Term::one_cycle(&["13"])]
        } else {
            vec![Term::one_cycle(&["12", "13"])]
        })
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn total(&self) -> Cycles {
        self.0.iter().fold(Cycles::default(), |sum, term| sum + term.cycles)
    }

    /// The most cycles on one port, when each term is split evenly.
    pub fn busiest_port(&self) -> Cycles {
        let mut ports = BTreeMap::<&str, Cycles>::new();
        for term in &self.0 {
            for port in &term.ports {
                ports.entry(port).or_default().0 += term.cycles.0 / term.ports.len() as i128;
            }
        }
        ports.into_values().max().unwrap_or_default()
    }
}

impl fmt::Display for Pressure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.0.iter().map(|Term { cycles, ports, listed }| {
            if *listed {
                format!("[{cycles}, ['{}']]", ports.join("', '"))
            } else {
                format!("[{cycles}, '{}']", ports.concat())
            }
        });
        write!(f, "[{}]", terms.collect::<Vec<_>>().join(", "))
    }
}
