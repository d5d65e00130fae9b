//! The framing that snapshots and recordings share: a signature, then tagged sections under a running checksum.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::codec::{Encoded, check_added_names};
use super::error::{FileError, Result, require};

/// The version of the byte formats. It stays the same when sections, variants or fields are added.
const FORMAT_VERSION: u32 = 1;

/// A section's header is its tag and the length of its content.
const HEADER_SIZE: usize = size_of::<SectionTag>() + size_of::<u64>();

/// A reader skips an unknown section if its tag starts in lower case, and otherwise refuses the file.
pub(super) type SectionTag = [u8; 4];

const VERSIONS: SectionTag = *b"VERS";
/// The added fields of the next section. The tag is in upper case so that release 1 refuses the file.
const ADDED_FIELDS: SectionTag = *b"XTRA";
pub(super) const NOTE: SectionTag = *b"note";
const DONE: SectionTag = *b"DONE";

/// What tells a snapshot from a recording.
pub(crate) struct FileKind {
    pub signature: [u8; 8],
    pub name: &'static str,
    /// The names of all added fields that this release knows in such a file: one list for each `encodings!`.
    pub added_names: &'static [&'static [&'static str]],
}

impl FileKind {
    /// Reads a file. If the signature is wrong it reads no further, since a foreign file may be huge or endless.
    pub fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        (&mut file).take(self.signature.len() as u64).read_to_end(&mut bytes)?;
        if bytes == self.signature {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}

/// The CRC-32 of all headers and contents so far. Since it is never reset, sections cannot be dropped or swapped
/// unnoticed.
#[derive(Clone, Copy, Default)]
struct Checksum(u32);

impl Checksum {
    /// Takes in more bytes, and returns the checksum that follows them in the file.
    fn update(&mut self, bytes: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        self.0 = hasher.finalize();
        self.0.to_le_bytes()
    }
}

/// A file being written.
pub(super) struct SectionWriter {
    /// What has been written. The owner may drain it between sections.
    pub bytes: Vec<u8>,
    checksum: Checksum,
}

impl SectionWriter {
    pub fn new(kind: &FileKind, simulation_version: u32) -> Self {
        let mut writer = Self { bytes: kind.signature.to_vec(), checksum: Checksum::default() };
        writer.write_bytes(VERSIONS, [FORMAT_VERSION, simulation_version].map(u32::to_le_bytes).as_flattened());
        writer
    }

    /// Writes a value's section, after a section with its added fields if it has any.
    pub fn write_value(&mut self, tag: SectionTag, value: Encoded) {
        if !value.added.is_empty() {
            self.write_bytes(ADDED_FIELDS, value.added);
        }
        self.write_bytes(tag, value.content);
    }

    /// Writes one section. The header has its own checksum, so that a damaged length is not taken for a cut-off file.
    pub fn write_bytes(&mut self, tag: SectionTag, content: &[u8]) {
        let mut header = [0; HEADER_SIZE];
        header[..tag.len()].copy_from_slice(&tag);
        header[tag.len()..].copy_from_slice(&(content.len() as u64).to_le_bytes());
        for part in [&header, content] {
            self.bytes.extend_from_slice(part);
            self.bytes.extend(self.checksum.update(part));
        }
    }

    /// Ends the file, and returns the bytes that have not been drained.
    pub fn finish(mut self) -> Vec<u8> {
        self.write_bytes(DONE, &[]);
        self.bytes
    }
}

/// Where a section's content and its added fields are in a file.
pub(super) struct Section {
    pub tag: SectionTag,
    content: Range<usize>,
    added: Range<usize>,
}

impl Section {
    /// The section's content and its added fields.
    pub fn value<'a>(&self, file: &'a [u8]) -> Encoded<'a> {
        Encoded { content: &file[self.content.clone()], added: &file[self.added.clone()] }
    }

    /// Refuses added fields, for a section that cannot have any.
    pub fn require_no_added_fields(&self) -> Result<()> {
        require(self.added.is_empty(), "added fields precede a section that can have none")
    }
}

/// A file being read.
pub(super) struct SectionReader<'a> {
    kind: &'a FileKind,
    bytes: &'a [u8],
    /// Where the next section starts.
    offset: usize,
    checksum: Checksum,
    pub simulation_version: u32,
}

impl<'a> SectionReader<'a> {
    /// Checks the signature, and reads the versions.
    pub fn new(kind: &'a FileKind, bytes: &'a [u8]) -> Result<Self> {
        if bytes.iter().zip(&kind.signature).any(|(found, wanted)| found != wanted) {
            return Err(FileError::WrongKind { expected: kind.name });
        }
        let mut reader =
            Self { kind, bytes, offset: kind.signature.len(), checksum: Checksum::default(), simulation_version: 0 };
        let first = reader.read_section()?;
        require(first.tag == VERSIONS, "it has no versions")?;
        let mut versions = bytes[first.content].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        match (versions.next(), versions.next()) {
            (Some(format), _) if format > FORMAT_VERSION => {
                return Err(FileError::Newer { what: format!("format version {format}") });
            }
            (Some(1..), Some(simulation)) => reader.simulation_version = simulation,
            _ => return Err(FileError::Malformed("it has no versions")),
        }
        Ok(reader)
    }

    /// The next section that has one of the `known` tags, or `None` at the proper end of the file.
    pub fn next(&mut self, known: &[SectionTag]) -> Result<Option<Section>> {
        loop {
            let section = self.read_section_with_added_fields()?;
            if section.tag == DONE || section.tag == NOTE {
                section.require_no_added_fields()?;
            }
            if section.tag == DONE {
                require(self.offset == self.bytes.len(), "bytes follow its end")?;
                return Ok(None);
            }
            if known.contains(&section.tag) {
                check_added_names(section.value(self.bytes).added, self.kind.added_names)?;
                return Ok(Some(section));
            }
            if !section.tag[0].is_ascii_lowercase() {
                return Err(FileError::Newer { what: format!("the section {}", section.tag.escape_ascii()) });
            }
        }
    }

    /// Reads one section, or two if the first holds the added fields of the second.
    fn read_section_with_added_fields(&mut self) -> Result<Section> {
        let first = self.read_section()?;
        if first.tag != ADDED_FIELDS {
            return Ok(first);
        }
        require(!first.content.is_empty(), "a list of added fields is empty")?;
        let second = self.read_section()?;
        require(second.tag != ADDED_FIELDS, "a section has two lists of added fields")?;
        Ok(Section { added: first.content, ..second })
    }

    fn read_section(&mut self) -> Result<Section> {
        let header = self.read_checked(HEADER_SIZE as u64)?;
        let (tag, length) = self.bytes[header].split_first_chunk().expect("a header starts with a tag");
        let length = u64::from_le_bytes(length.try_into().expect("a header ends with a length"));
        Ok(Section { tag: *tag, content: self.read_checked(length)?, added: 0..0 })
    }

    /// Passes over `length` bytes and verifies the checksum after them. Returns where those bytes are.
    fn read_checked(&mut self, length: u64) -> Result<Range<usize>> {
        let split = || {
            let (part, rest) = self.bytes.get(self.offset..)?.split_at_checked(length.try_into().ok()?)?;
            Some((part, *rest.first_chunk()?))
        };
        let (part, checksum) = split().ok_or(FileError::CutOff { length: self.bytes.len() })?;
        let range = self.offset..self.offset + part.len();
        if self.checksum.update(part) != checksum {
            return Err(FileError::Damaged { offset: range.end });
        }
        self.offset = range.end + checksum.len();
        Ok(range)
    }
}
