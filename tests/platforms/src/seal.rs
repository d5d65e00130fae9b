/// Makes the checksums of a snapshot or a recording right, so that a test can get altered contents past them.
///
/// It is written from `docs/file-formats.md` and shares no code with the engine.
pub fn reseal(bytes: &mut [u8]) {
    let (mut crc, mut at) = (u32::MAX, 8);
    let mut seal = |length: usize| {
        let (part, rest) = bytes.get_mut(at..)?.split_at_mut_checked(length)?;
        crc = part.iter().fold(crc, |crc, &byte| TABLE[usize::from(crc as u8 ^ byte)] ^ crc >> 8);
        *rest.first_chunk_mut()? = (!crc).to_le_bytes();
        at += length + 4;
        Some(part.last_chunk().map_or(0, |&end| u64::from_le_bytes(end) as usize))
    };
    while seal(12).and_then(&mut seal).is_some() {}
}

/// The CRC-32 of each byte.
const TABLE: [u32; 256] = {
    let (mut table, mut index) = ([0; 256], 0);
    while index < 256 * 8 {
        let value = if index % 8 == 0 { index as u32 / 8 } else { table[index / 8] };
        table[index / 8] = value >> 1 ^ if value & 1 == 1 { 0xedb8_8320 } else { 0 };
        index += 1;
    }
    table
};
