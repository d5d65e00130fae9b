//! Passes the engine's warnings on without flooding the terminal.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use sweep2d::Warning;
use sweep2d_scenes::Run;

use super::naming;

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
                print(&format!("warning: step {}: {}", run.world().step_count(), describe(run, warning)));
            }
        }
    }

    /// A last line that counts the warnings that were not printed, if there were any.
    pub fn hidden_count_line(&self) -> Option<String> {
        let hidden: u64 = self.counts.values().map(|count| count.saturating_sub(SHOWN_PER_KIND)).sum();
        (hidden > 0).then(|| format!("warning: {hidden} more like these were not shown"))
    }
}

/// The engine's words, with the body as the scene has it in the place of its handle, which means nothing to a reader.
fn describe(run: &Run, warning: &Warning) -> String {
    let text = warning.to_string();
    let Some(tag) = warning.body() else { return text };
    let body = naming::body(run, tag.body, tag.key);
    match text.split_once(&format!("{:?}", tag.body)) {
        Some((before, after)) => format!("{before}{body}{after}"),
        None => format!("{body}: {text}"),
    }
}
