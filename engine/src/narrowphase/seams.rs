//! Makes flush shapes one smooth surface.
//!
//! A body that slides over a seam meets the next shape's side or corner, which is not part of the surface. Such a
//! contact is told by a second contact of the same moving shape, with a neighbour that covers it. So nothing is
//! prepared, and shapes can come and go at any time. On a curve, what shows of that shape may still hold the body up.

use super::NarrowphaseInput;
use crate::math::{Vec2, max, min};
use crate::parallel::Team;
use crate::storage::{ContactFlags, Contacts, NONE, grow, resize_scratch};

/// Touches that are worth a task.
const GRAIN: usize = 64;

/// Normals that differ by less than this sine are those of one surface.
const PARALLEL: f32 = 1e-4;

/// A contact is with an edge, and not with a corner, when the sine between their normals is below this.
const ON_EDGE: f32 = 1e-3;

/// The sides of neighbours may part below their surface, by this share of how deep the moving shape is sunk.
const CRACK: f32 = 0.25;

/// An entry in a moving shape's list of contacts with firm ones.
#[derive(Clone, Copy)]
struct Listed {
    contact: u32,
    /// The entry before this one, or [`NONE`].
    earlier: u32,
}

/// A contact between a moving shape and a firm one.
struct Touch {
    contact: u32,
    /// The firm shape's row.
    firm: u32,
    /// Out of the firm shape.
    normal: Vec2,
    gap: f32,
}

impl Touch {
    #[inline(always)]
    fn of(contacts: &Contacts, contact: u32) -> Self {
        let (header, manifold) = (&contacts.header[contact as usize], &contacts.manifold[contact as usize]);
        let normal = if header.infinite_mass_side() == 0 { manifold.normal } else { -manifold.normal };
        Self { contact, firm: header.proxies[header.infinite_mass_side()], normal, gap: manifold.min_separation() }
    }
}

/// A contact with a part of its shape that the shape of another contact hides.
#[derive(Clone, Copy)]
struct Covered {
    contact: u32,
    by: u32,
    /// The cosine between its normal and the way in which the other shape goes on, and then its gap.
    rank: [f32; 2],
    /// The least rank of a contact that covers it, or covers one of those, and so on; with that contact's normal.
    best: ([f32; 2], [f32; 2]),
}

/// Memory for smoothing seams.
#[derive(Default)]
pub(crate) struct Seams {
    /// Each proxy's last touch. It is all [`NONE`] between calls.
    last: Vec<u32>,
    touches: Vec<Listed>,
    /// What each task found.
    covered: Vec<Vec<Covered>>,
}

impl Seams {
    /// Finds the contacts among these that a neighbour covers, and lays them on the surface or disarms them.
    pub fn smooth(
        &mut self,
        team: Team,
        shapes: NarrowphaseInput,
        contacts: &mut Contacts,
        some: impl Iterator<Item = u32>,
    ) {
        self.list_touches(shapes, contacts, some);
        let touches = &self.touches;
        let covered = team.list(touches.len(), GRAIN, &mut self.covered, |range, covered| {
            for listed in touches[range].iter().filter(|listed| listed.earlier != NONE) {
                let (touch, before) =
                    (&Touch::of(contacts, listed.contact), |own: &Listed| touches.get(own.earlier as usize));
                for earlier in std::iter::successors(before(listed), |other| before(other)) {
                    let other = &Touch::of(contacts, earlier.contact);
                    let parallel = touch.normal.cross(other.normal).abs() <= PARALLEL;
                    for (own, cover) in [(touch, other), (other, touch)] {
                        if (!parallel || cover.gap < own.gap - shapes.params.slop)
                            && let Some(hidden) = covers(shapes, contacts, own, cover)
                        {
                            // Until shown otherwise, nothing hides the cover.
                            let (rank, best) = ([hidden, own.gap], ([-1.0, cover.gap], cover.normal.into()));
                            grow(covered).push(Covered { contact: own.contact, by: cover.contact, rank, best });
                        }
                    }
                }
            }
        });
        rank_covers(covered);
        for own in covered.chunk_by(|a, b| a.contact == b.contact).map(|entries| entries[0]) {
            let (header, manifold) =
                (&mut contacts.header[own.contact as usize], &mut contacts.manifold[own.contact as usize]);
            let ([hidden, gap], (best, up)) = (own.rank, own.best);
            // Deep in a corner, the way out of each wall is along it and through the other.
            let wedged =
                hidden > 0.5 && gap < -0.25 * shapes.placed(header.proxies[header.dynamic_side()]).convex.min_extent;
            if (wedged && shapes.lay_under_center(header, manifold)) || best >= own.rank {
                continue;
            }
            let (firm, up) = (shapes.placed(header.proxies[header.infinite_mass_side()]), Vec2::from(up));
            // On a flat floor the cover has the same to say.
            let slopes = |&edge: &usize| firm.rotation.apply(firm.convex.normal(edge)).cross(up).abs() > PARALLEL;
            if !firm.edge_facing(up).filter(slopes).is_some_and(|edge| shapes.lay_on_edge(header, manifold, edge)) {
                manifold.clear_points();
                header.flags -= ContactFlags::TWO_POINTS;
            }
        }
    }

