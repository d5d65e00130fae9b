use super::Table;
use crate::definition::limits::MAX_KEY;
use crate::definition::{Error, Result, check};
use crate::math::mix;

/// Finds a slot by key, and gives out automatic keys. It is a hash table with linear probing in copy-on-write chunks.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    /// The low half of a key's hash, and one more than its slot; or zeros.
    cells: Table<[u32; 2]>,
    len: usize,
    /// How many automatic keys have been given out.
    pub issued: u64,
    /// How many had been when the last step began.
    pub issued_before_step: u64,
}

fn hash(key: u64) -> u32 {
    mix(mix(0, key), 0) as u32
}

/// The first empty one of `len` cells, from where a hash belongs. There must be one.
fn vacancy(hash: u32, len: usize, read: impl Fn(u32) -> [u32; 2]) -> u32 {
    let mask = len as u32 - 1;
    let mut cell = hash & mask;
    while read(cell)[1] != 0 {
        cell = (cell + 1) & mask;
    }
    cell
}

impl Keys {
    /// The cells from where a hash belongs up to the next empty one.
    fn run(&self, hash: u32) -> impl Iterator<Item = u32> {
        let mask = (self.cells.len() as u32).wrapping_sub(1);
        let all = (0..self.cells.len() as u32).map(move |step| hash.wrapping_add(step) & mask);
        all.take_while(|&cell| self.cells[cell][1] != 0)
    }

    pub fn find(&self, key: u64, key_of: impl Fn(u32) -> u64) -> Option<u32> {
        let hash = hash(key);
        let alike = self.run(hash).map(|cell| self.cells[cell]).filter(|cell| cell[0] == hash);
        alike.map(|cell| cell[1] - 1).find(|&slot| key_of(slot) == key)
    }

    /// Whether it finds exactly these slots, and will not give out a key of theirs.
    pub fn is_consistent_with(&self, mut slots: impl Iterator<Item = u32>, key_of: impl Fn(u32) -> u64) -> bool {
        let (filled, mut count) = (self.cells.iter().filter(|cell| cell[1] != 0).count(), 0);
        let found = slots.all(|slot| {
            count += 1;
            self.find(key_of(slot), &key_of) == Some(slot) && key_of(slot) <= MAX_KEY + self.issued
        });
        found && count == self.len && filled == self.len
    }

    /// The key that a new record would get.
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
            let mut wider = vec![[0; 2]; (2 * self.cells.len()).max(4)];
            for &entry in self.cells.iter().filter(|entry| entry[1] != 0) {
                let cell = vacancy(entry[0], wider.len(), |cell| wider[cell as usize]);
                wider[cell as usize] = entry;
            }
            self.cells = wider.as_slice().into();
        }
        let cell = vacancy(hash(key), self.cells.len(), |cell| self.cells[cell]);
        self.cells[cell] = [hash(key), slot + 1];
    }

    pub fn remove(&mut self, key: u64, slot: u32, key_of: impl Fn(u32) -> u64) {
        let Some(mut hole) = self.run(hash(key)).find(|&cell| self.cells[cell][1] == slot + 1) else { return };
        let mask = self.cells.len() as u32 - 1;
        let mut cell = (hole + 1) & mask;
        while self.cells[cell][1] != 0 {
            if cell.wrapping_sub(self.cells[cell][0]) & mask >= cell.wrapping_sub(hole) & mask {
                self.cells[hole] = self.cells[cell];
                hole = cell;
            }
            cell = (cell + 1) & mask;
        }
        self.cells[hole] = [0; 2];
        self.len -= 1;
        // Keys that never saw a step are given out again, so that inserting and removing leaves no trace.
        while self.issued > self.issued_before_step && self.find(MAX_KEY + self.issued, &key_of).is_none() {
            self.issued -= 1;
        }
    }
}
