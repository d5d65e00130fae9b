//! Removes ghost collisions, so that flush shapes act as one smooth surface.
//!
//! A body that slides over a seam meets the side or corner of the next shape, which is not part of the surface. Box2D
//! avoids this with the ghost vertices of a chain. Here a ghost contact is recognised by a second contact of the same
//! dynamic shape, with a neighbour that *covers* the part that was touched. That needs no adjacency, so it works for
//! any shapes of infinite mass, and they can come and go at any time.
//!
//! A ghost contact loses its points. On a curve, where its shape's own surface may still have to hold the body up, it
//! is moved to that surface instead.

use super::edge::{OverEdge, collide_with_edge, collide_with_edge_under_center};
use super::lists::{ContactNode, GroundContact, GroundLists, LongListItem};
use super::wedge::ease_out;
use crate::broadphase::{Tree, TreeItem};
use crate::geometry::Placed;
use crate::math::{CompactSort, Position, Vec2, clamp, max, min};
use crate::narrowphase::input::NarrowphaseInput;
use crate::parallel::Team;
use crate::storage::{ContactFlags, Contacts, NONE, grow};

/// The fewest contacts that are worth a task.
const GRAIN: usize = 64;

/// Normals that differ by less than this sine are those of one surface.
const PARALLEL_SINE: f32 = 1e-4;

/// A contact is with an edge, and not with a corner, when the tangent of the angle between their normals is below this.
const ON_EDGE_TANGENT: f32 = 1e-3;

/// Surfaces are flush when they are within this distance of each other, in slops.
const FLUSH_SLOPS: f32 = 0.5;

/// A neighbour covers a point only if it reaches past it by this share of the flush distance. Less may be rounding.
const MIN_COVER_SHARE: f32 = 0.04;

/// On a curve, the sides of two neighbours diverge below their surface. The crack that is tolerated there is this share
/// of the dynamic shape's penetration.
const CRACK_SHARE: f32 = 0.25;

/// A shape is wedged in a corner when its contact's [`Rank::coverage`] is above this cosine, which is 60 degrees, and
/// it is also deeper than [`WEDGED_DEPTH_SHARE`].
const WEDGED_COVERAGE: f32 = 0.5;

/// The penetration of a wedged shape, as a share of its least extent. A resting contact is far shallower.
const WEDGED_DEPTH_SHARE: f32 = 0.25;

/// How much a contact looks like a ghost. Ranks compare field by field, and the lowest is the most like a true surface.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    /// See [`coverage`].
    coverage: f32,
    separation: f32,
}

impl Rank {
    /// The coverage of a contact that nothing covers. It is below every other.
    const UNCOVERED: f32 = -1.0;
}

/// The contact that stands for the true surface at a seam. Its normal breaks ties of rank, so that the order of rows
/// affects no result.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct SurfaceContact {
    rank: Rank,
    normal: [f32; 2],
}

/// A contact that touches a part of the ground which the shape of another contact covers.
#[derive(Clone, Copy)]
struct GhostCandidate {
    contact: u32,
    covered_by: u32,
    rank: Rank,
    /// The lowest ranked of the contacts that cover this one, directly or through others.
    surface: SurfaceContact,
}

/// Memory for removing ghost collisions.
#[derive(Default)]
pub(crate) struct Seams {
    pub lists: GroundLists,
    /// What `covers` is built from.
    cover_items: Vec<TreeItem>,
    /// For each index into the long lists, a box around the points that the contact's ground could cover.
    covers: Tree,
    /// What each task found.
    candidates: Vec<Vec<GhostCandidate>>,
}

impl Seams {
    /// Finds the ghost contacts among these rows, and removes their points or moves them to the surface.
    pub fn smooth(
        &mut self,
        team: Team,
        input: NarrowphaseInput,
        contacts: &mut Contacts,
        rows: impl Iterator<Item = u32>,
    ) {
        self.lists.fill(input, contacts, rows);
        self.index_covers(input, contacts);
        let (lists, covers, short) = (&self.lists, &self.covers, self.lists.nodes.len());
        let candidates = team.list(short + lists.long.len(), GRAIN, &mut self.candidates, |range, candidates| {
            for index in range {
                match lists.nodes.get(index) {
                    Some(node) if node.previous == NONE => {}
                    Some(node) => find_in_short_list(input, contacts, lists, node, candidates),
                    None => find_in_long_list(input, contacts, lists, covers, lists.long[index - short], candidates),
                }
            }
        });
        rank_candidates(candidates);
        for of_one_contact in candidates.chunk_by(|a, b| a.contact == b.contact) {
            resolve_candidates(input, contacts, of_one_contact);
        }
    }

    /// Eases shapes out of wedges. Call it after [`Self::smooth`], whose lists it uses.
    pub fn ease_out_of_wedges(&self, input: NarrowphaseInput, contacts: &mut Contacts) {
        ease_out(input, contacts, &self.lists);
    }

