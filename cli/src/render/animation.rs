//! Writes a looping GIF, in which each frame holds only the pixels that changed.

use std::collections::HashMap;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tiny_skia::Pixmap;

/// The size of a frame's palette. Flat fills need a dozen, and more shades of edges only make the file larger.
const COLORS: usize = 63;

/// The index after the palette, which lets the frame before show through.
const UNCHANGED: u8 = COLORS as u8;

/// Viewers slow down frames shorter than this many hundredths of a second.
const SHORTEST: f64 = 2.0;

type Rgb = [u8; 3];

pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    size: [u16; 2],
    previous: Vec<Rgb>,
    /// Hundredths of a second that rounding has left for later frames.
    owed: f64,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, size: [u32; 2]) -> io::Result<Self> {
        let size = size.map(|side| side as u16);
        let mut encoder = Encoder::new(out, size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, previous: Vec::new(), owed: 0.0 })
    }

    pub fn push(&mut self, pixmap: &Pixmap, seconds: f64) -> io::Result<()> {
        let pixels: Vec<Rgb> = pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect();
        let changes = || pixels.iter().enumerate().map(|(i, &rgb)| (self.previous.get(i) != Some(&rgb)).then_some(rgb));
        let (palette, indices) = quantise(changes().flatten());
        let mut colors = palette.concat();
        colors.resize(3 * (COLORS + 1), 0);
        self.owed += 100.0 * seconds;
        let delay = self.owed.round().max(SHORTEST);
        self.owed -= delay;
        let frame = Frame {
            delay: delay as u16,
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

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// Returns a palette, and each colour's nearest entry. Each entry in turn is the colour that is worst served so far, by
/// its count times its error. Flat fills thus stay exact, which they must, or moving shapes would leave trails.
fn quantise(pixels: impl Iterator<Item = Rgb>) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut counts: HashMap<Rgb, u64> = HashMap::new();
    pixels.for_each(|rgb| *counts.entry(rgb).or_default() += 1);
    let mut colors: Vec<_> = counts.into_iter().map(|(rgb, count)| (rgb, count, u64::from(u32::MAX), 0)).collect();
    let mut palette = Vec::new();
    while palette.len() < COLORS
        && let Some(&(entry, _, 1.., _)) = colors.iter().max_by_key(|(rgb, count, error, _)| (count * error, *rgb))
    {
        for (rgb, _, error, index) in &mut colors {
            let distance = (0..3).map(|channel| u64::from(rgb[channel].abs_diff(entry[channel]))).sum();
            if distance < *error {
                (*error, *index) = (distance, palette.len() as u8);
            }
        }
        palette.push(entry);
    }
    (palette, colors.into_iter().map(|(rgb, _, _, index)| (rgb, index)).collect())
}
