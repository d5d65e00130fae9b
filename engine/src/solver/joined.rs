//! The rows of several small worlds, end to end, for the solver to take as one world's.

use super::members::MANY_COLOURS;
use crate::storage::{Awake, BodyFlags, ContactHeader, JointHeader, NONE, OVERFLOW};

/// Only the columns that the plan and the sweep read are filled.
#[derive(Default)]
pub(crate) struct JoinedWorlds {
    awake: Awake,
    count: u8,
}

impl JoinedWorlds {
    /// Whether the sweep can solve a world from those columns. The exact solver, the overflow and a body with very many
    /// joints all need more.
    pub fn can_join(Awake { bodies, contacts, joints, .. }: &Awake) -> bool {
        !bodies.any_has(BodyFlags::WANTS_EXACT | BodyFlags::EXACT)
            && contacts.header.iter().all(|header| header.colour != OVERFLOW)
            && joints.header.iter().all(|header| header.colour != OVERFLOW)
            && (joints.len() < MANY_COLOURS as usize
                || bodies.colours.iter().all(|[_, joints]| joints.count_ones() < MANY_COLOURS))
    }

    pub fn clear(&mut self) {
        self.awake.bodies.clear();
        self.awake.contacts.clear();
        self.awake.joints.clear();
        (self.awake.bodies.dead, self.count) = (0, 0);
    }

    /// Appends a world's rows. Its joints get its number among the worlds that have been added.
    pub fn add(&mut self, world: &Awake) {
        let Awake { bodies, contacts, joints, .. } = &mut self.awake;
        let first = bodies.len() as u32;
        let moved = |rows: [u32; 2]| rows.map(|row| if row == NONE { NONE } else { first + row });
        bodies.pose.extend_from_slice(&world.bodies.pose);
        bodies.velocity.extend_from_slice(&world.bodies.velocity);
        bodies.response.extend_from_slice(&world.bodies.response);
        bodies.load.extend_from_slice(&world.bodies.load);
        bodies.flags.extend_from_slice(&world.bodies.flags);
        bodies.colours.extend_from_slice(&world.bodies.colours);
        bodies.rotation.extend_from_slice(&world.bodies.rotation);
        bodies.local_center.extend_from_slice(&world.bodies.local_center);
        bodies.dead += world.bodies.dead;
        let headers = world.contacts.header.iter();
        contacts.header.extend(headers.map(|header| ContactHeader { bodies: moved(header.bodies), ..*header }));
        contacts.manifold.extend_from_slice(&world.contacts.manifold);
        let (headers, number) = (world.joints.header.iter(), self.count);
        joints.header.extend(headers.map(|header| JointHeader {
            bodies: moved(header.bodies),
            world: number,
            ..*header
        }));
        joints.parameters.extend_from_slice(&world.joints.parameters);
        joints.forces.extend_from_slice(&world.joints.forces);
        self.count += 1;
    }

    /// The columns, with all dynamic bodies in one island, so that the plan makes one group of them.
    pub fn columns(&mut self) -> &mut Awake {
        let bodies = &mut self.awake.bodies;
        let root = (0..bodies.len()).position(|row| bodies.is_dynamic(row)).unwrap_or(0) as u32;
        let parent = |(row, flags): (u32, &BodyFlags)| if flags.contains(BodyFlags::DYNAMIC) { root } else { row };
        bodies.parent.extend((0..).zip(&bodies.flags).map(parent));
        bodies.travel.resize(bodies.len(), Default::default());
        &mut self.awake
    }

    /// Copies what the solver wrote to the worlds, which must come in the order in which they were added.
    pub fn hand_back<'a>(&self, worlds: impl Iterator<Item = &'a mut Awake>) {
        fn take<T: Copy>(rest: &mut &[T], column: &mut [T]) {
            column.copy_from_slice(rest.split_off(..column.len()).expect("the world was added"));
        }
        let Awake { bodies, contacts, joints, .. } = &self.awake;
        let (mut velocities, mut travels) = (&bodies.velocity[..], &bodies.travel[..]);
        let (mut manifolds, mut forces) = (&contacts.manifold[..], &joints.forces[..]);
        for world in worlds {
            take(&mut velocities, &mut world.bodies.velocity);
            take(&mut travels, &mut world.bodies.travel);
            take(&mut manifolds, &mut world.contacts.manifold);
            take(&mut forces, &mut world.joints.forces);
        }
    }
}
