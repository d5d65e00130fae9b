//! Every key of a scene file, with the reader of its value. A key has the name of its field.

use sweep2d::limits::{MAX_KEY, MAX_SUBSTEPS};

use super::node::{Node, Object, Read};
use super::output::{Fields, Json, object};
use super::tables::{Kinds, Record, kinds, optional_keys, record};
use super::values::*;
use crate::model::*;

optional_keys!(Settings {
    gravity: maybe(point),
    dt: positive,
    substeps: whole(1..=MAX_SUBSTEPS),
    sleep: flag,
    bounce_threshold: maybe(not_negative),
    length_unit: positive,
    contact_hertz: maybe(positive),
    contact_damping: maybe(not_negative),
    push_speed: maybe(not_negative),
    contact_margin: maybe(positive),
    joint_hertz: maybe(positive),
    joint_damping: maybe(not_negative),
    hit_speed: maybe(not_negative),
    sleep_speed: maybe(not_negative),
    sleep_time: maybe(not_negative),
    max_speed: maybe(positive),
    max_spin: maybe(positive),
    continuous: flag,
    friction_mixing: named,
    restitution_mixing: named,
});

optional_keys!(Body {
    name: maybe(text),
    key: maybe(whole(0..=MAX_KEY)),
    kind: named,
    position: point,
    angle: number,
    velocity: point,
    spin: number,
    linear_damping: not_negative,
    angular_damping: not_negative,
    gravity_scale: number,
    lock_rotation: flag,
    bullet: flag,
    asleep: flag,
    can_sleep: flag,
    enabled: flag,
    frozen: flag,
    mass: maybe(positive),
    inertia: maybe(positive),
    center_of_mass: maybe(point),
    user_data: unsigned,
    shapes: list(shape),
});

optional_keys!(Shape {
    offset: point,
    angle: number,
    density: not_negative,
    friction: not_negative,
    restitution: not_negative,
    category: unsigned,
    mask: unsigned,
    group: whole(i32::MIN..=i32::MAX),
    sensor: flag,
    events: flag,
    surface_speed: number,
    one_way: maybe(direction),
    rolling_resistance: not_negative,
    fluid: maybe(record),
    hooks: flag,
    enabled: flag,
    user_data: unsigned,
});

optional_keys!(Fluid { density: not_negative, drag: not_negative, flow: point });

kinds!(Geometry, "kind", "shape kind",
    "circle" => Circle { radius: positive },
    "box" => Box { size: pair("two numbers, [width, height]", positive), radius: not_negative => 0.0 },
    "polygon" => Polygon { points: list(point), radius: not_negative => 0.0 },
    "capsule" => Capsule { points: two_points, radius: positive },
    "segment" => Segment { points: two_points, one_sided: flag => false },
    "chain" => Chain { points: list(point), closed: flag => false, one_sided: flag => false },
    "concave" => Concave { points: list(point) },
);

optional_keys!(Joint {
    name: maybe(text),
    key: maybe(whole(0..=MAX_KEY)),
    anchor_a: point,
    anchor_b: point,
    collide: flag,
    break_force: maybe(not_negative),
    break_torque: maybe(not_negative),
    user_data: unsigned,
});

kinds!(JointKind, "kind", "joint kind",
    "revolute" => Revolute { limits: maybe(limits) => None, motor: maybe(motor) => None, spring: maybe(spring) => None },
    "prismatic" => Prismatic {
        axis: direction,
        limits: maybe(limits) => None,
        motor: maybe(motor) => None,
        spring: maybe(spring) => None,
        angle: maybe(number) => None,
    },
    "wheel" => Wheel {
        axis: direction,
        limits: maybe(limits) => None,
        motor: maybe(motor) => None,
        spring: maybe(spring) => None,
    },
    "distance" => Distance {
        length: maybe(not_negative) => None,
        limits: maybe(limits) => None,
        motor: maybe(motor) => None,
        spring: maybe(spring) => None,
    },
    "weld" => Weld { angle: maybe(number) => None, spring: maybe(spring) => None },
    "motor" => Motor {
        velocity: point => [0.0; 2],
        spin: number => 0.0,
        max_force: not_negative,
        max_torque: not_negative,
        angle: maybe(number) => None,
        spring: maybe(spring) => None,
    },
    "gear" => Gear { ratio: number, angle: maybe(number) => None, spring: maybe(spring) => None },
    "pulley" => Pulley { ground_a: point, ground_b: point, ratio: positive => 1.0, length: maybe(not_negative) => None },
);

