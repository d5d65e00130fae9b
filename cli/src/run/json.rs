//! `run --json`: one object a line.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use sweep2d::{BodyId, BodyRef, JointId, ShapeId, ShapePair, Vec2, World};
use sweep2d_scenes::{Query, QueryReport, Run};

use super::report::Report;
use crate::messages;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    Begin {
        step: u64,
        a: Option<&'a str>,
        b: Option<&'a str>,
    },
    End {
        step: u64,
        a: Option<&'a str>,
        b: Option<&'a str>,
    },
    Break {
        step: u64,
        joint: Option<&'a str>,
    },
    Ray {
        step: u64,
        body: Option<&'a str>,
        distance: Option<f32>,
        normal: Option<[f32; 2]>,
    },
    Cast(QueryHitLine<'a>),
    Closest(QueryHitLine<'a>),
    Point {
        step: u64,
        bodies: Vec<Option<&'a str>>,
    },
    Overlap {
        step: u64,
        bodies: Vec<Option<&'a str>>,
    },
    Hit {
        step: u64,
        a: Option<&'a str>,
        b: Option<&'a str>,
        point: [f64; 2],
        normal: [f32; 2],
        speed: f32,
        impulse: f32,
    },
    State {
        step: u64,
        hash: String,
        bodies: Vec<BodyState<'a>>,
    },
    Summary {
        steps: u64,
        hash: String,
        threads: usize,
        simd: &'a str,
        step_ms: &'a [f64],
    },
}

#[derive(Serialize)]
struct QueryHitLine<'a> {
    step: u64,
    body: Option<&'a str>,
    distance: Option<f32>,
    normal: Option<[f32; 2]>,
    point: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct BodyState<'a> {
    name: Option<&'a str>,
    position: [f64; 2],
    angle: f64,
    velocity: [f32; 2],
    spin: f32,
    asleep: bool,
    mass: f32,
    inertia: f32,
}

/// A world whose bodies and joints have names: a run or a replay.
pub trait NamedWorld {
    fn world(&self) -> &World;
    /// The bodies that are in the world, in order of creation.
    fn bodies(&self) -> impl Iterator<Item = (Option<&str>, BodyRef<'_>)>;
    fn body_name(&self, id: BodyId) -> Option<&str>;
    fn joint_name(&self, id: JointId) -> Option<&str>;
}

impl NamedWorld for Run {
    fn world(&self) -> &World {
        self.world()
    }

    fn bodies(&self) -> impl Iterator<Item = (Option<&str>, BodyRef<'_>)> {
        self.bodies()
    }

    fn body_name(&self, id: BodyId) -> Option<&str> {
        self.body_name(id)
    }

    fn joint_name(&self, id: JointId) -> Option<&str> {
        self.joint_name(id)
    }
}

pub struct JsonLines<W> {
    out: W,
    pub print_hits: bool,
    step_ms: Vec<f64>,
    /// The pairs that have begun and not ended.
    touching: HashSet<[ShapeId; 2]>,
}

impl<W: Write> JsonLines<W> {
    /// If the world has stepped before, its touching pairs count as begun.
    pub fn new(out: W, world: &World) -> Self {
        let mut touching = HashSet::new();
        if world.step_count() > 0 {
            for body in world.bodies() {
                touching.extend(body.contacts().map(|contact| [contact.shape.shape, contact.other.shape]));
                for shape in body.shapes() {
                    let visitors = world.sensor_overlaps(shape).into_iter().flatten();
                    touching.extend(visitors.map(|visitor| [shape, visitor.shape]));
                }
            }
        }
        Self { out, print_hits: false, step_ms: Vec::new(), touching }
    }

    fn print_state(&mut self, run: &impl NamedWorld) -> io::Result<()> {
        let bodies = run.bodies().map(|(name, body)| BodyState {
            name,
            position: [body.position().x, body.position().y],
            angle: body.angle(),
            velocity: to_array(body.velocity()),
            spin: body.spin(),
            asleep: body.is_asleep(),
            mass: body.mass(),
            inertia: body.inertia(),
        });
        print(&mut self.out, &Line::State { step: run.world().step_count(), hash: hash(run), bodies: bodies.collect() })
    }

