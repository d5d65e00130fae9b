//! Reduces series of times to single figures.

/// Reduces a series to one figure.
pub type Statistic = fn(&[f64]) -> f64;

pub fn mean(series: &[f64]) -> f64 {
    series.iter().sum::<f64>() / series.len() as f64
}

pub fn median(series: &[f64]) -> f64 {
    quantile(series, 0.5)
}

pub fn percentile_99(series: &[f64]) -> f64 {
    quantile(series, 0.99)
}

pub fn worst(series: &[f64]) -> f64 {
    quantile(series, 1.0)
}

pub fn first(series: &[f64]) -> f64 {
    series[0]
}

/// The value that this share of a series lies below, interpolated between its neighbours.
pub fn quantile(series: &[f64], share: f64) -> f64 {
    let mut sorted = series.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

/// One figure for each round of a trial. It is empty where nothing was measured.
#[derive(Clone, Default)]
pub struct Rounds(pub Vec<f64>);

impl Rounds {
    pub fn median(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| median(&self.0))
    }

    /// The least and the greatest.
    pub fn spread(&self) -> Option<[f64; 2]> {
        (!self.0.is_empty()).then(|| [0.0, 1.0].map(|share| quantile(&self.0, share)))
    }

    /// Combines the figures of the same round, which were taken within seconds of each other.
    pub fn zip_with(&self, other: &Self, combine: fn(f64, f64) -> f64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(&own, &other)| combine(own, other)).collect())
    }

    pub fn over(&self, other: &Self) -> Self {
        self.zip_with(other, |own, other| own / other)
    }

    /// Round by round. It is empty if any is, since a mean over fewer scenes than a table shows would mislead.
    pub fn geometric_mean(all: impl ExactSizeIterator<Item = Self>) -> Self {
        let power = 1.0 / all.len() as f64;
        let roots = all.map(|rounds| Self(rounds.0.iter().map(|figure| figure.powf(power)).collect()));
        roots.reduce(|product, root| product.zip_with(&root, |a, b| a * b)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_of_the_sorted_times() {
        assert_eq!((median(&[9.0, 1.0, 2.0]), median(&[9.0, 1.0, 4.0, 2.0])), (2.0, 3.0));
    }

    #[test]
    fn one_step_in_a_hundred_is_above_the_99th_percentile() {
        let series: Vec<f64> = (0..=200).rev().map(f64::from).collect();
        assert_eq!((percentile_99(&series), worst(&series)), (198.0, 200.0));
    }

    #[test]
    fn a_slow_spell_that_meets_both_engines_leaves_their_ratio_alone() {
        let ratio = Rounds(vec![4.0, 8.0, 5.0]).over(&Rounds(vec![1.0, 2.0, 1.0]));
        assert_eq!((ratio.median(), ratio.spread()), (Some(4.0), Some([4.0, 5.0])));
    }
}
