//! Finds the hits between ordinary bodies, awake or asleep, that close on each other fast.

use super::hits::is_on_solid_side;
use super::impact::{UNSWEPT_DEPTH_SHARE, closing_impact};
use super::input::ContinuousInput;
use super::meeting::{ClosingHit, Meetings, leader_by_weight};
use super::pace::{Pace, any_strays_from, first_translation, is_long};
use super::pace_tree::{LEAF_GRAIN, PaceTree};
use super::sweep::ShapeSweep;
use crate::definition::Hooks;
use crate::math::{CompactSort, Vec2, clamp, inverse, min};
use crate::parallel::Team;
use crate::simd::{Backend, kernel};
use crate::storage::{
    Awake, AwakeCollider, Bodies, BodySet, ProxyFlags, SHORT, StoredCollider, Travel, grow, may_form_contact,
    resize_scratch,
};

/// The fewest bodies or proxies that are worth a task.
const GRAIN: usize = 512;

/// What [`UNSWEPT_DEPTH_SHARE`] falls to for a fast pair that is fully elastic. A graze that is missed loses more the
/// bouncier it is, as in a thin cut at pool.
const ELASTIC_DEPTH_SHARE: f32 = 0.05;

/// A heavy body that can no longer push a light one along is stopped only when it has sunk in by this share of the sum
/// of their least extents. It then keeps most of its pace through a heap, and its centre still does not pass.
const PLOUGHING_DEPTH_SHARE: f32 = 0.75;

/// A body is in a pile if this many contacts and joints tie it to other dynamic bodies. It is not swept against
/// another such body or a sleeping one: stopping it would only have its neighbours run into it, and then theirs.
const PILE_CONSTRAINTS: u32 = 2;

/// If fewer than one proxy in this many is outside a pile, each of those searches the tree by itself. Otherwise it is
/// quicker for whole leaves to search.
const FEW_LOOSE_ONE_IN: usize = 5;

/// The memory for sweeping ordinary bodies against each other.
#[derive(Default)]
pub(super) struct Closing {
    /// One for each row of the bodies.
    paces: Vec<Pace>,
    tree: PaceTree,
    /// The proxies of the bodies that are not in a pile. The first list gathers those of all tasks.
    loose: Vec<Vec<u32>>,
    /// How many proxies there were when the tree was refitted, if that was in this step.
    proxies_in_tree: Option<usize>,
    /// What each task found.
    task_hits: Vec<Vec<ClosingHit>>,
    pub hits: Vec<ClosingHit>,
    pub meetings: Meetings,
}

/// Which searches a step needs.
#[derive(Clone, Copy)]
pub(super) struct Searches {
    awake: bool,
    sleeping: bool,
}

impl Searches {
    /// Most steps need none, since all bodies are slow or all move together.
    pub fn needed(backend: Backend, input: &ContinuousInput, bodies: &Bodies) -> Option<Self> {
        let any_strays =
            |translation| kernel!(backend, _L => any_strays_from(bodies, translation, input.params.margin));
        if !any_strays(Vec2::ZERO) {
            return None;
        }
        let awake = bodies.live_count() > 1 && any_strays(first_translation(bodies));
        let sleeping = !input.resting.sleeping.is_empty();
        (awake || sleeping).then_some(Self { awake, sleeping })
    }
}

