//! Stops bullets at moving and sleeping bodies, and at each other.

use std::ops::ControlFlow;

use super::deflect::{HitResponse, ROUNDS, respond_to_hit};
use super::fixed::{resolve_fixed_hits, sweep_against_fixed};
use super::hits::{SweepHit, SweepPair, find_hit, is_obstacle_light, keep_earliest_hits};
use super::input::ContinuousInput;
use super::sweep::ShapeSweep;
use super::travel::{offset_travel, truncate_travel};
use crate::broadphase::{Tree, TreeItem};
use crate::definition::Hooks;
use crate::math::{Rotation, Vec2, max, min};
use crate::parallel::Team;
use crate::storage::{Awake, Bodies, BodyFlags, ProxyFlags, ProxyHeader, Registry, grow};

/// The fewest proxies that are worth a task.
const GRAIN: usize = 256;

/// Memory for sweeping bullets.
#[derive(Default)]
pub(super) struct Bullets {
    /// What `paths` is built from.
    leaves: Vec<TreeItem>,
    /// The swept box of each proxy of a bullet.
    paths: Tree,
    /// What each task found.
    task_hits: Vec<Vec<SweepHit>>,
    redirected: Vec<Redirected>,
}

/// A bullet that has a new path, which has yet to be swept against the fixed shapes.
struct Redirected {
    row: u32,
    /// What is still to be added to its travel.
    offset: Vec2,
}

impl Bullets {
    /// Stops or deflects the bullets in these rows. `hits` is only memory to work in.
    pub fn resolve(
        &mut self,
        team: Team,
        input: &ContinuousInput,
        awake: &mut Awake,
        rows: &[u32],
        hits: &mut Vec<SweepHit>,
        hooks: &mut dyn Hooks,
    ) {
        for round in ROUNDS {
            self.find_hits(team, input, awake, rows, hits);
            let bodies = &mut awake.bodies;
            keep_earliest_hits(input.registry, bodies, hits, hooks);
            if hits.is_empty() {
                break;
            }
            // A response reads the obstacle's travel, so no travel is truncated until every hit has had its response.
            hits.retain(|hit| match respond_to_hit(input, bodies, hit, round) {
                HitResponse::Stop => true,
                HitResponse::SweepAgain => {
                    grow(&mut self.redirected).push(Redirected { row: hit.row, offset: Vec2::ZERO });
                    false
                }
            });
            self.stop_or_follow_obstacles(input.registry, bodies, hits);
            for hit in hits.drain(..) {
                truncate_travel(bodies, hit.row as usize, hit.time, input.params);
            }
            for Redirected { row, offset } in self.redirected.drain(..) {
                offset_travel(bodies, row as usize, offset, input.params);
                sweep_against_fixed(input, bodies, row as usize, hits);
            }
            resolve_fixed_hits(input, bodies, hits, hooks);
        }
    }

    /// Decides what becomes of each awake obstacle that was hit. Another bullet has a hit of its own already, and a
    /// light body is given one. Any other body goes on, and carries the bullet along so that the bullet stays outside
    /// it.
    fn stop_or_follow_obstacles(&mut self, registry: &Registry, bodies: &Bodies, hits: &mut Vec<SweepHit>) {
        for index in 0..hits.len() {
            let hit = hits[index];
            let Some(obstacle_row) = hit.obstacle_row(registry) else { continue };
            if bodies.flags[obstacle_row].contains(BodyFlags::BULLET) {
                continue;
            }
            let [bullet, obstacle] = hit.shapes;
            if is_obstacle_light(registry, hit.shapes) {
                grow(hits).push(SweepHit { row: obstacle_row as u32, shapes: [obstacle, bullet], ..hit });
                continue;
            }
            let travel = bodies.travel[obstacle_row];
            let time_left = 1.0 - hit.time;
            let center = ShapeSweep::awake(&registry.shapes[bullet], bodies, hit.row as usize).at(hit.time).center;
            let arm = center - (bodies.center_of_mass(obstacle_row) + travel.linear * hit.time);
            let by_rotation = Rotation::new(f64::from(travel.angular * time_left)).apply(arm) - arm;
            grow(&mut self.redirected)
                .push(Redirected { row: hit.row, offset: travel.linear * time_left + by_rotation });
        }
        // The hooks have allowed all these pairs already, and are not asked again.
        keep_earliest_hits(registry, bodies, hits, &mut ());
    }

