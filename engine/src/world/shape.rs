//! Reading and editing shapes.

use super::core::World;
use super::debug::debug_by_id;
use crate::definition::{BodyId, Filter, Fluid, Geometry, Result, Shape, ShapeId, ShapeTag};
use crate::math::Vec2;
use crate::state::Edit;

impl World {
    /// Adds a shape to a body, whose mass is updated.
    ///
    /// # Errors
    /// If the body is not in the world, a number is not finite or is out of range, or the shape has no size.
    pub fn insert_shape(&mut self, body: BodyId, shape: Shape) -> Result<ShapeId> {
        self.apply_insertion(Edit::InsertShape(body, shape)).map(ShapeId)
    }

    /// Removes a shape from its body, and wakes the bodies that it supported.
    ///
    /// # Errors
    /// If the shape is not in the world.
    pub fn remove_shape(&mut self, shape: ShapeId) -> Result<()> {
        self.apply(Edit::RemoveShape(shape))
    }

    /// A shape, to read.
    ///
    /// # Errors
    /// If the shape is not in the world.
    pub fn shape(&self, id: ShapeId) -> Result<ShapeRef<'_>> {
        self.state().registry.shape_slot(id).map(|_| ShapeRef { world: self, id })
    }

    /// A shape, to edit.
    ///
    /// # Errors
    /// If the shape is not in the world.
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_>> {
        self.state().registry.shape_slot(id).map(|_| ShapeMut { world: self, id })
    }

    /// The shape with this [number](field@ShapeTag::number) on the body with this key. Peers agree on both.
    pub fn find_shape(&self, key: u64, number: u32) -> Option<ShapeId> {
        let registry = &self.state().registry;
        registry.find_shape(registry.find_body(key)?, number).map(|slot| ShapeId(registry.shapes.handle(slot)))
    }

    /// How many shapes it has.
    pub fn shape_count(&self) -> usize {
        self.state().registry.shapes.len()
    }

    /// All its shapes, by their bodies' keys and then in order of insertion.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'_>> {
        self.bodies().flat_map(|body| body.shapes()).map(|id| ShapeRef { world: self, id })
    }
}

/// A shape in a world, to read.
#[derive(Clone, Copy)]
pub struct ShapeRef<'a> {
    pub(crate) world: &'a World,
    id: ShapeId,
}

/// A shape in a world, to edit. It keeps its handle and its contacts, and its body's mass is updated.
///
/// A method that returns an error has changed nothing.
pub struct ShapeMut<'a> {
    world: &'a mut World,
    id: ShapeId,
}

debug_by_id!(ShapeRef, ShapeMut);

impl ShapeRef<'_> {
    /// Its handle.
    pub fn id(&self) -> ShapeId {
        self.id
    }

    /// Its body.
    pub fn body(&self) -> BodyId {
        self.tag().body
    }

    /// Its user data.
    pub fn user_data(&self) -> u64 {
        self.tag().user_data
    }

    /// How events and queries name it.
    pub fn tag(&self) -> ShapeTag {
        self.world.state().registry.tag(self.id.0.slot)
    }

    /// The definition that would make it again.
    pub fn definition(&self) -> Shape {
        self.world.state().registry.shapes[self.id.0.slot].definition()
    }
}

/// Methods that each change one field of a shape's definition.
macro_rules! field_setters {
    ($($method:ident($field:ident: $kind:ty);)*) => {$(
        #[doc = concat!("Changes its [`", stringify!($field), "`](field@Shape::", stringify!($field), ").")]
        ///
        /// # Errors
        /// If [`World::insert_shape`] would refuse the value.
        pub fn $method(&mut self, $field: $kind) -> Result<()> {
            self.replace(Shape { $field, ..self.get().definition() })
        }
    )*};
}

impl ShapeMut<'_> {
    /// The shape, to read.
    pub fn get(&self) -> ShapeRef<'_> {
        ShapeRef { world: self.world, id: self.id }
    }

    /// Changes its whole definition.
    ///
    /// # Errors
    /// If [`World::insert_shape`] would refuse the result.
    pub fn replace(&mut self, shape: Shape) -> Result<()> {
        self.world.apply(Edit::ReplaceShape(self.id, shape))
    }

    /// Scales it as [`Shape::scaled`] does.
    ///
    /// # Errors
    /// If [`World::insert_shape`] would refuse the result.
    pub fn scale(&mut self, factor: f32) -> Result<()> {
        self.replace(self.get().definition().scaled(factor))
    }

    /// Mirrors it as [`Shape::mirrored`] does.
    ///
    /// # Errors
    /// If [`World::insert_shape`] would refuse the result.
    pub fn mirror(&mut self) -> Result<()> {
        self.replace(self.get().definition().mirrored())
    }

    /// Changes its [`offset`](field@Shape::offset).
    ///
    /// # Errors
    /// If [`World::insert_shape`] would refuse the value.
    pub fn set_offset(&mut self, offset: impl Into<Vec2>) -> Result<()> {
        self.replace(self.get().definition().offset(offset))
    }

    /// Changes its [`fluid`](field@Shape::fluid). Unlike the builder [`Shape::fluid()`], this changes nothing else.
    ///
    /// # Errors
    /// If a fluid is given to a shape that is not a sensor, or a number is not finite or is out of range.
    pub fn set_fluid(&mut self, fluid: Option<Fluid>) -> Result<()> {
        self.replace(Shape { fluid, ..self.get().definition() })
    }

    field_setters! {
        set_geometry(geometry: Geometry);
        set_angle(angle: f32);
        set_density(density: f32);
        set_friction(friction: f32);
        set_restitution(restitution: f32);
        set_surface_speed(surface_speed: f32);
        set_rolling_resistance(rolling_resistance: f32);
        set_filter(filter: Filter);
        set_one_way(one_way: Option<Vec2>);
        set_sensor(sensor: bool);
        set_events(events: bool);
        set_hooks(hooks: bool);
        set_enabled(enabled: bool);
        set_user_data(user_data: u64);
    }
}
