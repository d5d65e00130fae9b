//! The table from users' keys to slots.

use super::table::Table;
use crate::definition::limits::MAX_KEY;
use crate::definition::{Error, Result, check};
use crate::math::mix;

/// One cell of the hash table.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// The low half of the key's hash.
    hash: u32,
    /// The slot plus one, or 0 in an empty cell.
    slot_plus_one: u32,
}

impl Cell {
    fn is_used(&self) -> bool {
        self.slot_plus_one != 0
    }
}

/// Finds a slot by key, and gives out automatic keys. It is a hash table with linear probing in copy-on-write chunks.
///
/// The keys themselves are in the records, so methods that compare them take `key_of`, which reads a slot's key.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    cells: Table<Cell>,
    len: usize,
    /// How many automatic keys have been given out.
    pub issued: u64,
    /// How many had been given out when the last step began.
    pub issued_before_step: u64,
}

fn hash(key: u64) -> u32 {
    mix(mix(0, key), 0) as u32
}

/// The first empty cell at or after the one that a hash points to (its home), among `len` cells. There must be one.
fn first_empty_cell(hash: u32, len: usize, read: impl Fn(u32) -> Cell) -> u32 {
    let mask = len as u32 - 1;
    let mut cell = hash & mask;
    while read(cell).is_used() {
        cell = (cell + 1) & mask;
    }
    cell
}

impl Keys {
    /// The cells from a hash's home up to the next empty one.
    fn probe(&self, hash: u32) -> impl Iterator<Item = u32> {
        let mask = (self.cells.len() as u32).wrapping_sub(1);
        let all = (0..self.cells.len() as u32).map(move |step| hash.wrapping_add(step) & mask);
        all.take_while(|&cell| self.cells[cell].is_used())
    }

    pub fn find(&self, key: u64, key_of: impl Fn(u32) -> u64) -> Option<u32> {
        let hash = hash(key);
        let same_hash = self.probe(hash).map(|cell| self.cells[cell]).filter(|cell| cell.hash == hash);
        same_hash.map(|cell| cell.slot_plus_one - 1).find(|&slot| key_of(slot) == key)
    }

    /// Whether the table holds exactly these slots, and none of their keys is an automatic key that has yet to be given
    /// out.
    pub fn is_consistent_with(&self, mut slots: impl Iterator<Item = u32>, key_of: impl Fn(u32) -> u64) -> bool {
        let filled = self.cells.iter().filter(|cell| cell.is_used()).count();
        let mut count = 0;
        let found = slots.all(|slot| {
            count += 1;
            self.find(key_of(slot), &key_of) == Some(slot) && key_of(slot) <= MAX_KEY + self.issued
        });
        found && count == self.len && filled == self.len
    }

    /// The key that a new record would get: the one that is `wanted` if it is free, or else the next automatic one.
    pub fn key_for_new(&self, wanted: Option<u64>, key_of: impl Fn(u32) -> u64) -> Result<u64> {
        check::key(wanted)?;
        match wanted {
            Some(key) if self.find(key, key_of).is_some() => Err(Error::DuplicateKey(key)),
            _ => Ok(wanted.unwrap_or(MAX_KEY + 1 + self.issued)),
        }
    }

    pub fn insert(&mut self, key: u64, slot: u32) {
        self.issued = self.issued.max(key.saturating_sub(MAX_KEY));
        self.len += 1;
        if 4 * self.len > 3 * self.cells.len() {
            let mut grown = vec![Cell::default(); (2 * self.cells.len()).max(4)];
            for &entry in self.cells.iter().filter(|entry| entry.is_used()) {
                let cell = first_empty_cell(entry.hash, grown.len(), |cell| grown[cell as usize]);
                grown[cell as usize] = entry;
            }
            self.cells = grown.as_slice().into();
        }
        let cell = first_empty_cell(hash(key), self.cells.len(), |cell| self.cells[cell]);
        self.cells[cell] = Cell { hash: hash(key), slot_plus_one: slot + 1 };
    }

    pub fn remove(&mut self, key: u64, slot: u32, key_of: impl Fn(u32) -> u64) {
        let Some(mut hole) = self.probe(hash(key)).find(|&cell| self.cells[cell].slot_plus_one == slot + 1) else {
            return;
        };
        let mask = self.cells.len() as u32 - 1;
        // Later cells of the probe sequence move back into the hole, unless that would put them before their home.
        let mut cell = (hole + 1) & mask;
        while self.cells[cell].is_used() {
            if cell.wrapping_sub(self.cells[cell].hash) & mask >= cell.wrapping_sub(hole) & mask {
                self.cells[hole] = self.cells[cell];
                hole = cell;
            }
            cell = (cell + 1) & mask;
        }
        self.cells[hole] = Cell::default();
        self.len -= 1;
        // The newest automatic keys are taken back if they were given out and removed since the last step. Inserting a
        // record and removing it again then does not change later keys.
        while self.issued > self.issued_before_step && self.find(MAX_KEY + self.issued, &key_of).is_none() {
            self.issued -= 1;
        }
    }
}