optional_keys!(Change {
    position: maybe(point),
    angle: maybe(number),
    velocity: maybe(point),
    spin: maybe(number),
    mask: maybe(unsigned),
    motor_speed: maybe(number),
    kind: maybe(named),
    enabled: maybe(flag),
    frozen: maybe(flag),
    limits: maybe(fitting(limits)),
    spring: maybe(fitting(spring)),
});

optional_keys!(Sight { mask: unsigned, sensors: flag, skip_inside: flag });

optional_keys!(Character {
    up: direction,
    top_down: flag,
    max_slope: maybe(not_negative),
    step_height: maybe(not_negative),
    snap_distance: maybe(not_negative),
    skin: maybe(positive),
    push_force: maybe(not_negative),
    weight: not_negative,
    drop_through: flag,
});

kinds!(Verb, "do", "action",
    "add" => Add { bodies: list(record) => Vec::new(), joints: list(joint) => Vec::new() },
    "remove" => Remove { name: text },
    "set" => Set { name: text } + change: Change,
    "impulse" => Impulse { name: text, impulse: point, point: maybe(point) => None },
    "gravity" => Gravity { gravity: point },
    "ray" => Ray { from: point, to: point } + sight: Sight,
    "cast" => Cast { shape: boxed_shape, from: point, to: point } + sight: Sight,
    "point" => Point { point: point } + sight: Sight,
    "overlap" => Overlap { shape: boxed_shape, position: point } + sight: Sight,
    "closest" => Closest { point: point, max_distance: maybe(not_negative) => None } + sight: Sight,
    "explode" => Explode {
        center: point,
        radius: not_negative,
        strength: number,
        falloff: not_negative => 0.0,
        mask: unsigned => u64::MAX,
    },
    "force" => Force {
        name: text,
        force: point => [0.0; 2],
        point: maybe(point) => None,
        torque: number => 0.0,
        steps: duration => 1,
    },
    "target" => Target { name: text, position: maybe(point) => None, angle: maybe(number) => None, steps: duration => 1 },
    "walk" => Walk { name: text, velocity: point, steps: duration => 1 } + character: Character,
    "drop" => Drop { name: text },
    "shape" => Shape {
        name: text,
        index: maybe(whole(0..=u32::MAX)) => None,
        enabled: maybe(flag) => None,
        scale: maybe(positive) => None,
        mirror: flag => false,
    },
);

optional_keys!(Scene { world: record, joints: list(joint), actions: list(action), steps: unsigned });

pub(super) fn scene(node: Node) -> Read<Scene> {
    let object = node.object()?;
    // Before the keys, since a newer file may have ones that are unknown here.
    if let Some(version) = object.get("version") {
        whole(1..=1)(version)
            .map_err(|_| version.expected("the number 1, the only version that this release reads"))?;
    }
    object.allow(&[&["version", "bodies"], Scene::KEYS])?;
    let mut scene = Scene { bodies: list(record)(object.require("bodies")?)?, ..Scene::default() };
    scene.read_keys(&object).map(|()| scene)
}

fn shape(node: Node) -> Read<Shape> {
    let object = node.object()?;
    let mut shape = Shape::new(Geometry::read(&object, [Shape::KEYS, &[]])?);
    shape.read_keys(&object).map(|()| shape)
}

fn boxed_shape(node: Node) -> Read<Box<Shape>> {
    shape(node).map(Box::new)
}

fn duration(node: Node) -> Read<u64> {
    whole(1..=u64::MAX)(node)
}

fn fitting<T>(read: impl Fn(Node) -> Read<T>) -> impl Fn(Node) -> Read<Fitting<T>> {
    move |node| if node.0 == "false" { Ok(Fitting::Off) } else { read(node).map(Fitting::On) }
}

