//! One pass over the contacts that lists those which need work besides solving: new contacts, contacts that report
//! events, and contacts with a body of infinite mass or a moving surface.
//!
//! In a resting pile that is almost none of them, so the passes that follow cost little.

use crate::math::{CompactSort, Vec2, max};
use crate::parallel::Team;
use crate::storage::{Awake, Bodies, ContactFlags, ContactHeader, Manifold, UNCOLOURED, grow, trim};

/// The fewest contacts that are worth a parallel task.
const GRAIN: usize = 512;

/// A contact that reports events.
#[derive(Clone, Copy)]
pub(crate) struct EventContact {
    pub row: u32,
    /// How fast its shapes closed on each other before the solver ran.
    pub approach_speed: f32,
}

/// A contact that is to join the constraint graph.
struct NewContact {
    sort_key: (u64, u64, u32, u32),
    row: u32,
}

/// What one task found.
#[derive(Default)]
struct Lists {
    /// Sorted by key.
    new: Vec<NewContact>,
    external: Vec<u32>,
    with_events: Vec<EventContact>,
}

/// The lists of the last scan.
#[derive(Default)]
pub(crate) struct ContactScan {
    lists: Vec<Lists>,
    /// How many of the lists the last scan filled.
    used: usize,
}

impl ContactScan {
    pub fn run(&mut self, team: Team, Awake { contacts, proxies, bodies, .. }: &Awake) {
        let of_interest = ContactFlags::INFINITE_MASS | ContactFlags::EVENTS | ContactFlags::SURFACE;
        let filled = team.collect(contacts.len(), GRAIN, &mut self.lists, |rows, lists| {
            lists.external.clear();
            lists.with_events.clear();
            for (row, header) in (rows.start as u32..).zip(&contacts.header[rows]) {
                if header.colour != UNCOLOURED && !header.flags.intersects(of_interest) {
                    continue;
                }
                if header.flags.contains(ContactFlags::EVENTS) {
                    let approach_speed = approach_speed(bodies, header, &contacts.manifold[row as usize]);
                    grow(&mut lists.with_events).push(EventContact { row, approach_speed });
                }
                if header.flags.contains(ContactFlags::DISABLED) {
                    continue;
                }
                if header.colour == UNCOLOURED {
                    grow(&mut lists.new).push(NewContact { sort_key: proxies.sort_key(header.proxies), row });
                }
                if header.flags.intersects(ContactFlags::INFINITE_MASS) || header.surface_speed != 0.0 {
                    grow(&mut lists.external).push(row);
                }
            }
            lists.new.compact_sort_by_key(|contact| contact.sort_key);
        });
        self.used = filled.len();
    }

    /// Hands over the rows of the enabled contacts that have no colour, in key order. Afterwards the lists keep memory
    /// for about `usual` contacts.
    #[inline]
    pub fn drain_new(&mut self, usual: usize, mut visit: impl FnMut(usize)) {
        let lists = &mut self.lists[..self.used];
        if let [first, others @ ..] = lists {
            if others.iter().any(|other| !other.new.is_empty()) {
                others.iter_mut().for_each(|other| first.new.append(&mut other.new));
                // A stable sort merges the sorted runs.
                first.new.compact_stable_sort_by_key(|contact| contact.sort_key);
            }
            first.new.drain(..).for_each(|contact| visit(contact.row as usize));
        }
        // The first list gathers the others.
        let share = usual / lists.len().max(1);
        lists
            .iter_mut()
            .enumerate()
            .for_each(|(index, lists)| trim(&mut lists.new, if index == 0 { usual } else { share }));
    }

    /// The rows of the enabled contacts through which something outside an island acts on it: a body of infinite mass,
    /// or a moving surface.
    pub fn external(&self) -> impl Iterator<Item = u32> {
        self.lists[..self.used].iter().flat_map(|lists| lists.external.iter().copied())
    }

    pub fn with_events(&self) -> impl Iterator<Item = EventContact> {
        self.lists[..self.used].iter().flat_map(|lists| lists.with_events.iter().copied())
    }
}

/// The greater of the approach speeds at a contact's two points.
fn approach_speed(bodies: &Bodies, header: &ContactHeader, manifold: &Manifold) -> f32 {
    let point_velocity = |side: usize, point: usize| -> Vec2 {
        let velocity = bodies.velocity.get(header.bodies[side] as usize).copied().unwrap_or_default();
        velocity.linear + manifold.arm(side, point).perp() * velocity.angular
    };
    let [first, second] = [0, 1].map(|point| manifold.normal.dot(point_velocity(0, point) - point_velocity(1, point)));
    max(first, second)
}
