//! The cost of a crater in levels that are traced from bitmaps of three sizes.

use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use sweep2d::{Body, Cutter, Ray, Region, Shape, World};

const SIZES: [[u32; 2]; 3] = [[1024, 512], [4096, 2048], [16_384, 8192]];
const PIXEL_SIZE: f32 = 0.05;

/// Craters for each million pixels, so that every level ends as pitted as the others.
const CRATERS_PER_MEGAPIXEL: u64 = 100;

/// Rolling hills with caves under them. Their detail does not depend on the level's size.
fn is_earth(x: u32, y: u32, height: u32) -> bool {
    let (x, y) = (x as f32, y as f32);
    let surface = 0.75 * height as f32 + 60.0 * (x / 170.0).sin() + 20.0 * (x / 37.0).sin();
    y < surface && (x / 90.0 + (y / 130.0).sin()).sin() * (y / 70.0 + (x / 210.0).sin()).sin() < 0.6
}

fn milliseconds(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}

fn main() {
    println!("| Bitmap | Detach | Trace | Shapes | Craters | Shapes after | Mean | Median | 99% | Next step |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for ([width, height], detach) in SIZES.into_iter().flat_map(|size| [(size, false), (size, true)]) {
        let pixels: Vec<bool> = (0..height).flat_map(|y| (0..width).map(move |x| is_earth(x, y, height))).collect();
        let start = Instant::now();
        let region = Region::from_bitmap([width, height], PIXEL_SIZE, 1.0, |x, y| pixels[(y * width + x) as usize]);
        let shapes = region.and_then(|region| region.shapes()).unwrap();
        let (tracing, shapes_before) = (milliseconds(start.elapsed()), shapes.len());
        let mut world = World::new();
        let level = world.insert(Body::fixed().shapes(shapes)).unwrap();
        world.step();

        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        let count = (u64::from(width) * u64::from(height) * CRATERS_PER_MEGAPIXEL / 1_000_000) as usize;
        let (mut times, mut stepping) = (Vec::new(), Duration::ZERO);
        while times.len() < count {
            // Each crater is where a shot hits the earth, or starts in it.
            let [x, y] = [width, height].map(|size| rng.random_range(0.0..size as f32 * PIXEL_SIZE));
            let Some(hit) = world.cast_ray(Ray::new([x, y], [x, 0.0])).unwrap() else { continue };
            let cutter = Cutter::new(Shape::circle(PIXEL_SIZE * rng.random_range(10.0..50.0)), hit.point);
            let start = Instant::now();
            let carved = world.carve(level, cutter.detach(detach)).unwrap();
            times.push(start.elapsed());
            carved.pieces.into_iter().for_each(|piece| world.remove(piece).unwrap());
            let start = Instant::now();
            world.step();
            stepping += start.elapsed();
        }
        times.sort_unstable();
        let [mean, median, high, step] = [
            times.iter().sum::<Duration>() / count as u32,
            times[count / 2],
            times[count * 99 / 100],
            stepping / count as u32,
        ]
        .map(milliseconds);
        println!(
            "| {width} by {height} | {detach} | {tracing:.0} ms | {shapes_before} | {count} | {} | {mean:.3} ms | \
             {median:.3} ms | {high:.3} ms | {step:.3} ms |",
            world.shapes().count()
        );
    }
}