impl Closing {
    /// Finds the hits of the first round.
    pub fn find_all(
        &mut self,
        team: Team,
        backend: Backend,
        input: &ContinuousInput,
        awake: &Awake,
        searches: Searches,
    ) {
        self.hits.clear();
        self.proxies_in_tree = None;
        self.set_paces(team, input, &awake.bodies);
        self.list_loose(team, backend, awake);
        let is_paired = |&proxy: &u32| !awake.proxies.header[proxy as usize].flags.contains(ProxyFlags::LONER);
        let searches = Searches { awake: searches.awake && self.loose[0].iter().any(is_paired), ..searches };
        if searches.awake {
            self.refit(team, backend, awake);
        }
        // The first hit of a world that has long been running should not have to allocate.
        for hits in team.outputs(&mut self.task_hits).iter_mut().chain([&mut self.hits]) {
            hits.clear();
            hits.reserve(min(awake.proxies.len(), SHORT));
        }
        let (tree, search) = (&self.tree, &PairSearch { input, awake, paces: &self.paces, meetings: None });
        let loose = &self.loose[0];
        if searches.awake && loose.len() * FEW_LOOSE_ONE_IN < awake.proxies.len() {
            self.hits.extend_from_slice(team.list(loose.len(), LEAF_GRAIN, &mut self.task_hits, |range, hits| {
                kernel!(backend, L => for &proxy in &loose[range] {
                    tree.pairs_of::<L>(proxy, |pair| search.test_awake(pair, hits));
                });
            }));
        } else if searches.awake {
            self.hits.extend_from_slice(team.list(
                tree.leaf_count(),
                LEAF_GRAIN,
                &mut self.task_hits,
                |leaves, hits| {
                    kernel!(backend, L => for leaf in leaves {
                        tree.pairs_from_leaf::<L>(leaf, |pair| search.test_awake(pair, hits));
                    });
                },
            ));
        }
        if searches.sleeping {
            self.hits.extend_from_slice(team.list(loose.len(), GRAIN, &mut self.task_hits, |range, hits| {
                loose[range].iter().for_each(|&proxy| search.test_sleepers(proxy as usize, hits));
            }));
        }
    }

    /// Finds the hits of the bodies whose travel the last round changed.
    pub fn find_again(&mut self, team: Team, backend: Backend, input: &ContinuousInput, awake: &Awake) {
        let Awake { bodies, proxies, .. } = awake;
        let proxies_of = |row: u32| {
            let shapes = input.registry.shapes_of(bodies.slot[row as usize]).map(|shape| &input.registry.shapes[shape]);
            shapes.filter(|shape| shape.def().enabled).map(|shape| shape.proxy)
        };
        if self.proxies_in_tree == Some(proxies.len()) {
            for &row in self.meetings.just_changed() {
                self.paces[row as usize] = Pace::of_row(bodies, row as usize, input.params.margin);
                for proxy in proxies_of(row) {
                    kernel!(backend, L => self.tree.update::<L>(proxy, proxies, &self.paces));
                }
            }
        } else {
            self.set_paces(team, input, bodies);
            self.refit(team, backend, awake);
        }
        let (tree, changed) = (&self.tree, self.meetings.just_changed());
        let search = &PairSearch { input, awake, paces: &self.paces, meetings: Some(&self.meetings) };
        self.hits.clear();
        self.hits.extend_from_slice(team.list(changed.len(), LEAF_GRAIN, &mut self.task_hits, |range, hits| {
            for proxy in changed[range].iter().flat_map(|&row| proxies_of(row)) {
                kernel!(backend, L => tree.pairs_of::<L>(proxy, |pair| search.test_awake(pair, hits)));
                search.test_sleepers(proxy as usize, hits);
            }
        }));
    }

    /// Puts the hits in order of time and then of key, and drops those that were found twice or that the hooks refuse.
    pub fn order_hits(&mut self, input: &ContinuousInput, hooks: &mut dyn Hooks) {
        let registry = input.registry;
        let keys = |hit: &ClosingHit| hit.shapes.map(|shape| registry.tag(shape).sort_key());
        self.hits.compact_sort_by(|a, b| a.impact.time.total_cmp(&b.impact.time).then_with(|| keys(a).cmp(&keys(b))));
        self.hits.dedup_by_key(|hit| hit.shapes);
        self.hits.retain(|hit| {
            !hit.has_hooks || {
                let ([a, b], _) = registry.tags(hit.shapes);
                hooks.filter(a, b)
            }
        });
    }

    /// Lists the swept proxies of the bodies that are not in a pile. Every pair of the first round has one.
    fn list_loose(&mut self, team: Team, backend: Backend, Awake { bodies, proxies, .. }: &Awake) {
        for list in team.outputs(&mut self.loose) {
            list.clear();
            list.reserve(proxies.len());
        }
        team.list(proxies.len(), 4 * GRAIN, &mut self.loose, |rows, loose| {
            kernel!(backend, _L => for (row, header) in (rows.start as u32..).zip(&proxies.header[rows]) {
                if !header.flags.intersects(ProxyFlags::NOT_SWEPT)
                    && bodies.dynamic_constraint_count(header.body as usize) < PILE_CONSTRAINTS
                {
                    loose.push(row);
                }
            });
        });
    }

