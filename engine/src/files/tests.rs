//! Added fields, with test types that go through the real encoder, sections and decoder.

use super::codec::{Codec, EncodeBuffer, Encoded, decode, encodings};
use super::difference::{Comparison, Subject};
use super::error::{FileError, Result};
use super::sections::{FileKind, NOTE, SectionReader, SectionTag, SectionWriter};
use crate::definition::BodyId;
use crate::state::HandleAllocator;
use crate::storage::{BodyOptions, BodyRecord, Registry};

#[derive(Clone, Debug, Default, PartialEq)]
struct Cart {
    id: u8,
    wheels: Vec<Wheel>,
    spares: Vec<Wheel>,
    towed_by: Option<BodyId>,
}

#[derive(Clone, Debug, PartialEq)]
struct Wheel {
    radius: u8,
    tyre: Tyre,
    grip: f32,
}

#[derive(Clone, Debug, PartialEq)]
enum Tyre {
    Solid,
    Inflated { pressure: u8, leak: u8 },
}

encodings! {
    structs {
        Cart { id, wheels } added { "cart.towed_by" => towed_by = None, "cart.spares" => spares = Vec::new() },
        Wheel { radius, tyre } added { "wheel.grip" => grip = 1.0 },
    }
    enums {
        Tyre {
            0 => Solid,
            1 => Inflated { pressure } added { "tyre.leak" => leak = 0 },
        }
    }
}

const KIND: FileKind = FileKind { signature: *b"testfile", name: "test file", added_names: &[ADDED_NAMES] };
const CART: SectionTag = *b"CART";

/// The positional bytes of [`plain_cart`]: its id, a count, and two wheels that end at offsets 7 and 10.
const PLAIN_CONTENT: [u8; 10] = [9, 2, 0, 0, 0, 3, 0, 4, 1, 5];

fn plain_cart() -> Cart {
    let solid = Wheel { radius: 3, tyre: Tyre::Solid, grip: 1.0 };
    let inflated = Wheel { radius: 4, tyre: Tyre::Inflated { pressure: 5, leak: 0 }, grip: 1.0 };
    Cart { id: 9, wheels: vec![solid, inflated], ..Cart::default() }
}

/// A cart that uses every added field, also within an added field. Its last tyre, wheel and itself end at one offset.
fn full_cart(towed_by: Option<BodyId>) -> Cart {
    let worn = Wheel { radius: 4, tyre: Tyre::Inflated { pressure: 5, leak: 6 }, grip: 0.5 };
    let new = plain_cart().wheels.remove(0);
    Cart { id: 9, wheels: vec![new.clone(), worn.clone()], spares: vec![worn, new], towed_by }
}

fn file_of(sections: &[(SectionTag, &[u8])]) -> Vec<u8> {
    let mut writer = SectionWriter::new(&KIND, 1);
    for &(tag, content) in sections {
        writer.write_bytes(tag, content);
    }
    writer.finish()
}

fn write(registry: &Registry, value: &impl Codec) -> Vec<u8> {
    let mut writer = SectionWriter::new(&KIND, 1);
    writer.write_value(CART, EncodeBuffer::default().encode(registry, value));
    writer.finish()
}

fn read(kind: &FileKind, mut registry: &Registry, file: &[u8]) -> Result<Cart> {
    let mut reader = SectionReader::new(kind, file)?;
    let section = reader.next(&[CART])?.ok_or(FileError::Malformed("there is no cart"))?;
    assert!(reader.next(&[])?.is_none());
    decode(section.value(file), &mut registry)
}

/// An item of a list of added fields, laid out as `docs/file-formats.md` says.
fn item(offset: u64, name: &str, content: &[u8], added: &[u8]) -> Vec<u8> {
    let parts = [name.as_bytes(), content, added].map(|part| [&(part.len() as u64).to_le_bytes(), part].concat());
    [offset.to_le_bytes().to_vec(), parts.concat()].concat()
}

fn grip(offset: u64, value: f32) -> Vec<u8> {
    item(offset, "wheel.grip", &value.to_le_bytes(), &[])
}

fn read_with_added(added: &[u8]) -> Result<Cart> {
    read(&KIND, &Registry::default(), &file_of(&[(*b"XTRA", added), (CART, &PLAIN_CONTENT)]))
}

/// A registry with a body for each key, and the last body's handle.
fn registry_with(keys: &[u64]) -> (Registry, Option<BodyId>) {
    let mut registry = Registry::default();
    let mut handles = HandleAllocator::default();
    let mut last = None;
    for &key in keys {
        let slot = registry.bodies.insert(BodyRecord::new(key, BodyOptions::default()), handles.next_generation(key));
        registry.body_keys.insert(key, slot);
        last = Some(BodyId(registry.bodies.handle(slot)));
    }
    (registry, last)
}

#[test]
fn fields_with_their_defaults_leave_no_trace() {
    let registry = Registry::default();
    let file = write(&registry, &plain_cart());
    assert_eq!(file, file_of(&[(CART, &PLAIN_CONTENT)]));
    assert_eq!(read(&KIND, &registry, &file).unwrap(), plain_cart());
}

#[test]
fn added_fields_have_the_documented_bytes() {
    let (registry, body) = registry_with(&[77]);
    let leak = |offset| item(offset, "tyre.leak", &[6], &[]);
    let added = [
        item(10, "cart.spares", &[2, 0, 0, 0, 4, 1, 5, 3, 0], &[leak(7), grip(7, 0.5)].concat()),
        item(10, "cart.towed_by", &[1, 77, 0, 0, 0, 0, 0, 0, 0], &[]),
        leak(10),
        grip(10, 0.5),
    ];
    assert_eq!(write(&registry, &full_cart(body)), file_of(&[(*b"XTRA", &added.concat()), (CART, &PLAIN_CONTENT)]));
}