    fn index_covers(&mut self, input: NarrowphaseInput, contacts: &Contacts) {
        self.cover_items.clear();
        self.cover_items.extend((0..).zip(&self.lists.long).map(|(index, item)| {
            let cover = GroundContact::new(contacts, item.contact);
            let bounds = input.proxies.bounds[cover.ground_proxy as usize].grown(cover_distance(input, &cover));
            TreeItem::new(bounds, index, 0)
        }));
        self.covers.build(&mut self.cover_items);
    }
}

/// Tests a contact against each earlier one in its list, both ways round.
#[inline]
fn find_in_short_list(
    input: NarrowphaseInput,
    contacts: &Contacts,
    lists: &GroundLists,
    node: &ContactNode,
    candidates: &mut Vec<GhostCandidate>,
) {
    let later = &GroundContact::new(contacts, node.contact);
    for earlier in lists.before(node).map(|row| GroundContact::new(contacts, row)) {
        add_if_covered(input, contacts, later, &earlier, candidates);
        add_if_covered(input, contacts, &earlier, later, candidates);
    }
}

/// Tests a contact against the others of its list whose ground is near its point.
fn find_in_long_list(
    input: NarrowphaseInput,
    contacts: &Contacts,
    lists: &GroundLists,
    covers: &Tree,
    item: LongListItem,
    candidates: &mut Vec<GhostCandidate>,
) {
    let contact = &GroundContact::new(contacts, item.contact);
    let point = input.registry.box_space.bounds(point_on_ground(input, contacts, contact), Vec2::ZERO, Vec2::ZERO);
    covers.overlapping(&point, |node, lane| {
        let other = lists.long[node.item(lane) as usize];
        if other.dynamic_proxy == item.dynamic_proxy && other.contact != item.contact {
            add_if_covered(input, contacts, contact, &GroundContact::new(contacts, other.contact), candidates);
        }
    });
}

#[inline(always)]
fn add_if_covered(
    input: NarrowphaseInput,
    contacts: &Contacts,
    contact: &GroundContact,
    cover: &GroundContact,
    candidates: &mut Vec<GhostCandidate>,
) {
    // Parallel contacts of about equal depth are on one flat surface, and neither is a ghost.
    let parallel = contact.normal.cross(cover.normal).abs() <= PARALLEL_SINE;
    if (!parallel || cover.separation < contact.separation - input.params.slop)
        && let Some(coverage) = coverage(input, contacts, contact, cover)
    {
        // `rank_candidates` corrects this rank if the cover turns out to be covered too.
        let cover_rank = Rank { coverage: Rank::UNCOVERED, separation: cover.separation };
        grow(candidates).push(GhostCandidate {
            contact: contact.row,
            covered_by: cover.row,
            rank: Rank { coverage, separation: contact.separation },
            surface: SurfaceContact { rank: cover_rank, normal: cover.normal.into() },
        });
    }
}

/// Sorts the candidates by contact, and leaves each contact's final `rank` and `surface` in its first candidate.
///
/// A contact is removed only in favour of one of lower rank. So when contacts cover each other in a cycle, the one that
/// is most like a surface stays.
fn rank_candidates(candidates: &mut [GhostCandidate]) {
    candidates.compact_sort_by(|a, b| a.contact.cmp(&b.contact).then(b.rank.coverage.total_cmp(&a.rank.coverage)));
    for index in 0..candidates.len() {
        if let Some(cover) = first_candidate(candidates, candidates[index].covered_by) {
            candidates[index].surface.rank = candidates[cover].rank;
        }
    }
    // Pass the lowest rank along each chain of covers, until nothing changes.
    let mut changed = true;
    while changed {
        changed = false;
        for index in 0..candidates.len() {
            let GhostCandidate { contact, covered_by, mut surface, .. } = candidates[index];
            if let Some(cover) = first_candidate(candidates, covered_by)
                && candidates[cover].surface < surface
            {
                surface = candidates[cover].surface;
            }
            if let Some(first) = first_candidate(candidates, contact)
                && surface < candidates[first].surface
            {
                candidates[first].surface = surface;
                changed = true;
            }
        }
    }
}

/// The index of a contact's first candidate in the sorted list, if it has any.
#[inline]
fn first_candidate(candidates: &[GhostCandidate], contact: u32) -> Option<usize> {
    let index = candidates.partition_point(|candidate| candidate.contact < contact);
    candidates.get(index).is_some_and(|candidate| candidate.contact == contact).then_some(index)
}

