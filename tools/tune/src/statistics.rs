//! Telling a gain from noise.

/// Student's t for a two-sided interval of 99%, by degrees of freedom. The last serves for more.
const STUDENT: [(usize, f64); 9] = [
    (1, 63.66),
    (2, 9.93),
    (3, 5.85),
    (4, 4.61),
    (5, 4.04),
    (7, 3.50),
    (10, 3.17),
    (15, 2.95),
    (25, 2.79),
];

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let sorted = sorted(values);
    match sorted.len() {
        0 => 0.0,
        len => f64::midpoint(sorted[(len - 1) / 2], sorted[len / 2]),
    }
}

/// The value that so large a `share` of the others is below.
pub(crate) fn quantile(values: &[f64], share: f64) -> f64 {
    let sorted = sorted(values);
    sorted.get((share * sorted.len() as f64) as usize).copied().unwrap_or(0.0)
}

/// The mean of `values`, and half the width of its 99% interval.
///
/// The outer fifths are left out, as a run that something else disturbs is far off; the width then comes
/// from the winsorised variance.
pub(crate) fn interval(values: &[f64]) -> (f64, f64) {
    let sorted = sorted(values);
    let (all, cut) = (sorted.len(), sorted.len() / 5);
    let kept = &sorted[cut..all - cut];
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let Some(&(_, student)) = STUDENT.iter().rfind(|(freedom, _)| *freedom < kept.len()) else {
        return (median(values), f64::INFINITY);
    };
    let clamped: Vec<_> =
        sorted.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1])).collect();
    let squares: f64 = clamped.iter().map(|value| (value - mean(&clamped)).powi(2)).sum();
    (mean(kept), student * (squares / (kept.len() * (kept.len() - 1)) as f64).sqrt())
}

#[test]
fn noise_alone_seldom_looks_like_a_gain() {
    let mut random = fastrand::Rng::with_seed(1);
    // Mostly small, and now and then a run that takes far longer.
    let mut noise = || random.f64() + if random.u8(..10) == 0 { 20.0 * random.f64() } else { 0.0 };
    for (count, shift, least, most) in [(6, 0.0, 0, 20), (20, 0.0, 0, 20), (20, 1.5, 1000, 2000)] {
        let mut is_gain = || {
            let (mean, half) =
                interval(&(0..count).map(|_| noise() - noise() - shift).collect::<Vec<_>>());
            mean + half < 0.0
        };
        let gains = (0..2000).filter(|_| is_gain()).count();
        assert!((least..=most).contains(&gains), "{count} pairs: {gains}");
    }
}