    fn list_touches(&mut self, shapes: NarrowphaseInput, contacts: &Contacts, some: impl Iterator<Item = u32>) {
        resize_scratch(&mut self.last, shapes.proxies.len(), NONE);
        self.touches.clear();
        let mover = |contact: u32| {
            let header = &contacts.header[contact as usize];
            header.proxies[header.dynamic_side()] as usize
        };
        for contact in
            some.filter(|&contact| contacts.header[contact as usize].flags.intersects(ContactFlags::INFINITE_MASS))
        {
            let earlier = std::mem::replace(&mut self.last[mover(contact)], self.touches.len() as u32);
            grow(&mut self.touches).push(Listed { contact, earlier });
        }
        self.touches.iter().for_each(|touch| self.last[mover(touch.contact)] = NONE);
    }
}

/// Finds the `rank` and `best` of each contact, and leaves them in its first entry. A contact goes only for one of a
/// lower rank, so those that cover each other never all do, and the one that stays is the most like a surface.
fn rank_covers(covered: &mut [Covered]) {
    covered.sort_unstable_by(|a, b| a.contact.cmp(&b.contact).then(b.rank[0].total_cmp(&a.rank[0])));
    let first = |all: &[Covered], contact| all.partition_point(|other| other.contact < contact);
    let cover =
        |all: &[Covered], by| Some(first(all, by)).filter(|&at| all.get(at).is_some_and(|own| own.contact == by));
    for index in 0..covered.len() {
        if let Some(at) = cover(covered, covered[index].by) {
            covered[index].best.0 = covered[at].rank;
        }
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for index in 0..covered.len() {
            let (Covered { contact, by, best, .. }, mut least) = (covered[index], covered[index].best);
            if let Some(at) = cover(covered, by).filter(|&at| covered[at].best < best) {
                least = covered[at].best;
            }
            let own = &mut covered[first(covered, contact)].best;
            if least < *own {
                (*own, changed) = (least, true);
            }
        }
    }
}

/// How squarely the shape of `cover` hides the part that `own` touches, if it does.
fn covers(shapes: NarrowphaseInput, contacts: &Contacts, own: &Touch, cover: &Touch) -> Option<f32> {
    let (shape, neighbour, flush) = (shapes.placed(own.firm), shapes.placed(cover.firm), 0.5 * shapes.params.slop);
    let manifold = &contacts.manifold[own.contact as usize];
    let point = shapes.contact_point(&contacts.header[own.contact as usize], manifold) - own.normal * (0.5 * own.gap);

    // The point lies on the neighbour, which goes on from there towards the moving shape.
    if neighbour.distance_to(point).0 > flush - CRACK * min(cover.gap, 0.0) {
        return None;
    }
    if (neighbour.support(own.normal) - point).dot(own.normal) < 0.04 * flush {
        return None;
    }
    // In a real corner, the edge that is touched rises above the neighbour's surface.
    let (surface, solid, local) =
        (neighbour.support(cover.normal), shape.convex, shape.rotation.apply_inverse(own.normal));
    let edge = (0..solid.corners.len())
        .find(|&edge| solid.normal(edge).cross(local).abs() < ON_EDGE * solid.normal(edge).dot(local));
    let below = edge.map_or([solid.support(local); 2], |edge| solid.edge(edge)).into_iter().all(|corner| {
        let corner = shape.center + shape.rotation.apply(corner + local * solid.radius);
        (corner - surface).dot(cover.normal) <= flush
    });
    // The margin keeps a corner that is at the point from counting.
    let (core, radius) = (neighbour.convex, neighbour.convex.radius);
    let ways =
        (0..core.corners.len()).map(|corner| neighbour.center - point + neighbour.rotation.apply(core.point(corner)));
    let cosines = ways.map(|way| (way.dot(own.normal) + radius) / (way.length() + radius + shapes.params.margin));
    below.then(|| cosines.fold(0.0, max))
}
