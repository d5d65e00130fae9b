//! Stops bullets at moving and sleeping bodies, and at each other.

use super::{ContinuousInput, GRAIN, Stop, Sweep, cut, shift};
use crate::broadphase::{Entry, Tree};
use crate::definition::Hooks;
use crate::math::{Rotation, Vec2, max, min};
use crate::parallel::Team;
use crate::storage::{Awake, Bodies, BodyFlags, Proxies, ProxyFlags, Travel, grow};

/// Stopping one bullet can put it in the way of another, so the search is repeated up to this many times.
const ROUNDS: usize = 4;

/// Memory for sweeping bullets.
#[derive(Default)]
pub(super) struct Bullets {
    /// The rows of the awake bullets.
    pub rows: Vec<u32>,
    entries: Vec<Entry>,
    /// The paths of their proxies.
    paths: Tree,
    found: Vec<Vec<Stop>>,
    carried: Vec<(u32, Vec2)>,
}

impl Bullets {
    pub fn stop(
        &mut self,
        team: Team,
        obstacles: ContinuousInput,
        awake: &mut Awake,
        stops: &mut Vec<Stop>,
        hooks: &mut dyn Hooks,
    ) {
        for round in 1..=ROUNDS {
            self.find(team, obstacles, awake, stops);
            let bodies = &mut awake.bodies;
            obstacles.keep_first(bodies, stops, hooks);
            if stops.is_empty() {
                break;
            }
            stops.retain(|stop| {
                let Some(normal) = stop.heart else { return true };
                obstacles.deflect(bodies, stop, normal);
                if round < ROUNDS {
                    obstacles.lead_aside(bodies, stop, normal);
                    // Its new path is swept against the fixed shapes below.
                    grow(&mut self.carried).push((stop.row, Vec2::ZERO));
                }
                round == ROUNDS
            });
            self.answer(obstacles, bodies, stops);
            stops.drain(..).for_each(|stop| cut(bodies, stop.row as usize, stop.time, obstacles.params));
            for (row, by) in self.carried.drain(..) {
                shift(bodies, row as usize, by, obstacles.params);
                obstacles.sweep_fixed(bodies, row as usize, stops);
            }
            obstacles.cut_short(bodies, stops, hooks);
        }
    }

    /// Decides what becomes of the awake bodies that were hit. A bullet has a stop of its own, and a light body gets one.
    /// Any other goes on, and takes the bullet along so that it stays in front.
    fn answer(&mut self, obstacles: ContinuousInput, bodies: &Bodies, stops: &mut Vec<Stop>) {
        for index in 0..stops.len() {
            let stop @ Stop { shapes: [own, other], time, .. } = stops[index];
            let hit = obstacles.obstacle_row(&stop).filter(|&row| !bodies.flags[row].contains(BodyFlags::BULLET));
            let Some(row) = hit else { continue };
            if obstacles.gives_way(stop.shapes) {
                grow(stops).push(Stop { row: row as u32, shapes: [other, own], ..stop });
                continue;
            }
            let Travel { linear: Vec2 { x, y }, angular: turn, .. } = bodies.travel[row];
            let sweep = Sweep::ahead(&obstacles.registry.shapes[own], bodies, stop.row as usize);
            let arm = sweep.at(time).center - (bodies.center_of_mass(row) + Vec2::new(x, y) * time);
            let swung = Rotation::new(f64::from(turn * (1.0 - time))).apply(arm) - arm;
            grow(&mut self.carried).push((stop.row, Vec2::new(x, y) * (1.0 - time) + swung));
        }
        // The hooks have allowed these already.
        obstacles.keep_first(bodies, stops, &mut ());
    }

    /// Bullets are few, so the tree is of their paths, and every awake shape looks itself up in it.
    fn find(&mut self, team: Team, obstacles: ContinuousInput, awake: &Awake, stops: &mut Vec<Stop>) {
        let (Awake { bodies, proxies, .. }, registry) = (awake, obstacles.registry);
        self.entries.clear();
        for &row in &self.rows {
            for shape in
                registry.shapes_of(bodies.slot[row as usize]).filter(|&shape| registry.shapes[shape].def().enabled)
            {
                let mover = Sweep::ahead(&registry.shapes[shape], bodies, row as usize);
                grow(&mut self.entries).push(Entry::new(mover.bounds(), registry.shapes[shape].proxy));
                obstacles.resting.sleeping.overlapping(&mover.bounds(), |node, lane| {
                    let sleeper = Sweep::resting(&registry.shapes[node.item(lane)], registry);
                    stops.extend(obstacles.stop(row, [shape, node.item(lane)], [&mover, &sleeper], false, || None));
                });
            }
        }
        self.paths.build(&mut self.entries);
        let paths = &self.paths;
        let found = team.list(proxies.len(), GRAIN, &mut self.found, |rows, found| {
            for row in rows.filter(|&row| !proxies.header[row].flags.intersects(ProxyFlags::NOT_SWEPT)) {
                sweep_proxy(obstacles, bodies, proxies, paths, row, found);
            }
        });
        stops.extend_from_slice(found);
    }
}

fn sweep_proxy(
    obstacles: ContinuousInput,
    bodies: &Bodies,
    proxies: &Proxies,
    paths: &Tree,
    row: usize,
    found: &mut Vec<Stop>,
) {
    let (link, frame, mut path) = (&proxies.header[row], &proxies.placement[row], proxies.bounds[row]);
    let Travel { linear: Vec2 { x, y }, angular: turn, .. } = bodies.travel[link.body as usize];
    let swing = turn.abs() * (frame.arm.length() + path.size().length());
    path.low += Vec2::new(min(x, 0.0), min(y, 0.0));
    path.high += Vec2::new(max(x, 0.0), max(y, 0.0));
    paths.overlapping(&path.grown(swing + obstacles.params.slop), |node, lane| {
        let bullet = &proxies.header[node.item(lane) as usize];
        if bullet.body != link.body {
            let [mover, obstacle] = [bullet, link]
                .map(|link| Sweep::ahead(&obstacles.registry.shapes[link.shape], bodies, link.body as usize));
            found.extend(obstacles.stop(bullet.body, [bullet.shape, link.shape], [&mover, &obstacle], false, || None));
        }
    });
}
