//! Takes one system through a step.
//!
//! A system that shares no body with the sweep runs by itself. Any other is one block of its group's sweep: before each
//! pass it reads the shared bodies' velocities, and afterwards it writes them back.

use super::algebra::Triple;
use super::body::{Body, both};
use super::bounce::{Bounces, Bouncing};
use super::contact::{Contacts, Pass};
use super::geometric_stiffness::{GeometricStiffness, Pulls};
use super::joint::{JointSource, Joints};
use super::joint_geometry::JointGeometry;
use super::newton::Newton;
use super::row::Row;
use super::scales::Scales;
use crate::definition::StepParams;
use crate::islands::SystemLayout;
use crate::solver::spatial::SpatialRow;
use crate::storage::{Awake, ContactFlags, NONE, Registry};

/// The most times that a biased pass is repeated because a sudden pull needs more inertia.
const MAX_REPEATS: usize = 2;

/// A system's numbers during a step. Nothing in it outlasts the step but its memory.
#[derive(Default)]
pub(crate) struct System {
    bodies: Vec<Body>,
    /// The joints' rows, and then the contacts'.
    rows: Vec<Row>,
    joints: Joints,
    contacts: Contacts,
    scales: Scales,
    newton: Newton,
    stiffness: GeometricStiffness,
    bounces: Bounces,
    /// The velocity that each body would have in this substep with no rows.
    unconstrained: Vec<Triple>,
    /// For each shared body, what the rows have added to its velocity in this substep. The sweep's warm start repeats it.
    applied: Vec<Triple>,
}

impl System {
    pub fn load(&mut self, layout: &SystemLayout, awake: &Awake, registry: &Registry, params: &StepParams) {
        let origin = awake.bodies.center_of_mass(layout.bodies[0] as usize);
        let Self { bodies, rows, joints, contacts, scales, newton, .. } = self;
        bodies.clear();
        newton.velocities.clear();
        for &row in &layout.bodies {
            let (body, velocity) = match row {
                NONE => (Body::ground(), Triple::ZERO),
                _ => Body::load(&awake.bodies, row as usize, origin, registry, params),
            };
            bodies.push(body);
            newton.velocities.push(velocity);
        }
        for link in layout.joints.iter().chain(&layout.contacts) {
            link.bodies.iter().for_each(|&body| bodies[body as usize].constraints += 1);
        }
        layout.shared.iter().for_each(|shared| bodies[shared.number as usize].is_shared = true);
        newton.masses.clear();
        newton.masses.extend(bodies.iter().map(Body::mass));
        newton.free_momenta.clone_from(&newton.masses);
        let dynamic = &bodies[..layout.dynamic_count];
        *scales = Scales::new(
            dynamic,
            layout.bodies.iter().map_while(|&row| Some(awake.bodies.extent.get(row as usize)?.max_extent)),
            params,
        );

        rows.clear();
        joints.clear();
        for link in &layout.joints {
            let (row, world) = (link.row as usize, &awake.joints);
            let geometry = JointGeometry::new(awake, row, both(bodies, link.bodies), origin, registry, params.dt);
            let source = JointSource {
                link,
                flags: world.header[row].flags,
                parameters: &world.parameters[row],
                forces: &world.forces[row],
            };
            joints.add(source, geometry, rows, scales);
        }
        scales.allow_for(dynamic, joints.motor_impulse(scales));
        contacts.clear();
        layout.contacts.iter().for_each(|link| contacts.add(link, awake, registry, bodies, rows, scales));

        self.locate();
        self.rows.iter_mut().for_each(|row| row.find_mass(&self.bodies));
        self.joints.finish_loading(&self.bodies, &self.rows, &self.scales);
        let pulls = Pulls {
            bodies: &self.bodies,
            dynamic_count: layout.dynamic_count,
            joints: &self.joints,
            scales: &self.scales,
        };
        self.stiffness.start(pulls, &self.rows);
        self.applied.clear();
        self.applied.resize(layout.shared.len(), Triple::ZERO);
    }

    /// All the substeps of a system that shares no body.
    pub fn run_alone(&mut self, layout: &SystemLayout, substeps: u32) {
        for _ in 0..substeps {
            self.bounce(layout, &[]);
            self.solve_biased(layout, &[]);
            self.move_and_relax(layout, &[]);
        }
    }

    /// `swept` has the velocities of the group's members, here and in the two passes.
    pub fn bounce(&mut self, layout: &SystemLayout, swept: &[SpatialRow]) {
        self.read_shared(layout, swept);
        if self.contacts.any_bouncy {
            let Self { bodies, rows, joints, contacts, scales, newton, .. } = self;
            self.bounces.run(&mut Bouncing { layout, bodies, rows, joints, contacts, newton, scales });
        }
    }