#[test]
fn added_fields_come_back_at_any_depth_with_the_handles_of_the_reading_world() {
    let (writing, body) = registry_with(&[77]);
    let (reading, same_body) = registry_with(&[1, 2, 77]);
    let file = write(&writing, &full_cart(body));
    assert_eq!(read(&KIND, &reading, &file).unwrap(), full_cart(same_body));
    assert!(matches!(read(&KIND, &Registry::default(), &file), Err(FileError::Malformed(_))));
}

#[test]
fn a_release_that_lacks_a_field_refuses_the_file_as_newer_and_names_the_field() {
    let older = FileKind { added_names: &[&["cart.spares", "wheel.grip"]], ..KIND };
    let registry = Registry::default();
    let in_a_wheel = Cart { spares: Vec::new(), ..full_cart(None) };
    let in_a_spare = Cart { wheels: Vec::new(), ..full_cart(None) };
    for cart in [in_a_wheel, in_a_spare] {
        let outcome = read(&older, &registry, &write(&registry, &cart));
        assert!(matches!(&outcome, Err(FileError::Newer { what }) if what == "the field tyre.leak"), "{outcome:?}");
    }
}

#[test]
fn a_value_has_only_one_encoding() {
    assert!(read_with_added(&[grip(7, 0.5), grip(10, 0.5)].concat()).is_ok());
    for (flaw, added) in [
        ("an empty list", Vec::new()),
        ("a repeat", [grip(7, 0.5), grip(7, 0.5)].concat()),
        ("offsets out of order", [grip(10, 0.5), grip(7, 0.5)].concat()),
        ("names out of order", [grip(10, 0.5), item(10, "tyre.leak", &[6], &[])].concat()),
        ("a stored default", grip(7, 1.0)),
        ("an offset at which no wheel ends", grip(6, 0.5)),
        ("an offset past the end", grip(u64::MAX, 0.5)),
        ("a field of another variant", item(7, "tyre.leak", &[6], &[])),
        ("a value that is too long", item(10, "tyre.leak", &[6, 0], &[])),
        ("a value that is too short", item(10, "tyre.leak", &[], &[])),
        ("a field within a number", item(10, "tyre.leak", &[6], &grip(1, 0.5))),
        ("a number that is not finite", grip(7, f32::NAN)),
        ("a byte after the last item", [grip(7, 0.5), vec![0]].concat()),
        ("a false length", [7, u64::MAX].map(u64::to_le_bytes).concat()),
        ("a false count", item(10, "cart.spares", &[0xff; 4], &[])),
    ] {
        let outcome = read_with_added(&added);
        assert!(matches!(outcome, Err(FileError::Malformed(_))), "{flaw}: {outcome:?}");
    }
}

#[test]
fn a_list_of_added_fields_belongs_to_the_very_next_section() {
    let registry = Registry::default();
    let added = (*b"XTRA", &grip(7, 0.5)[..]);
    let cart = (CART, &PLAIN_CONTENT[..]);
    for sections in [&[added, added, cart][..], &[added, (NOTE, &[]), cart], &[cart, added]] {
        assert!(matches!(read(&KIND, &registry, &file_of(sections)), Err(FileError::Malformed(_))));
    }
    let skipped = file_of(&[(*b"XTRA", &item(0, "unknown", &[], &[])), (*b"skip", &[]), cart]);
    assert_eq!(read(&KIND, &registry, &skipped).unwrap(), plain_cart());
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused_as_cut_off() {
    let registry = Registry::default();
    let file = write(&registry, &full_cart(None));
    for length in 0..file.len() {
        assert!(matches!(read(&KIND, &registry, &file[..length]), Err(FileError::CutOff { .. })), "cut at {length}");
    }
}

#[test]
fn any_altered_list_is_refused_or_is_the_encoding_of_what_it_decodes_to() {
    let registry = Registry::default();
    let mut buffer = EncodeBuffer::default();
    let good = buffer.encode(&registry, &full_cart(None)).added.to_vec();
    for index in 0..good.len() {
        for byte in [0, 1, 7, 10, 0x7f, 0xff] {
            let mut added = good.clone();
            added[index] = byte;
            if let Ok(cart) = read_with_added(&added) {
                assert_eq!(buffer.encode(&registry, &cart), Encoded { content: &PLAIN_CONTENT, added: &added });
            }
        }
    }
}

#[test]
fn deeply_nested_lists_do_not_overflow_the_stack() {
    let innermost = grip(7, 0.5);
    let mut added = Vec::new();
    for levels_within in (0..100_000).rev() {
        added.extend_from_slice(&innermost[..innermost.len() - size_of::<u64>()]);
        added.extend((levels_within * innermost.len() as u64).to_le_bytes());
    }
    let outcome = read_with_added(&added);
    assert!(matches!(outcome, Err(FileError::Malformed("an added field belongs to nothing"))), "{outcome:?}");
}

#[test]
fn a_difference_names_an_added_field_and_shows_its_default() {
    let registry = Registry::default();
    let mut comparison = Comparison { registries: [&registry; 2], step: 0, buffers: Default::default() };
    let mut between = |first: &Cart, second: &Cart| {
        let difference = comparison.values(Subject::World, "", [first, second])?;
        Some(format!("{}: {}", difference.field, difference.values.join(" or ")))
    };
    let full = full_cart(None);
    let mut other_spare = full.clone();
    other_spare.spares[1].grip = 2.0;
    assert_eq!(between(&full, &full), None);
    assert_eq!(between(&plain_cart(), &full).unwrap(), "wheels[1].tyre.leak: 0 or 6");
    assert_eq!(between(&full, &other_spare).unwrap(), "spares[1].grip: 1.0 or 2.0");
}