fn joint(node: Node) -> Read<Joint> {
    let object = node.object()?;
    let kind = JointKind::read(&object, [Joint::KEYS, &["a", "b"]])?;
    let mut joint = Joint::new(kind, text(object.require("a")?)?, text(object.require("b")?)?);
    joint.read_keys(&object).map(|()| joint)
}

fn action(node: Node) -> Read<Action> {
    let object = node.object()?;
    let verb = Verb::read(&object, [&["after"], &[]])?;
    Ok(Action { after: unsigned(object.require("after")?)?, verb })
}

fn motor(node: Node) -> Read<Motor> {
    let object = node.object()?;
    object.allow(&[&["speed", "max"]])?;
    Ok(Motor { speed: number(object.require("speed")?)?, max: not_negative(object.require("max")?)? })
}

fn spring(node: Node) -> Read<Spring> {
    let object = node.object()?;
    object.allow(&[&["hertz", "damping", "target"]])?;
    Ok(Spring {
        hertz: not_negative(object.require("hertz")?)?,
        damping: not_negative(object.require("damping")?)?,
        target: object.get("target").map_or(Ok(0.0), number)?,
    })
}

/// An enum that is written as one word.
trait Named: Copy + PartialEq + 'static {
    const WHAT: &str;
    const NAMES: &[&str];
    /// In the order of the names.
    const VALUES: &[Self];
}

fn named<T: Named>(node: Node) -> Read<T> {
    word(node, T::WHAT, T::NAMES).map(|index| T::VALUES[index])
}

impl Named for BodyKind {
    const WHAT: &str = "body kind";
    const NAMES: &[&str] = &["dynamic", "static", "kinematic"];
    const VALUES: &[Self] = &[Self::Dynamic, Self::Static, Self::Kinematic];
}

impl Named for Mixing {
    const WHAT: &str = "mixing rule";
    const NAMES: &[&str] = &["geometric_mean", "average", "min", "max", "multiply"];
    const VALUES: &[Self] = &[Self::GeometricMean, Self::Average, Self::Min, Self::Max, Self::Multiply];
}

impl<T: Named> Json for T {
    fn write(&self, out: &mut String) {
        T::VALUES.iter().position(|value| value == self).map(|index| T::NAMES[index].to_owned()).write(out);
    }
}

impl Json for Fluid {
    fn write(&self, out: &mut String) {
        object(out, |fields| self.write_keys(&Self::default(), fields));
    }
}

impl Json for Settings {
    fn write(&self, out: &mut String) {
        object(out, |fields| self.write_keys(&Self::default(), fields));
    }
}

impl Json for Body {
    fn write(&self, out: &mut String) {
        object(out, |fields| self.write_keys(&Self::default(), fields));
    }
}

impl Json for Shape {
    fn write(&self, out: &mut String) {
        object(out, |fields| {
            self.geometry.write_variant(fields);
            self.write_keys(&Self::new(Geometry::Circle { radius: 1.0 }), fields);
        });
    }
}

impl Json for Box<Shape> {
    fn write(&self, out: &mut String) {
        Shape::write(self, out);
    }
}

impl<T: Json> Json for Fitting<T> {
    fn write(&self, out: &mut String) {
        match self {
            Self::Off => false.write(out),
            Self::On(part) => part.write(out),
        }
    }
}

impl Json for Joint {
    fn write(&self, out: &mut String) {
        object(out, |fields| {
            self.kind.write_variant(fields);
            fields.put("a", &self.a);
            fields.put("b", &self.b);
            self.write_keys(&Self::new(self.kind.clone(), "", ""), fields);
        });
    }
}

impl Json for Action {
    fn write(&self, out: &mut String) {
        object(out, |fields| {
            fields.put("after", &self.after);
            self.verb.write_variant(fields);
        });
    }
}

impl Json for Motor {
    fn write(&self, out: &mut String) {
        object(out, |fields| {
            fields.put("speed", &self.speed);
            fields.put("max", &self.max);
        });
    }
}

impl Json for Spring {
    fn write(&self, out: &mut String) {
        object(out, |fields| {
            fields.put("hertz", &self.hertz);
            fields.put("damping", &self.damping);
            fields.put_unless("target", &self.target, &0.0);
        });
    }
}