/// Keeps a covered contact, moves it to its shape's surface, or removes its points.
fn resolve_candidates(input: NarrowphaseInput, contacts: &mut Contacts, candidates: &[GhostCandidate]) {
    let GhostCandidate { contact, rank, surface, .. } = candidates[0];
    let (header, manifold) = (&mut contacts.header[contact as usize], &mut contacts.manifold[contact as usize]);

    // Deep in a concave corner, each wall's axis of least penetration runs along that wall and through the other.
    let is_wedged = rank.coverage > WEDGED_COVERAGE
        && rank.separation
            < -WEDGED_DEPTH_SHARE * input.shape(header.proxies[header.dynamic_side()]).convex().min_extent;
    if is_wedged && collide_with_edge_under_center(input, header, manifold) {
        return;
    }
    if surface.rank >= rank {
        return;
    }

    // An edge that is parallel to the surface is not needed, since the covering contact gives the same constraint.
    let ground = input.placed(header.proxies[header.infinite_mass_side()]);
    let up = Vec2::from(surface.normal);
    let is_sloped = |&edge: &usize| ground.rotation.apply(ground.convex.normal(edge)).cross(up).abs() > PARALLEL_SINE;
    let dynamic_proxy = header.proxies[header.dynamic_side()];
    let is_exposed = |&edge: &usize| {
        let outside = point_outside(input, &ground, edge, input.placed(dynamic_proxy).support(-up));
        let mut covers = candidates.iter().map(|candidate| GroundContact::new(contacts, candidate.covered_by));
        covers.all(|cover| input.placed(cover.ground_proxy).distance_to(outside).0 > 0.0)
    };
    let sloped_edge = ground.edge_facing(up).filter(is_sloped).filter(is_exposed);
    let (header, manifold) = (&mut contacts.header[contact as usize], &mut contacts.manifold[contact as usize]);
    if !sloped_edge.is_some_and(|edge| collide_with_edge(input, header, manifold, edge, OverEdge::DeepestPoint)) {
        manifold.clear_points();
        header.flags -= ContactFlags::TWO_POINTS;
    }
}

/// A point just outside an edge, near `target` but clear of the edge's ends. It lies in a neighbour if the edge is a seam,
/// as are those of pieces that fan out from a corner of the surface.
fn point_outside(input: NarrowphaseInput, ground: &Placed, edge: usize, target: Position) -> Position {
    let ([start, end], normal) = (ground.convex.edge(edge), ground.convex.normal(edge));
    let (length, target) = ((end - start).length(), ground.rotation.apply_inverse(target - ground.center));
    let clearance = min(input.params.margin, 0.5 * length);
    let along = clamp(normal.cross(target - start), clearance, length - clearance);
    let height = ground.convex.radius + MIN_COVER_SHARE * FLUSH_SLOPS * input.params.slop;
    ground.center + ground.rotation.apply(start + normal.perp() * along + normal * height)
}

fn point_on_ground(input: NarrowphaseInput, contacts: &Contacts, contact: &GroundContact) -> Position {
    let row = contact.row as usize;
    input.contact_point(&contacts.header[row], &contacts.manifold[row]) - contact.normal * (0.5 * contact.separation)
}

/// How far from a contact's ground a point can be and still lie on it.
fn cover_distance(input: NarrowphaseInput, cover: &GroundContact) -> f32 {
    FLUSH_SLOPS * input.params.slop - CRACK_SHARE * min(cover.separation, 0.0)
}

/// How squarely the shape of `cover` hides the part of the ground that `contact` touches, if it does. That is the
/// greatest cosine between the contact's normal and a line from its point to a corner of the covering shape.
fn coverage(
    input: NarrowphaseInput,
    contacts: &Contacts,
    contact: &GroundContact,
    cover: &GroundContact,
) -> Option<f32> {
    let neighbour = input.placed(cover.ground_proxy);
    let flush = FLUSH_SLOPS * input.params.slop;
    let point = point_on_ground(input, contacts, contact);

    // The point must lie on the neighbour, and the neighbour must go on from there towards the dynamic shape.
    let (distance, _) = neighbour.distance_to(point);
    if distance > cover_distance(input, cover) {
        return None;
    }
    if (neighbour.support(contact.normal) - point).dot(contact.normal) < MIN_COVER_SHARE * flush {
        return None;
    }

    // If the touched edge or corner rises above the neighbour's surface, it is a real wall or step.
    let ground = input.placed(contact.ground_proxy);
    let convex = ground.convex;
    let local_normal = ground.rotation.apply_inverse(contact.normal);
    let touched_edge = (0..convex.corners.len()).find(|&edge| {
        convex.normal(edge).cross(local_normal).abs() < ON_EDGE_TANGENT * convex.normal(edge).dot(local_normal)
    });
    let touched_corners = touched_edge.map_or([convex.support(local_normal); 2], |edge| convex.edge(edge));
    let on_surface = neighbour.support(cover.normal);
    let is_below_surface = touched_corners.into_iter().all(|corner| {
        let corner = ground.center + ground.rotation.apply(corner + local_normal * convex.radius);
        (corner - on_surface).dot(cover.normal) <= flush
    });
    if !is_below_surface {
        return None;
    }

    let radius = neighbour.convex.radius;
    let mut greatest = 0.0;
    for corner in &neighbour.convex.corners {
        let to_corner = neighbour.center - point + neighbour.rotation.apply(corner.point);
        // Adding the margin makes the cosine small for a corner at the point itself, whose direction means nothing.
        let cosine = (to_corner.dot(contact.normal) + radius) / (to_corner.length() + radius + input.params.margin);
        greatest = max(greatest, cosine);
    }
    Some(greatest)
}
