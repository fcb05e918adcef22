//! Folding priced samples into patterns that do not overlap, so that their order is free.
//!
//! Registers keep their exact class and width. Anything else about an operand is stated only where
//! it changes the price.

use std::collections::{BTreeMap, BTreeSet};

use specbake::instructions::__internal::bits::*;
use specbake::instructions::{Operand, Pattern};

use super::model::Price;

pub struct Sample<'a> {
    pub mnemonic: String,
    pub operands: Vec<Operand>,
    pub price: &'a Option<Price>,
}

/// A sample as the narrowest patterns that accept it.
type Point<'a> = (Vec<u64>, &'a Option<Price>);
pub type Form<'a> = (Vec<Pattern>, &'a Option<Price>);

/// The fields that may tell prices apart, the likeliest first.
const MEMORY_FIELDS: &[u64] = &[WRITE_BACK, INDEX, SPREAD, PREDICATION, WIDTH, SCALE, BASE, OFFSET];
const OTHER_FIELDS: &[u64] = &[PREDICATION, SHIFT, MAGNITUDE];

/// The forms of each mnemonic.
pub fn fold<'a>(samples: &'a [Sample<'a>]) -> BTreeMap<&'a str, Vec<Form<'a>>> {
    let lanes: BTreeSet<_> = samples
        .iter()
        .flat_map(|sample| {
            let lanes =
                sample.operands.iter().enumerate().filter(|(_, operand)| is_lane(**operand));
            lanes.map(|(at, _)| (&*sample.mnemonic, at))
        })
        .collect();
    let mut families = BTreeMap::<_, Vec<Point<'_>>>::new();
    for Sample { mnemonic, operands, price } in samples {
        let kinds = operands
            .iter()
            .enumerate()
            .map(|(at, &operand)| kind(operand, lanes.contains(&(mnemonic, at))));
        let exact = operands.iter().map(|&operand| Pattern::exactly(operand).0).collect();
        families.entry((&**mnemonic, kinds.collect::<Vec<_>>())).or_default().push((exact, price));
    }
    let mut forms = BTreeMap::new();
    for ((mnemonic, patterns), points) in families {
        split(patterns, &points.iter().collect::<Vec<_>>(), forms.entry(mnemonic).or_default());
    }
    forms
}

fn is_lane(operand: Operand) -> bool {
    operand.has(V | Z | P) && operand.has(LANE)
}

/// What is always said of an operand. `may_be_lane` if other samples have a lane in its place.
fn kind(operand: Operand, may_be_lane: bool) -> Pattern {
    let exact = Pattern::exactly(operand).0;
    let selection = if may_be_lane { SELECTION } else { 0 };
    let (class, fields) = match exact & CLASS {
        INTEGER | RELOCATION => (INTEGER | RELOCATION, 0),
        DOUBLE | SINGLE => (DOUBLE | SINGLE, 0),
        GPR => (GPR, WIDTH),
        class @ (V | Z) => (class, WIDTH | ELEMENT | selection),
        P => (P, ELEMENT | if operand.has(UNMASKED) { 0 } else { PREDICATION }),
        class => (class, 0),
    };
    Pattern(with(any(class), fields, exact & fields))
}

/// Narrows `patterns` one field at a time until each part has one price.
fn split<'a>(patterns: Vec<Pattern>, points: &[&Point<'a>], forms: &mut Vec<Form<'a>>) {
    let candidates = patterns.iter().enumerate().flat_map(|(at, pattern)| {
        let fields = if pattern.0 & MEMORY == 0 { OTHER_FIELDS } else { MEMORY_FIELDS };
        fields.iter().map(move |&field| (at, field))
    });
    let prices =
        |points: &[&Point<'a>]| points.iter().map(|point| point.1).collect::<BTreeSet<_>>();
    let best = candidates
        .filter_map(|(at, field)| {
            let mut parts = BTreeMap::<_, Vec<_>>::new();
            points
                .iter()
                .for_each(|&point| parts.entry(point.0[at] & field).or_default().push(point));
            (parts.len() > 1 && parts.keys().all(|value| value.is_power_of_two()))
                .then_some((at, field, parts))
        })
        .min_by_key(|(.., parts)| parts.values().map(|part| prices(part).len() - 1).sum::<usize>());
    let Some((at, field, parts)) = best.filter(|_| prices(points).len() > 1) else {
        // Samples that no field tells apart differ in encoding alone. The commonest price stands.
        let votes = |point: &&&Point<'a>| points.iter().filter(|other| other.1 == point.1).count();
        return forms
            .extend(points.iter().rev().max_by_key(votes).map(|point| (patterns, point.1)));
    };

    // Values with one and the same price stay together, but a word can give only one width.
    let mut branches: Vec<(u64, Vec<&Point<'a>>)> = Vec::new();
    for (value, part) in parts {
        let is_alike = |other: &[&Point<'a>]| {
            field != WIDTH && prices(&part).len() == 1 && prices(other) == prices(&part)
        };
        match branches.iter_mut().find(|(_, other)| is_alike(other)) {
            Some((values, other)) => {
                *values |= value;
                other.extend(part);
            }
            None => branches.push((value, part)),
        }
    }
    // A symbol, which no sample of it has, costs what a number does.
    if field == OFFSET && branches.iter().all(|(values, _)| values & OFFSET_SYMBOL == 0) {
        branches
            .iter_mut()
            .filter(|branch| branch.0 & OFFSET_NUMBER != 0)
            .for_each(|branch| branch.0 |= OFFSET_SYMBOL);
    }
    let unseen = branches.iter().fold(patterns[at].0 & field, |unseen, branch| unseen & !branch.0);
    if [MAGNITUDE, BASE, SHIFT].contains(&field) {
        branches
            .iter_mut()
            .max_by_key(|branch| branch.1.len())
            .into_iter()
            .for_each(|branch| branch.0 |= unseen);
    }
    for (values, part) in branches {
        let mut narrowed = patterns.clone();
        narrowed[at].0 = with(narrowed[at].0, field, values);
        split(narrowed, &part, forms);
    }
}