    /// Adds the bullets' hits with sleeping and awake shapes. Bullets are few, so the tree holds their paths, and every
    /// awake shape looks itself up in that tree.
    fn find_hits(
        &mut self,
        team: Team,
        input: &ContinuousInput,
        awake: &Awake,
        rows: &[u32],
        hits: &mut Vec<SweepHit>,
    ) {
        let Awake { bodies, proxies, .. } = awake;
        let registry = input.registry;
        self.leaves.clear();
        for &row in rows {
            for shape in registry.shapes_of(bodies.slot[row as usize]) {
                let record = &registry.shapes[shape];
                if !record.def().enabled {
                    continue;
                }
                let mover = &ShapeSweep::awake(record, bodies, row as usize);
                let path = mover.bounds(&registry.box_space);
                grow(&mut self.leaves).push(TreeItem::new(
                    path,
                    record.proxy,
                    proxies.header[record.proxy as usize].shape_class,
                ));
                input.resting.sleeping.overlapping(&path, |node, lane| {
                    let sleeper = node.item(lane);
                    let obstacle = &ShapeSweep::resting(&registry.shapes[sleeper], registry);
                    hits.extend(find_bullet_hit(input, SweepPair { row, shapes: [shape, sleeper], mover, obstacle }));
                });
            }
        }
        self.paths.build(&mut self.leaves);
        let paths = &self.paths;
        let awake_hits = team.list(proxies.len(), GRAIN, &mut self.task_hits, |rows, hits| {
            for proxy in rows.filter(|&row| !proxies.header[row].flags.intersects(ProxyFlags::NOT_SWEPT)) {
                find_hits_on_proxy(input, awake, paths, proxy, hits);
            }
        });
        hits.extend_from_slice(awake_hits);
    }
}

/// Adds the hits of all bullets on one awake proxy.
fn find_hits_on_proxy(input: &ContinuousInput, awake: &Awake, paths: &Tree, proxy: usize, hits: &mut Vec<SweepHit>) {
    let Awake { bodies, proxies, .. } = awake;
    let target = &proxies.header[proxy];
    let travel = bodies.travel[target.body as usize];
    let mut swept = proxies.bounds[proxy];
    let rotation_bound = travel.angular.abs() * bodies.extent[target.body as usize].core_extent;
    swept.low += Vec2::new(min(travel.linear.x, 0.0), min(travel.linear.y, 0.0));
    swept.high += Vec2::new(max(travel.linear.x, 0.0), max(travel.linear.y, 0.0));

    let sweep_of =
        |header: &ProxyHeader| ShapeSweep::awake(&input.registry.shapes[header.shape], bodies, header.body as usize);
    let classes = input.registry.classes.meeting(&proxies.info[proxy].filter());
    _ = paths.search(&swept.grown(rotation_bound + input.params.slop), classes, &mut |bullet| {
        let bullet = &proxies.header[bullet as usize];
        if bullet.body != target.body {
            let (mover, obstacle) = (&sweep_of(bullet), &sweep_of(target));
            let pair = SweepPair { row: bullet.body, shapes: [bullet.shape, target.shape], mover, obstacle };
            hits.extend(find_bullet_hit(input, pair));
        }
        ControlFlow::Continue(())
    });
}

/// Deep overlaps and supporting contacts play a part only against fixed shapes.
fn find_bullet_hit(input: &ContinuousInput, pair: SweepPair) -> Option<SweepHit> {
    find_hit(input, pair, false, None)
}