    /// Adds gravity and forces, and solves for the velocities with which the bodies will move.
    pub fn solve_biased(&mut self, layout: &SystemLayout, swept: &[SpatialRow]) {
        let Self { bodies, rows, joints, contacts, scales, newton, stiffness, unconstrained, .. } = self;
        rows.iter_mut().for_each(|row| row.previous_impulse = row.impulse);
        joints.aim(bodies, &newton.velocities, rows, scales);
        contacts.aim(Pass::Biased, bodies, &newton.velocities, rows, scales);
        let pulls = Pulls { bodies, dynamic_count: layout.dynamic_count, joints, scales };
        stiffness.find_shared_spins(pulls, newton);

        unconstrained.clear();
        let dynamic = bodies[..layout.dynamic_count].iter().zip(&newton.velocities);
        unconstrained
            .extend(dynamic.map(|(body, velocity)| velocity.times(body.damping_factor) + body.velocity_increment));
        unconstrained.extend_from_slice(&newton.velocities[layout.dynamic_count..]);
        for (shared, &applied) in layout.shared.iter().zip(&self.applied) {
            unconstrained[shared.number as usize] = Triple::from(swept[shared.member as usize]) - applied;
        }

        stiffness.find_needs(pulls, rows);
        for repeat in 0..=MAX_REPEATS {
            stiffness.apply(pulls, unconstrained, newton, rows, repeat > 0);
            solve_pass(layout, newton, rows, joints, contacts, scales);
            if layout.has_loops {
                newton.remove_strain(layout, rows, joints.terms.len());
            }
            stiffness.find_needs(pulls, rows);
            if !stiffness.fell_short(rows, &newton.masses) {
                break;
            }
        }
        stiffness.end_biased_pass(bodies, &newton.masses);
        for (shared, applied) in layout.shared.iter().zip(&mut self.applied) {
            *applied = newton.velocities[shared.number as usize] - unconstrained[shared.number as usize];
        }
    }

    /// Moves the bodies, and solves for the velocities that fit the constraints where they then lie.
    pub fn move_and_relax(&mut self, layout: &SystemLayout, swept: &[SpatialRow]) {
        for shared in &layout.shared {
            let (number, newton) = (shared.number as usize, &mut self.newton);
            let from_sweep = Triple::from(swept[shared.member as usize]) - newton.velocities[number];
            newton.free_momenta[number] = newton.free_momenta[number] + newton.masses[number].times(from_sweep);
        }
        self.read_shared(layout, swept);
        for (body, &velocity) in self.bodies.iter_mut().zip(&self.newton.velocities) {
            body.advance(velocity, self.scales.h);
        }
        self.joints.list.iter_mut().for_each(|joint| joint.geometry.slide(self.scales.h));

        // The pass finds the whole impulses again, along the rows as they lie after the move. In RATTLE, the biased pass's
        // part of a lasting force stays along the old row. Doing that with any other impulse would make energy.
        self.newton.find_lasting_impulses(layout, &mut self.rows);
        self.rows.iter().for_each(|row| row.apply(row.previous_impulse, &mut self.newton.free_momenta));
        self.locate();
        let Self { bodies, rows, joints, contacts, scales, newton, unconstrained, .. } = self;
        rows.iter().for_each(|row| row.apply(-row.previous_impulse, &mut newton.free_momenta));
        joints.relax(rows, scales);
        contacts.aim(Pass::Relax { unconstrained }, bodies, &newton.velocities, rows, scales);
        solve_pass(layout, newton, rows, joints, contacts, scales);

        joints.end_substep(rows);
        contacts.end_substep(rows);
        for (shared, applied) in layout.shared.iter().zip(&mut self.applied) {
            *applied = *applied + (newton.velocities[shared.number as usize] - swept[shared.member as usize].into());
        }
    }

    fn locate(&mut self) {
        self.joints.locate(&self.bodies, &mut self.rows, self.scales.margin);
        self.contacts.locate(&self.bodies, &mut self.rows);
        self.newton.is_factored = false;
    }

    fn read_shared(&mut self, layout: &SystemLayout, swept: &[SpatialRow]) {
        for shared in &layout.shared {
            self.newton.velocities[shared.number as usize] = swept[shared.member as usize].into();
        }
    }

    pub fn write_shared(&self, layout: &SystemLayout, swept: &mut [SpatialRow]) {
        for shared in &layout.shared {
            swept[shared.member as usize] = self.newton.velocities[shared.number as usize].into();
        }
    }

    /// Sets the constraints' forces, and the velocity and travel of the bodies that are not shared.
    pub fn store(&self, layout: &SystemLayout, awake: &mut Awake, params: &StepParams) {
        let dynamic = layout.bodies[..layout.dynamic_count].iter().zip(&self.bodies).zip(&self.newton.velocities);
        for ((&row, body), &velocity) in dynamic.filter(|((_, body), _)| !body.is_shared) {
            (awake.bodies.velocity[row as usize], awake.bodies.travel[row as usize]) = body.result(velocity, params);
        }
        let inverse_h = self.scales.inverse_h;
        for (link, joint) in layout.joints.iter().zip(&self.joints.list) {
            awake.joints.forces[link.row as usize] = self.joints.forces(joint, &self.rows, inverse_h);
        }
        for (link, contact) in layout.contacts.iter().zip(&self.contacts.list) {
            self.contacts.store(contact, &self.rows, inverse_h, &mut awake.contacts.manifold[link.row as usize]);
            // A contact that is solved exactly does not buckle, so no hold may go on for it.
            let flags = &mut awake.contacts.header[link.row as usize].flags;
            flags.set(ContactFlags::MOVING, flags.can_be_held());
        }
    }
}

fn solve_pass(
    layout: &SystemLayout,
    newton: &mut Newton,
    rows: &mut [Row],
    joints: &Joints,
    contacts: &Contacts,
    scales: &Scales,
) {
    let share_motor_forces =
        |rows: &mut [Row], velocities: &[Triple]| joints.any_motor_joint && joints.share_motor_forces(rows, velocities);
    share_motor_forces(rows, &newton.velocities);
    newton.solve(layout, rows, |rows, velocities| {
        contacts.renew(rows, velocities, scales) | share_motor_forces(rows, velocities)
    });
}
