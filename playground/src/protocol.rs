//! The commands that the page sends, and their replies. `site/engine.js` has the same types.

use serde::Deserialize;
use serde_json::{Value, json};
use sweep2d::{Coloring, DrawOptions, Position};
use sweep2d_scenes::{Framing, MAX_FILE_BYTES, Scene, builtin};

use crate::draw_list::{self, DrawList};
use crate::history::{History, Input, Result};

/// A new scene is simulated ahead to choose the camera's view. This bounds that work, in bodies times steps.
const LOOKAHEAD_BUDGET: u64 = 200_000;

/// The fixed cost of a step, counted as this many bodies.
const STEP_OVERHEAD: u64 = 10;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Command {
    Catalog,
    Builtin { name: String },
    Status,
    Step,
    Seek { step: u64 },
    Grab { at: [f64; 2], max_distance: f32 },
    Drag { to: [f64; 2] },
    Release,
    Set { gravity: [f32; 2], substeps: u32, contact_hertz: f32, sleep: bool, continuous: bool },
    Draw { center: [f64; 2], scale: f64, size: [f64; 2], layers: Vec<String>, coloring: String },
}

#[derive(Default)]
pub struct Server {
    history: Option<History>,
    draw_list: DrawList,
}

impl Server {
    pub fn open(&mut self, file: &[u8]) -> Result<Value> {
        self.start(&Scene::read(file)?)
    }

    /// Starts a scene. If it is refused, the previous scene stays open.
    fn start(&mut self, scene: &Scene) -> Result<Value> {
        let history = History::new(scene)?;
        let mut framing = Framing::new(history.world());
        let mut ahead = history.run().clone();
        let mut work = 0;
        while work < LOOKAHEAD_BUDGET && ahead.world().step_count() <= scene.steps {
            framing.include(ahead.world());
            ahead.step()?;
            work += STEP_OVERHEAD + ahead.world().body_count() as u64;
        }
        self.history = Some(history);
        Ok(json!({"view": framing.view().map(|corner| [corner.x, corner.y])}))
    }

    pub fn execute(&mut self, request: &[u8]) -> Result<Value> {
        let history = self.history.as_mut().ok_or("no scene is open");
        Ok(match serde_json::from_slice(request)? {
            Command::Catalog => catalog(),
            Command::Builtin { name } => {
                self.start(&builtin::find(&name).ok_or("there is no built-in scene of this name")?)?
            }
            Command::Status => status(history?),
            Command::Step => {
                let history = history?;
                history.step()?;
                history.world().stats().stages().map(|(name, time)| json!([name, time.as_secs_f64() * 1e3])).collect()
            }
            Command::Seek { step } => history?.seek(step).map(|()| Value::Null)?,
            Command::Grab { at, max_distance } => history?.input(Input::Grab(at.into(), max_distance))?.into(),
            Command::Drag { to } => history?.input(Input::Drag(to.into()))?.into(),
            Command::Release => history?.input(Input::Release)?.into(),
            Command::Set { gravity, substeps, contact_hertz, sleep, continuous } => {
                let history = history?;
                let settings =
                    history.world().settings().gravity(gravity).substeps(substeps).contact_hertz(contact_hertz);
                history.input(Input::Settings(settings.sleep(sleep).continuous(continuous)))?.into()
            }
            Command::Draw { center, scale, size, layers, coloring } => {
                let history = history?;
                let center = Position::from(center);
                let [x, y] = size.map(|side| 0.5 * side / scale);
                let options =
                    options(&layers, &coloring).view([center.x - x, center.y - y], [center.x + x, center.y + y]);
                self.draw_list.begin(center, scale);
                history.world().draw(&options, &mut self.draw_list);
                if let Some(points) = history.grab_points() {
                    self.draw_list.grab(points);
                }
                let (quads, texels) = self.draw_list.finish();
                let address = texels.as_ptr().addr();
                json!({"quads": quads, "address": address, "texels": texels.len(), "width": draw_list::WIDTH})
            }
        })
    }
}

fn catalog() -> Value {
    let entry = |scene: &builtin::Builtin| {
        let group = format!("{:?}", scene.group);
        json!({"name": scene.name, "group": group, "about": scene.about})
    };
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

fn status(history: &History) -> Value {
    let world = history.world();
    let stats = world.stats();
    let settings = world.settings();
    let gravity = world.gravity();
    json!({
        "step": world.step_count(),
        "first": history.range().start(),
        "last": history.range().end(),
        "hash": format!("{:016x}", world.hash()),
        "edited": history.is_edited(),
        "dt": settings.dt,
        "length_unit": settings.length_unit,
        "counts": {
            "bodies": world.body_count(),
            "awake": stats.awake_bodies,
            "exact": stats.exact_bodies,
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
