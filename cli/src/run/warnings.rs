//! Passes the engine's warnings on without flooding the terminal.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use sweep2d::Warning;
use sweep2d_scenes::Run;

/// How many warnings of one kind are printed in a run. A flood of one kind then cannot hide another.
const SHOWN_PER_KIND: u64 = 3;

#[derive(Default)]
pub struct Warnings {
    counts: HashMap<Discriminant<Warning>, u64>,
}

impl Warnings {
    /// Counts the last step's warnings, and prints the first few of each kind.
    pub fn collect(&mut self, run: &Run, mut print: impl FnMut(&str)) {
        for warning in run.world().warnings() {
            let count = self.counts.entry(discriminant(warning)).or_default();
            *count += 1;
            if *count <= SHOWN_PER_KIND {
                let name = warning.body().and_then(|tag| run.body_name(tag.body));
                let name = name.map(|name| format!("{name:?}: ")).unwrap_or_default();
                print(&format!("warning: step {}: {name}{warning}", run.world().step_count()));
            }
        }
    }

    /// A last line that counts the warnings that were not printed, if there were any.
    pub fn hidden_count_line(&self) -> Option<String> {
        let hidden: u64 = self.counts.values().map(|count| count.saturating_sub(SHOWN_PER_KIND)).sum();
        (hidden > 0).then(|| format!("warning: {hidden} more like these were not shown"))
    }
}
