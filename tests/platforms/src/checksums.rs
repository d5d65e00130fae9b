//! Rewrites a file's checksums. It follows `docs/file-formats.md` and shares no code with the engine.

/// Bytes before the first section.
const SIGNATURE_SIZE: usize = 8;

/// Bytes in a section's header: a tag of 4, and the content's length in 8.
const HEADER_SIZE: usize = 12;

/// Makes the checksums of a snapshot or a recording right, so that a test can get altered contents past them.
pub fn fix_checksums(bytes: &mut [u8]) {
    let mut crc = u32::MAX;
    let mut offset = SIGNATURE_SIZE;
    // Writes the running checksum after the next `length` bytes, or returns `None` if the file ends first. It returns
    // the last 8 of those bytes as a number, which in a header is the content's length.
    let mut fix_next = |length: usize| {
        let (part, rest) = bytes.get_mut(offset..)?.split_at_mut_checked(length)?;
        crc = part.iter().fold(crc, |crc, &byte| CRC_TABLE[usize::from(crc as u8 ^ byte)] ^ crc >> 8);
        *rest.first_chunk_mut()? = (!crc).to_le_bytes();
        offset += length + size_of::<u32>();
        Some(part.last_chunk().map_or(0, |&end| u64::from_le_bytes(end) as usize))
    };
    while let Some(content_length) = fix_next(HEADER_SIZE) {
        if fix_next(content_length).is_none() {
            break;
        }
    }
}

/// The CRC-32 of each byte.
const CRC_TABLE: [u32; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut crc = byte as u32;
        let mut bit = 0;
        while bit < 8 {
            crc = crc >> 1 ^ if crc & 1 == 1 { 0xedb8_8320 } else { 0 };
            bit += 1;
        }
        table[byte] = crc;
        byte += 1;
    }
    table
};
