//! The loaded level, checked against pictures of its tiles.

use std::io::Cursor;
use std::path::Path;

use sweep2d::{QueryFilter, World};
use tiled::{Loader, Map};

use super::*;

fn map() -> Map {
    Loader::new().load_tmx_map(MAP).unwrap()
}

/// The map, with some text replaced in it and in its tileset.
fn edited_map(old: &str, new: &str) -> Map {
    let read = |path: &Path| std::fs::read_to_string(path).map(|text| Cursor::new(text.replace(old, new)));
    Loader::with_reader(read).load_tmx_map(MAP).unwrap()
}

/// Which pixels of a cell are solid, by row and column.
fn pixels(world: &World, column: i32, row: i32) -> [[bool; 16]; 16] {
    let is_solid = |x: usize, y: usize| {
        let point = [f64::from(16 * column) + x as f64 + 0.5, f64::from(16 * row) + y as f64 + 0.5];
        !world.overlap_point(point, QueryFilter::new()).unwrap().is_empty()
    };
    std::array::from_fn(|y| std::array::from_fn(|x| is_solid(x, y)))
}

#[test]
fn a_concave_tile_is_solid_where_its_picture_is_under_all_eight_flips() {
    let map = map();
    let (world, layer) = (Level::new(&map).unwrap().world, map.get_layer(0).unwrap().as_tile_layer().unwrap());
    let mut seen = std::collections::HashSet::new();
    for column in (4..20).step_by(2) {
        let tile = layer.get_tile(column, 2).unwrap();
        let mut picture: [[bool; 16]; 16] =
            std::array::from_fn(|y| std::array::from_fn(|x| y >= 12 || (x >= 10 && y >= 4)));
        if tile.flip_d {
            picture = std::array::from_fn(|y| std::array::from_fn(|x| picture[x][y]));
        }
        if tile.flip_h {
            picture.iter_mut().for_each(|row| row.reverse());
        }
        if tile.flip_v {
            picture.reverse();
        }
        assert_eq!(pixels(&world, column, 2), picture, "column {column}");
        seen.insert(picture);
    }
    assert_eq!(seen.len(), 8);
}

#[test]
fn a_turned_rectangle_fills_the_lower_half_of_its_tile_and_grass_is_not_solid() {
    let world = Level::new(&map()).unwrap().world;
    assert_eq!(pixels(&world, 20, 9), std::array::from_fn(|y| [y >= 8; 16]));
    assert_eq!(pixels(&world, 3, 9), [[false; 16]; 16]);
}

#[test]
fn a_layer_with_an_offset_takes_its_tiles_along() {
    let shifted = Level::new(&edited_map(r#"name="ground""#, r#"name="ground" offsetx="16" offsety="-32""#)).unwrap();
    assert_eq!(pixels(&shifted.world, 5, 0), pixels(&Level::new(&map()).unwrap().world, 4, 2));
}

#[test]
fn the_player_crosses_the_hill_and_the_platform_and_takes_every_coin() {
    let mut level = Level::new(&map()).unwrap();
    let run = play(&mut level).unwrap();
    assert_eq!(run.coins, 5);
    assert!(run.trail.last().unwrap().x > 26.0 * 16.0);
}

#[test]
fn a_bad_map_is_refused_with_the_place_of_the_fault() {
    let error = |old, new| Level::new(&edited_map(old, new)).err().unwrap().to_string();
    let crossed = error("0,0 0,-4 10,-4", "0,0 0,-4 20,-4");
    assert!(crossed.starts_with("layer \"ground\": the tile in column 4, row 2: "), "{crossed}");
    assert_eq!(error("\"orthogonal\"", "\"isometric\""), "the map is not orthogonal");
}
