//! Writes a looping GIF, in which each frame holds only the pixels that changed.

use std::collections::HashMap;
use std::io;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::picture::Picture;

/// Colours in a frame's palette. Flat fills need a dozen, and more shades for antialiased edges only enlarge the file.
const PALETTE_SIZE: usize = 63;

/// The transparent index, just after the palette. A pixel with it keeps its colour from the previous frame.
const UNCHANGED: u8 = PALETTE_SIZE as u8;

/// Viewers slow down frames shorter than this many hundredths of a second.
const MIN_DELAY: f64 = 2.0;

type Rgb = [u8; 3];

/// A looping GIF.
pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    size: [u16; 2],
    previous: Vec<Rgb>,
    /// Hundredths of a second that rounding has left for later frames.
    delay_remainder: f64,
}

impl Animation {
    /// Starts one whose pictures have this width and height.
    ///
    /// # Errors
    /// Those of the encoder.
    pub fn new(size: [u32; 2]) -> io::Result<Self> {
        let size = size.map(|side| u16::try_from(side).unwrap_or(u16::MAX));
        let mut encoder = Encoder::new(Vec::new(), size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, previous: Vec::new(), delay_remainder: 0.0 })
    }

    /// Adds a frame that is shown for this many seconds.
    ///
    /// # Errors
    /// If the picture has another size, and those of the encoder.
    pub fn push(&mut self, picture: &Picture, seconds: f64) -> io::Result<()> {
        if picture.camera.size != self.size.map(u32::from) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the picture's size is not the animation's"));
        }
        let pixels = picture.pixels();
        let changes = || pixels.iter().enumerate().map(|(i, &rgb)| (self.previous.get(i) != Some(&rgb)).then_some(rgb));
        let (palette, indices) = quantise(changes().flatten());
        let mut colors = palette.concat();
        colors.resize(3 * (PALETTE_SIZE + 1), 0);
        self.delay_remainder += 100.0 * seconds;
        let delay = self.delay_remainder.round();
        self.delay_remainder -= delay;
        let frame = Frame {
            // What this adds is not taken from later frames, or the last one would lose its rest.
            delay: delay.max(MIN_DELAY) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width: self.size[0],
            height: self.size[1],
            palette: Some(colors),
            buffer: changes().map(|change| change.map_or(UNCHANGED, |rgb| indices[&rgb])).collect(),
            ..Frame::default()
        };
        self.previous = pixels;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// The bytes of the file.
    ///
    /// # Errors
    /// Those of the encoder.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

/// A colour of a frame, with the palette entry that is nearest to it so far.
struct FrameColor {
    rgb: Rgb,
    pixel_count: u64,
    /// The distance to the nearest entry, summed over the channels.
    error: u64,
    nearest_entry: u8,
}

/// Returns a palette, and the index of each colour's nearest entry.
///
/// The next entry is always the colour with the greatest error times pixel count. Large flat fills therefore get exact
/// entries. They need them, or a moving shape would leave a trail in a slightly different background colour.
fn quantise(pixels: impl Iterator<Item = Rgb>) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut counts: HashMap<Rgb, u64> = HashMap::new();
    for rgb in pixels {
        *counts.entry(rgb).or_default() += 1;
    }
    let mut colors: Vec<FrameColor> = counts
        .into_iter()
        .map(|(rgb, pixel_count)| FrameColor { rgb, pixel_count, error: u64::from(u32::MAX), nearest_entry: 0 })
        .collect();
    let mut palette = Vec::new();
    while palette.len() < PALETTE_SIZE {
        // Ties go by colour, so that the order of the hash map does not reach the file.
        let worst = colors.iter().max_by_key(|color| (color.pixel_count * color.error, color.rgb));
        let Some(entry) = worst.filter(|color| color.error > 0).map(|color| color.rgb) else { break };
        for color in &mut colors {
            let distance = (0..3).map(|channel| u64::from(color.rgb[channel].abs_diff(entry[channel]))).sum();
            if distance < color.error {
                color.error = distance;
                color.nearest_entry = palette.len() as u8;
            }
        }
        palette.push(entry);
    }
    (palette, colors.into_iter().map(|color| (color.rgb, color.nearest_entry)).collect())
}