    fn set_paces(&mut self, team: Team, input: &ContinuousInput, bodies: &Bodies) {
        resize_scratch(&mut self.paces, bodies.len(), Pace::IGNORED);
        team.ranges_mut(0..bodies.len(), 4 * GRAIN, &mut self.paces, |rows, paces| {
            rows.zip(paces).for_each(|(row, pace)| *pace = Pace::of_row(bodies, row, input.params.margin));
        });
    }

    fn refit(&mut self, team: Team, backend: Backend, awake: &Awake) {
        self.tree.refit(team, backend, &awake.proxies, &self.paces);
        self.proxies_in_tree = Some(awake.proxies.len());
    }
}

/// Tests the pairs that a search of the trees yields. The trees are caches and yield more pairs than hit, so whether a
/// pair hits is decided here, from state alone.
struct PairSearch<'a> {
    input: &'a ContinuousInput<'a>,
    awake: &'a Awake,
    paces: &'a [Pace],
    /// What the earlier rounds did, if there were any.
    meetings: Option<&'a Meetings>,
}

impl PairSearch<'_> {
    #[inline(always)]
    fn test_awake(&self, pair: [u32; 2], hits: &mut Vec<ClosingHit>) {
        let header = &self.awake.proxies.header;
        let (a, b) = (header[pair[0] as usize].body as usize, header[pair[1] as usize].body as usize);
        if self.paces[a].is_fast_relative_to(&self.paces[b]) && !self.is_left_to_pile(self.ties(a), self.ties(b)) {
            self.test_fast_pair(pair, [a, b], hits);
        }
    }

    /// The constraints that count towards a body's being in a pile. Nothing stops a forced body, so it has none.
    #[inline(always)]
    fn ties(&self, row: usize) -> u32 {
        let is_forced = self.meetings.is_some_and(|meetings| meetings.is_forced(row));
        if is_forced { 0 } else { self.awake.bodies.dynamic_constraint_count(row) }
    }

    /// Whether both bodies are in piles. After the first round, a body that is tied to just one other is not swept
    /// against a pile either, which keeps one stop from spreading through loose debris.
    #[inline(always)]
    fn is_left_to_pile(&self, ties_a: u32, ties_b: u32) -> bool {
        let least = if self.meetings.is_some() { 1 } else { PILE_CONSTRAINTS };
        ties_a.min(ties_b) >= least && ties_a.max(ties_b) >= PILE_CONSTRAINTS
    }

    #[inline(never)]
    fn test_fast_pair(&self, pair: [u32; 2], rows: [usize; 2], hits: &mut Vec<ClosingHit>) {
        let Awake { bodies, proxies, .. } = self.awake;
        let [a, b] = pair.map(|proxy| proxy as usize);
        let (pace_a, pace_b) = (&self.paces[rows[0]], &self.paces[rows[1]]);
        let relative = Pace {
            translation: pace_a.translation - pace_b.translation,
            rotation_bound: pace_a.rotation_bound + pace_b.rotation_bound,
            ..*pace_a
        };
        let collider = |row| AwakeCollider { proxies, bodies, row };
        if relative.swept(&proxies.bounds[a]).overlaps(&proxies.bounds[b])
            && self.may_meet([a, b], rows, &relative)
            && may_form_contact(self.input.registry, collider(a), collider(b))
            && let Some(hit) = self.find_hit(proxies.shapes(pair))
        {
            grow(hits).push(hit);
        }
    }

    /// Rules out most pairs of proxies by taking their bodies for circles. `relative` is the first body's motion.
    #[inline(always)]
    fn may_meet(&self, pair: [usize; 2], rows: [usize; 2], relative: &Pace) -> bool {
        let Awake { bodies, proxies, .. } = self.awake;
        let (extents, translation) = ([bodies.extent[rows[0]], bodies.extent[rows[1]]], relative.translation);
        let offset = bodies.center_of_mass(rows[0]) - bodies.center_of_mass(rows[1]);
        let nearest_time = clamp(-offset.dot(translation) * inverse(translation.dot(translation)), 0.0, 1.0);
        let nearest = (offset + translation * nearest_time).length();
        if nearest > extents[0].max_extent + extents[1].max_extent {
            return false;
        }
        if !is_long(extents[0]) && !is_long(extents[1]) {
            // Compact bodies sink in only if their centres approach.
            return offset.length() - nearest > ELASTIC_DEPTH_SHARE * (extents[0].min_extent + extents[1].min_extent);
        }
        // A long shape's box holds many small bodies that are far from its outline.
        let small = usize::from(extents[1].max_extent < extents[0].max_extent);
        let shape = &self.input.registry.shapes[proxies.header[pair[1 - small]].shape];
        let outline = proxies.placement[pair[1 - small]].placed(shape.convex());
        let reach = extents[small].max_extent + translation.length() + self.paces[rows[1 - small]].rotation_bound;
        extents[0].max_extent == extents[1].max_extent
            || outline.distance_to(bodies.center_of_mass(rows[small])).0 < reach
    }

    #[inline(always)]
    fn test_sleepers(&self, proxy: usize, hits: &mut Vec<ClosingHit>) {
        let (Awake { bodies, proxies, .. }, registry) = (self.awake, self.input.registry);
        let header = proxies.header[proxy];
        let row = header.body as usize;
        if header.flags.intersects(ProxyFlags::NOT_SWEPT)
            || !self.paces[row].strays_from(Vec2::ZERO)
            || self.is_left_to_pile(self.ties(row), PILE_CONSTRAINTS)
        {
            return;
        }
        let pace = &self.paces[row];
        self.input.resting.sleeping.overlapping(&pace.swept(&proxies.bounds[proxy]), |node, lane| {
            let sleeper = node.item(lane);
            let at_rest = Pace::new(Travel::default(), registry.body_of(sleeper).mass.extent, self.input.params.margin);
            let collider = AwakeCollider { proxies, bodies, row: proxy };
            if pace.is_fast_relative_to(&at_rest)
                && may_form_contact(registry, collider, StoredCollider::new(registry, sleeper))
                && let Some(hit) = self.find_hit([header.shape, sleeper])
            {
                grow(hits).push(hit);
            }
        });
    }

    /// The hit of two shapes by slot, if they have one.
    fn find_hit(&self, [a, b]: [u32; 2]) -> Option<ClosingHit> {
        let ContinuousInput { registry, params, .. } = *self.input;
        // The smaller shape is the mover, since the cheap tests take the mover for a circle.
        let rank = |shape: u32| (registry.shapes[shape].convex().max_extent(), registry.body_of(shape).key);
        let shapes = if rank(a) < rank(b) { [a, b] } else { [b, a] };
        let records = shapes.map(|shape| &registry.shapes[shape]);
        let rows = records.map(|record| match registry.bodies[record.body].set {
            BodySet::Awake(row) => Some(row as usize),
            _ => None,
        });
        let [mover, obstacle] = &[0, 1].map(|side| match rows[side] {
            Some(row) => ShapeSweep::awake(records[side], &self.awake.bodies, row),
            None => ShapeSweep::resting(records[side], registry),
        });

        let [a, b] = records.map(|record| record.def());
        let restitution = min(params.settings.restitution_mixing.mix(a.restitution, b.restitution), 1.0);
        let ploughs = self.meetings.is_some_and(|meetings| {
            let follower = leader_by_weight(registry, shapes).and_then(|leader| rows[1 - leader]);
            follower.is_some_and(|row| meetings.has_changed(row))
        });
        let graze_share = UNSWEPT_DEPTH_SHARE + restitution * (ELASTIC_DEPTH_SHARE - UNSWEPT_DEPTH_SHARE);
        let (graze_share, contact_share) =
            if ploughs { (None, PLOUGHING_DEPTH_SHARE) } else { (Some(graze_share), UNSWEPT_DEPTH_SHARE) };
        let both_awake = !rows.contains(&None);
        let (impact, point) = closing_impact(obstacle, mover, graze_share, contact_share, both_awake, params)?;

        // A hook or a platform may have disabled the contact, and then the bodies must pass.
        let has_hooks = a.hooks || b.hooks;
        let may_be_disabled = has_hooks || a.one_way.is_some() || b.one_way.is_some();
        let is_left_to_contact = may_be_disabled && impact.had_contact();
        (!is_left_to_contact && is_on_solid_side([mover, obstacle], records, &impact)).then_some(ClosingHit {
            shapes,
            impact,
            point,
            has_hooks,
        })
    }
}
