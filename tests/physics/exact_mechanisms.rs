//! The random mechanisms, on the exact solver and with the automatic choice.

use sweep2d::Solver;

use super::random_mechanisms::assert_of_every_mechanism;

#[test]
fn no_exact_mechanism_gains_energy_or_stays_open() {
    assert_of_every_mechanism(
        |settings| settings.solver(Solver::Exact),
        |outcome| outcome.energy_gain < 0.02 && outcome.lasting_opening < 0.01,
    );
}

#[test]
fn no_mechanism_gains_energy_on_default_settings() {
    assert_of_every_mechanism(|settings| settings, |outcome| outcome.energy_gain < 0.02);
}
