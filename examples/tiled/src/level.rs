//! Builds a world from a map. It keeps Tiled's coordinates: pixels, with y down.

use std::error::Error;

use sweep2d::{Body, Settings, Vec2, World};
use tiled::{FiniteTileLayer, Layer, LayerType, Map, ObjectLayer, Orientation, TileLayer};

use crate::shapes::{flip, shapes_of};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// In metres a second squared.
pub const GRAVITY: f32 = 20.0;

pub struct Level {
    pub world: World,
    /// Where the object named `player` is.
    pub start: Option<Vec2>,
    /// The size of a cell of the grid. Its height counts as a metre.
    pub cell: Vec2,
}

impl Level {
    pub fn new(map: &Map) -> Result<Self> {
        if map.orientation != Orientation::Orthogonal {
            return Err("the map is not orthogonal".into());
        }
        let cell = Vec2::new(map.tile_width as f32, map.tile_height as f32);
        let world = World::with_settings(Settings::default().length_unit(cell.y).gravity([0.0, GRAVITY * cell.y]))?;
        let mut level = Self { world, start: None, cell };
        map.layers().try_for_each(|layer| level.add_layer(layer, Vec2::ZERO))?;
        Ok(level)
    }

    fn add_layer(&mut self, layer: Layer, parent_offset: Vec2) -> Result<()> {
        let offset = parent_offset + Vec2::new(layer.offset_x, layer.offset_y);
        let added = match layer.layer_type() {
            LayerType::Tiles(TileLayer::Finite(tiles)) => self.add_tiles(tiles, offset),
            LayerType::Tiles(TileLayer::Infinite(_)) => Err("infinite maps are not supported".into()),
            LayerType::Objects(objects) => self.add_objects(objects, offset),
            LayerType::Group(group) => group.layers().try_for_each(|layer| self.add_layer(layer, offset)),
            LayerType::Image(_) => Ok(()),
        };
        added.map_err(|error| format!("layer {:?}: {error}", layer.name).into())
    }

    /// Each tile is a body, so that the game can remove it. Flush tiles are smooth without being merged.
    fn add_tiles(&mut self, layer: FiniteTileLayer, offset: Vec2) -> Result<()> {
        for (row, column) in (0..layer.height()).flat_map(|row| (0..layer.width()).map(move |column| (row, column))) {
            let Some(placed) = layer.get_tile(column as i32, row as i32) else { continue };
            let Some(tile) = placed.get_tile() else { continue };
            let Some(collision) = &tile.collision else { continue };
            let tileset = tile.tileset();
            let half = 0.5
                * match &tile.image {
                    Some(image) => Vec2::new(image.width as f32, image.height as f32),
                    None => Vec2::new(tileset.tile_width as f32, tileset.tile_height as f32),
                };
            // A tile of any size stands on the bottom left corner of its cell.
            let corner = Vec2::new(column as f32 * self.cell.x, (row + 1) as f32 * self.cell.y);
            let shift = offset + Vec2::new(tileset.offset_x as f32, tileset.offset_y as f32);
            let flipped = flip(&placed, half);
            let mut body = Body::fixed().at(corner + shift + Vec2::new(flipped.x.abs(), -flipped.y.abs()));
            let in_tile = |error| format!("the tile in column {column}, row {row}: {error}");
            for object in collision.object_data() {
                body.shapes.extend(shapes_of(object, |point| flip(&placed, point - half)).map_err(in_tile)?);
            }
            self.world.insert(body).map_err(in_tile)?;
        }
        Ok(())
    }

    /// An object of the class `loose` is dynamic, and any other is static. Tiles that are placed as objects are scenery.
    fn add_objects(&mut self, layer: ObjectLayer, offset: Vec2) -> Result<()> {
        for object in layer.objects().filter(|object| object.tile_data().is_none()) {
            let origin = Vec2::new(object.x, object.y);
            if object.name == "player" {
                self.start = Some(origin + offset);
                continue;
            }
            let body = if object.user_type == "loose" { Body::dynamic() } else { Body::fixed() };
            shapes_of(&object, |point| point - origin)
                .and_then(|shapes| self.world.insert(body.at(origin + offset).shapes(shapes)))
                .map_err(|error| format!("object {}: {error}", object.id()))?;
        }
        Ok(())
    }
}
