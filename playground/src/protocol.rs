//! The commands that the page sends, and their replies. `site/engine.js` has the same types.

use serde::Deserialize;
use serde_json::{Value, json};
use sweep2d::{Coloring, DrawOptions, Position};
use sweep2d_scenes::{Framing, MAX_FILE_BYTES, Scene, builtin};

use crate::frame::{self, Frame};
use crate::tape::{Input, Tape};

/// A scene is played ahead for framing, for as many steps as come to this many steps of one body.
const FORESIGHT: u64 = 200_000;

/// The page only ever shows an error's words.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Command {
    Catalog,
    Builtin { name: String },
    Status,
    Step,
    Seek { step: u64 },
    Grab { at: [f64; 2], reach: f32 },
    Drag { to: [f64; 2] },
    Release,
    Set { gravity: [f32; 2], substeps: u32, contact_hertz: f32, sleep: bool, continuous: bool },
    Draw { center: [f64; 2], scale: f64, size: [f64; 2], layers: Vec<String>, coloring: String },
}

#[derive(Default)]
pub struct Server {
    tape: Option<Tape>,
    frame: Frame,
}

impl Server {
    pub fn open(&mut self, file: &[u8]) -> Outcome<Value> {
        self.start(&Scene::read(file)?)
    }

    /// A scene that is refused leaves the old one in play.
    fn start(&mut self, scene: &Scene) -> Outcome<Value> {
        let tape = Tape::new(scene)?;
        let (mut framing, mut ahead) = (Framing::new(tape.world()), tape.run().clone());
        let mut work = 0;
        while work < FORESIGHT && ahead.world().step_count() <= scene.steps {
            framing.include(ahead.world());
            ahead.step()?;
            work += 10 + ahead.world().body_count() as u64;
        }
        self.tape = Some(tape);
        Ok(json!({"view": framing.view().map(|corner| [corner.x, corner.y])}))
    }

    pub fn ask(&mut self, request: &[u8]) -> Outcome<Value> {
        let tape = self.tape.as_mut().ok_or("no scene is open");
        Ok(match serde_json::from_slice(request)? {
            Command::Catalog => catalog(),
            Command::Builtin { name } => {
                self.start(&builtin::find(&name).ok_or("there is no built-in scene of this name")?)?
            }
            Command::Status => status(tape?),
            Command::Step => {
                let tape = tape?;
                tape.step()?;
                tape.world().stats().stages().map(|(name, time)| json!([name, time.as_secs_f64() * 1e3])).collect()
            }
            Command::Seek { step } => tape?.seek(step).map(|()| Value::Null)?,
            Command::Grab { at, reach } => tape?.input(Input::Grab(at.into(), reach))?.into(),
            Command::Drag { to } => tape?.input(Input::Drag(to.into()))?.into(),
            Command::Release => tape?.input(Input::Release)?.into(),
            Command::Set { gravity, substeps, contact_hertz, sleep, continuous } => {
                let tape = tape?;
                let settings = tape.world().settings().gravity(gravity).substeps(substeps).contact_hertz(contact_hertz);
                tape.input(Input::Settings(settings.sleep(sleep).continuous(continuous)))?.into()
            }
            Command::Draw { center, scale, size, layers, coloring } => {
                let (tape, center) = (tape?, Position::from(center));
                let [x, y] = size.map(|side| 0.5 * side / scale);
                let options =
                    options(&layers, &coloring).view([center.x - x, center.y - y], [center.x + x, center.y + y]);
                self.frame.begin(center, scale);
                tape.world().draw(&options, &mut self.frame);
                if let Some(hand) = tape.hand() {
                    self.frame.hand(hand);
                }
                let (marks, texels) = self.frame.finish();
                json!({"marks": marks, "address": texels.as_ptr().addr(), "texels": texels.len(), "width": frame::WIDTH})
            }
        })
    }
}

fn catalog() -> Value {
    let entry = |scene: &builtin::Builtin| json!({"name": scene.name, "group": format!("{:?}", scene.group), "about": scene.about});
    json!({"scenes": builtin::ALL.iter().map(entry).collect::<Value>(), "max_file_bytes": MAX_FILE_BYTES})
}

fn options(layers: &[String], coloring: &str) -> DrawOptions {
    let has = |name| layers.iter().any(|layer| layer == name);
    DrawOptions::new()
        .shapes(has("shapes"))
        .joints(has("joints"))
        .contacts(has("contacts"))
        .bounds(has("bounds"))
        .strips(has("strips"))
        .coloring(match coloring {
            "island" => Coloring::Island,
            "body" => Coloring::Body,
            _ => Coloring::State,
        })
}

fn status(tape: &Tape) -> Value {
    let world = tape.world();
    let (stats, settings, gravity) = (world.stats(), world.settings(), world.gravity());
    json!({
        "step": world.step_count(),
        "first": tape.range().start(),
        "last": tape.range().end(),
        "hash": format!("{:016x}", world.hash()),
        "edited": tape.is_edited(),
        "dt": settings.dt,
        "length_unit": settings.length_unit,
        "counts": {
            "bodies": world.body_count(),
            "awake": stats.awake_bodies,
            "islands": stats.islands,
            "pairs": stats.pairs,
            "contacts": stats.contacts,
            "joints": stats.joints,
        },
        "settings": {
            "gravity": [gravity.x, gravity.y],
            "substeps": settings.substeps,
            "contact_hertz": settings.contact_hertz,
            "sleep": settings.sleep,
            "continuous": settings.continuous,
        },
    })
}