    /// Prints the events of the last step, and keeps its `time` for the summary.
    pub fn print_events(&mut self, run: &impl NamedWorld, time: Duration) -> io::Result<()> {
        self.step_ms.push(time.as_nanos() as f64 / 1e6);
        let step = run.world().step_count();
        self.print_begins_and_ends(run)?;
        if self.print_hits {
            for hit in run.world().events().hits() {
                let line = Line::Hit {
                    step,
                    a: run.body_name(hit.a.body),
                    b: run.body_name(hit.b.body),
                    point: [hit.point.x, hit.point.y],
                    normal: to_array(hit.normal),
                    speed: hit.speed,
                    impulse: hit.impulse,
                };
                print(&mut self.out, &line)?;
            }
        }
        for broken in run.world().events().broken_joints() {
            print(&mut self.out, &Line::Break { step, joint: run.joint_name(broken.joint) })?;
        }
        // Flush, so that a program that reads a slow run sees each step as soon as it ends.
        self.out.flush()
    }

    /// Prints the last state, and the summary.
    pub fn print_summary(&mut self, run: &impl NamedWorld) -> io::Result<()> {
        self.print_state(run)?;
        let summary = Line::Summary {
            steps: run.world().step_count(),
            hash: hash(run),
            threads: rayon::current_num_threads(),
            simd: run.world().simd_name(),
            step_ms: &self.step_ms,
        };
        print(&mut self.out, &summary)
    }

    /// Prints the step's begin and end events, so that for each pair they alternate. In one step a pair can end and then
    /// begin again, or begin and then end, as when a bullet crosses a sensor.
    fn print_begins_and_ends(&mut self, run: &impl NamedWorld) -> io::Result<()> {
        let step = run.world().step_count();
        let events = run.world().events();
        let shapes = |pair: &ShapePair| [pair.a.shape, pair.b.shape];
        let ends = events.contact_ends().iter().chain(events.sensor_ends());
        let begins: Vec<&ShapePair> = events.contact_begins().iter().chain(events.sensor_begins()).collect();
        let begun: HashSet<[ShapeId; 2]> = begins.iter().map(|pair| shapes(pair)).collect();
        // An end comes after the begins only if its pair was not touching before this step, and began in it.
        let (early_ends, late_ends): (Vec<&ShapePair>, Vec<&ShapePair>) =
            ends.partition(|pair| self.touching.remove(&shapes(pair)) || !begun.contains(&shapes(pair)));
        for (pairs, is_begin) in [(early_ends, false), (begins, true), (late_ends, false)] {
            for pair in pairs {
                let [a, b] = [pair.a, pair.b].map(|shape| run.body_name(shape.body));
                if is_begin {
                    self.touching.insert(shapes(pair));
                    print(&mut self.out, &Line::Begin { step, a, b })?;
                } else {
                    self.touching.remove(&shapes(pair));
                    print(&mut self.out, &Line::End { step, a, b })?;
                }
            }
        }
        Ok(())
    }
}

/// JSON escapes only the control characters below U+0020. This escapes the others too, to the same value.
struct EscapeControls;

impl serde_json::ser::Formatter for EscapeControls {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, control)) = text.char_indices().find(|&(_, character)| messages::is_control(character)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

fn print(out: &mut impl Write, line: &Line) -> io::Result<()> {
    line.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, EscapeControls))?;
    out.write_all(b"\n")
}

fn hash(run: &impl NamedWorld) -> String {
    format!("{:016x}", run.world().hash())
}

fn to_array(vector: Vec2) -> [f32; 2] {
    [vector.x, vector.y]
}

impl<W: Write> Report for JsonLines<W> {
    fn state(&mut self, run: &Run) -> io::Result<()> {
        self.print_state(run)
    }

    fn step(&mut self, run: &Run, queries: &[QueryReport], time: Duration) -> io::Result<()> {
        for &QueryReport { step, query, hit, ref shapes, .. } in queries {
            let body = hit.and_then(|hit| run.body_name(hit.target.body));
            let (distance, normal) = hit.map(|hit| (hit.distance, to_array(hit.normal))).unzip();
            let found = QueryHitLine { step, body, distance, normal, point: hit.map(|hit| [hit.point.x, hit.point.y]) };
            let bodies = shapes.chunk_by(|a, b| a.body == b.body).map(|group| run.body_name(group[0].body)).collect();
            let line = match query {
                Query::Ray => Line::Ray { step, body, distance, normal },
                Query::Cast => Line::Cast(found),
                Query::Closest => Line::Closest(found),
                Query::Point => Line::Point { step, bodies },
                Query::Overlap => Line::Overlap { step, bodies },
                _ => return Err(io::Error::other(format!("{query:?} has no form in JSON"))),
            };
            print(&mut self.out, &line)?;
        }
        self.print_events(run, time)
    }

    fn finish(&mut self, run: &Run) -> io::Result<()> {
        self.print_summary(run)
    }
}
