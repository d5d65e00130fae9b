//! The framing that snapshots and recordings share: a signature, then tagged sections under a running checksum.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::error::{FileError, Result, require};

/// The version of the byte formats. A change that only adds sections keeps it.
const FORMAT_VERSION: u32 = 1;

/// A reader skips a section that it does not know if the tag starts in lower case, and else refuses the file.
pub(crate) type Tag = [u8; 4];

const VERSIONS: Tag = *b"VERS";
pub(crate) const NOTE: Tag = *b"note";
pub(crate) const DONE: Tag = *b"DONE";

/// A kind of file.
pub(crate) struct Kind {
    pub signature: [u8; 8],
    pub name: &'static str,
}

impl Kind {
    /// A file's bytes. Of another kind of file, which may be huge or endless, it reads only enough to refuse it.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(self.signature.len() as u64).read_to_end(&mut bytes)?;
        if bytes == self.signature {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}

/// The CRC-32 of a file so far, without its checksums. Sections therefore cannot be dropped or swapped unnoticed.
#[derive(Clone, Copy)]
struct Checksum(u32);

impl Checksum {
    fn add(&mut self, bytes: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        self.0 = hasher.finalize();
        self.0.to_le_bytes()
    }
}

/// A file being written. Its bytes may be taken away between sections.
pub(crate) struct Output {
    pub bytes: Vec<u8>,
    checksum: Checksum,
}

impl Output {
    pub fn new(kind: &Kind, simulation_version: u32) -> Self {
        let mut output = Self { bytes: kind.signature.to_vec(), checksum: Checksum(0) };
        output.section(VERSIONS, [FORMAT_VERSION, simulation_version].map(u32::to_le_bytes).as_flattened());
        output
    }

    /// The length has a checksum of its own, so that a damaged one is not taken for a cut-off file.
    pub fn section(&mut self, tag: Tag, content: &[u8]) {
        let mut head = [0; 12];
        head[..4].copy_from_slice(&tag);
        head[4..].copy_from_slice(&(content.len() as u64).to_le_bytes());
        for part in [&head, content] {
            self.bytes.extend_from_slice(part);
            self.bytes.extend(self.checksum.add(part));
        }
    }
}

/// A file being read.
pub(crate) struct Input<'a> {
    bytes: &'a [u8],
    /// Where the next section starts.
    offset: usize,
    checksum: Checksum,
    pub simulation_version: u32,
}

impl<'a> Input<'a> {
    pub fn new(kind: &Kind, bytes: &'a [u8]) -> Result<Self> {
        if bytes.iter().zip(&kind.signature).any(|(found, wanted)| found != wanted) {
            return Err(FileError::WrongKind { expected: kind.name });
        }
        let mut input = Self { bytes, offset: kind.signature.len(), checksum: Checksum(0), simulation_version: 0 };
        let (VERSIONS, content) = input.section()? else { return Err(FileError::Malformed("it has no versions")) };
        let mut versions = content.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        match (versions.next(), versions.next()) {
            (Some(format), _) if format > FORMAT_VERSION => {
                return Err(FileError::Newer { what: format!("format version {format}") });
            }
            (Some(1..), Some(simulation)) => input.simulation_version = simulation,
            _ => return Err(FileError::Malformed("it has no versions")),
        }
        Ok(input)
    }

    fn checked(&mut self, length: u64) -> Result<&'a [u8]> {
        let parts = || {
            let (part, rest) = self.bytes.get(self.offset..)?.split_at_checked(length.try_into().ok()?)?;
            Some((part, *rest.first_chunk()?))
        };
        let (part, checksum) = parts().ok_or(FileError::CutOff { length: self.bytes.len() })?;
        if self.checksum.add(part) != checksum {
            return Err(FileError::Damaged { offset: self.offset + part.len() });
        }
        self.offset += part.len() + checksum.len();
        Ok(part)
    }

    fn section(&mut self) -> Result<(Tag, &'a [u8])> {
        let head = self.checked(12)?;
        let length = u64::from_le_bytes(std::array::from_fn(|index| head[4 + index]));
        Ok((std::array::from_fn(|index| head[index]), self.checked(length)?))
    }

    /// Where the content that was read last is in the file.
    pub fn last(&self, content: &[u8]) -> Range<usize> {
        let end = self.offset - size_of::<Checksum>();
        end - content.len()..end
    }

    /// The next section with one of these tags, or `None` at the proper end of the file.
    pub fn next(&mut self, known: &[Tag]) -> Result<Option<(Tag, &'a [u8])>> {
        loop {
            match self.section()? {
                (DONE, _) => return require(self.offset == self.bytes.len(), "bytes follow its end").map(|()| None),
                section if known.contains(&section.0) => return Ok(Some(section)),
                (tag, _) if tag[0].is_ascii_lowercase() => {}
                (tag, _) => return Err(FileError::Newer { what: format!("the section {}", tag.escape_ascii()) }),
            }
        }
    }
}
