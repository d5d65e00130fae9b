//! Random shape definitions, and a call of every shape setter. A new shape field goes in both.

use sweep2d::{BodyId, Filter, Fluid, Geometry, GravityField, Result, Shape, ShapeId};

use super::driver::Driver;
use super::rng::Rng;

/// How many calls [`Driver::edit_shape`] chooses from.
pub const VARIANTS: usize = 19;

pub fn random_shape(rng: &mut Rng) -> Shape {
    let mut shape = Shape::new(random_geometry(rng)).events(!rng.one_in(3)).hooks(rng.one_in(8));
    shape.sensor = rng.one_in(8);
    shape.enabled = !rng.one_in(20);
    match rng.below(16) {
        0..3 => shape.offset(rng.vector(1.0)).angle(rng.number(-4.0, 4.0)),
        3 | 4 => shape.filter(random_filter(rng)),
        5 => shape.restitution(rng.number(0.0, 1.0)).friction(rng.number(0.0, 1.0)),
        6 => shape.one_way([0.0, 1.0]),
        7 => shape.surface_speed(rng.pick(&[0.0, 1.0])).rolling_resistance(rng.number(0.0, 0.3)),
        8 => shape.density(rng.pick(&[0.0, 0.1, 20.0])),
        9 if shape.sensor => shape.fluid(Fluid::new(rng.number(0.0, 3.0)).flow(rng.vector(1.0))),
        10 if rng.one_in(2) => {
            shape.scaled(4.0).fluid(Fluid::new(1.0).flow(rng.vector(9.0)).form_drag(rng.number(0.0, 2.0)))
        }
        11 if rng.one_in(2) => shape.scaled(6.0).gravity(random_field(rng)),
        _ => shape,
    }
}

fn random_field(rng: &mut Rng) -> GravityField {
    if rng.one_in(2) {
        GravityField::uniform(rng.vector(15.0))
    } else if rng.one_in(3) {
        GravityField::radial_about(rng.vector(2.0), rng.number(-5.0, 20.0), 1.0)
    } else {
        GravityField::radial(rng.number(-5.0, 20.0), rng.pick(&[0.0, 1.5, 2.0]))
    }
}

fn random_geometry(rng: &mut Rng) -> Geometry {
    let radius = rng.pick(&[0.0, 0.0, 0.1]);
    let shape = match rng.below(8) {
        0 | 1 => Shape::circle(rng.number(0.1, 0.6)),
        2 => Shape::capsule(rng.vector(0.6), rng.vector(0.6), rng.number(0.05, 0.3)),
        3 => Shape::new(Geometry::Segment { points: [rng.vector(1.5), rng.vector(1.5)], one_sided: rng.one_in(2) }),
        4 => Shape::rounded_polygon((0..rng.pick(&[3, 6, 40])).map(|_| rng.vector(0.6)), radius),
        5 => Shape::rounded_rectangle(rng.number(0.1, 3.0), rng.number(0.1, 1.0), radius),
        _ => Shape::rectangle(1.0, 1.0),
    };
    shape.geometry
}

fn random_filter(rng: &mut Rng) -> Filter {
    Filter::default().category(rng.pick(&[1, 2, 3])).mask(rng.pick(&[0, 1, 2, 3])).group(rng.pick(&[0, 0, 1, -1]))
}

impl Driver {
    pub fn pick_shape(&mut self, body: BodyId) -> Result<Option<ShapeId>> {
        let all: Vec<_> = self.world.body(body)?.shapes().collect();
        Ok((!all.is_empty()).then(|| self.rng.pick(&all)))
    }

    pub fn edit_shape(&mut self, variant: usize) -> Result<()> {
        let body = self.pick_body();
        let Some(id) = self.pick_shape(body)?.filter(|_| variant > 1) else {
            return self.world.insert_shape(body, random_shape(&mut self.rng)).map(drop);
        };
        let mut shape = self.world.shape_mut(id)?;
        let rng = &mut self.rng;
        match variant {
            2 | 3 => shape.replace(random_shape(rng)),
            4 => shape.scale(rng.number(0.6, 1.4)),
            5 => shape.mirror(),
            6 => shape.set_geometry(random_geometry(rng)),
            7 => shape.set_density(rng.number(-0.2, 3.0)),
            8 => shape.set_friction(rng.pick(&[0.0, 1.0])).and(shape.set_restitution(rng.pick(&[0.0, 0.5]))),
            9 => shape.set_surface_speed(rng.pick(&[0.0, 1.0])).and(shape.set_user_data(3)),
            10 => shape.set_filter(random_filter(rng)),
            11 => shape.set_enabled(!rng.one_in(3)),
            12 => shape.set_sensor(rng.one_in(3)),
            13 => shape.set_events(rng.one_in(2)).and(shape.set_hooks(rng.one_in(4))),
            14 if rng.one_in(2) => shape.set_one_way(rng.maybe(2, |rng| rng.vector(1.0))),
            14 => shape.set_rolling_resistance(rng.number(-0.01, 0.3)),
            15 if rng.one_in(2) => shape.set_offset(rng.vector(1.0)),
            15 => shape.set_angle(rng.number(-4.0, 4.0)),
            16 => shape.set_fluid(rng.maybe(2, |rng| Fluid::new(rng.number(0.0, 3.0)))),
            _ => self.world.remove_shape(id),
        }
    }
}
