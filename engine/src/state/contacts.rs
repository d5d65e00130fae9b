//! The life of a contact outside the narrowphase: rebinding it to new proxies, its events, and its end.

use super::data::State;
use super::events::{Hit, ShapePair, Warning};
use crate::broadphase::ExistingContacts;
use crate::continuous::Strike;
use crate::definition::StepParams;
use crate::definition::limits::MAX_SIZE_IN_MARGINS;
use crate::islands::{self, ConstraintKind, EventContact};
use crate::narrowphase::{ContactSetup, NarrowphaseInput};
use crate::storage::{
    Awake, BodySet, ContactFlags, ContactHeader, ContactRecord, Manifold, OVERFLOW, Pair, ProxyFlags, UNCOLOURED, trim,
};

impl State {
    /// Takes a contact out of the graph and the columns, with an end event if one is owed. Returns its pair.
    ///
    /// The last contact takes its row, so remove contacts from the back.
    #[inline]
    pub fn end_contact(&mut self, row: usize) -> Pair {
        let (header, bodies) = (self.awake.contacts.swap_remove(row).header, &mut self.awake.bodies);
        islands::remove_constraint(bodies, ConstraintKind::Contacts, header.dynamic_bodies(), header.colour);
        if header.colour != UNCOLOURED && !header.flags.intersects(ContactFlags::INFINITE_MASS) {
            islands::mark_for_split(bodies, header.bodies[0]);
        }
        if header.flags.contains(ContactFlags::BEGIN_REPORTED) {
            self.events.contact_ends.push(ShapePair::of(&self.registry, self.awake.proxies.shapes(header.proxies)));
        }
        header.pair()
    }

    /// Reports whether a contact began to touch, was disabled, or was a hit. Call it after the solver and before the
    /// proxies move, since a hit's point is found from them.
    pub fn report_contact(&mut self, EventContact { row, approach_speed: speed }: EventContact, params: &StepParams) {
        let (registry, proxies) = (&self.registry, &self.awake.proxies);
        let header = &mut self.awake.contacts.header[row as usize];
        let manifold = &self.awake.contacts.manifold[row as usize];
        let shapes = proxies.shapes(header.proxies);

        // Once it has begun, a contact counts as touching for as long as it stays within the margin.
        let had_begun = header.flags.contains(ContactFlags::BEGIN_REPORTED);
        let touches =
            !header.flags.contains(ContactFlags::DISABLED) && (had_begun || manifold.is_touching(params.slop));
        if touches != had_begun {
            header.flags.toggle(ContactFlags::BEGIN_REPORTED);
            let list = if touches { &mut self.events.contact_begins } else { &mut self.events.contact_ends };
            list.push(ShapePair::of(registry, shapes));
        }

        let impulse = manifold.total_impulse;
        if is_hit(speed, impulse, params) {
            let ([a, b], swapped) = registry.tags(shapes);
            let normal = if swapped { -manifold.normal } else { manifold.normal };
            let point = NarrowphaseInput { proxies, registry, params }.contact_point(header, manifold);
            self.events.hits.push(Hit { a, b, point, normal, speed, impulse });
        }
    }

    /// Reports a hit that continuous collision resolved, unless the shapes' contact has reported one.
    pub fn report_strike(&mut self, strike: &Strike, params: &StepParams) {
        let Strike { shapes, point, normal, speed, impulse } = *strike;
        let ([a, b], swapped) = self.registry.tags(shapes);
        if shapes.iter().any(|&shape| self.registry.shapes[shape].def().events)
            && is_hit(speed, impulse, params)
            && !self.events.hits.iter().any(|hit| (hit.a, hit.b) == (a, b))
        {
            let normal = if swapped { -normal } else { normal };
            self.events.hits.push(Hit { a, b, point, normal, speed, impulse });
        }
    }

    /// Warns of the shapes that are so large that their contacts' distances are rounded by about a slop or more.
    pub fn warn_of_large_shapes(&mut self, params: &StepParams) {
        let (limit, Awake { contacts, proxies, .. }) = (MAX_SIZE_IN_MARGINS * params.margin, &self.awake);
        if 2.0 * self.registry.max_extent <= limit {
            return;
        }
        for (header, manifold) in contacts.header.iter().zip(&contacts.manifold) {
            for row in header.proxies.map(|row| row as usize) {
                let record = &self.registry.shapes[proxies.header[row].shape];
                if proxies.placement[row].placed(record.convex()).scale_along(manifold.normal) > limit {
                    self.events.warnings.push(Warning::ShapeTooLarge(self.registry.body_tag(record.body)));
                }
            }
        }
    }

    /// Moves each contact that names a dead or new proxy to its shapes' present proxies, or ends it. One whose shape has
    /// only a new material stays where it is.
    pub fn rebind_contacts(&mut self, params: &StepParams, existing: &mut ExistingContacts) {
        for row in (0..self.awake.contacts.len()).rev() {
            let header = self.awake.contacts.header[row];
            let [a, b] = header.proxies.map(|proxy| self.awake.proxies.header[proxy as usize].flags);
            if !(a | b).intersects(ProxyFlags::DEAD | ProxyFlags::NEW) {
                if (a | b).contains(ProxyFlags::NEW_MATERIAL) {
                    self.mix_materials(row, params);
                }
                continue;
            }
            let record = self.awake.contacts.record(row, &self.awake.proxies);
            let bodies = &mut self.awake.bodies;
            islands::remove_constraint(bodies, ConstraintKind::Contacts, header.dynamic_bodies(), header.colour);
            match self.bind_or_end(params, &record, existing) {
                Some(contact) => (self.awake.contacts.header[row], self.awake.contacts.manifold[row]) = contact,
                None => drop(self.awake.contacts.swap_remove(row)),
            }
        }
    }

    /// Gives a contact its shapes' present materials.
    fn mix_materials(&mut self, row: usize, params: &StepParams) {
        let Awake { bodies, contacts, proxies, .. } = &mut self.awake;
        // The restitution decides whether a contact that has no colour shares a hub.
        if contacts.header[row].colour == OVERFLOW {
            bodies.colours_changed.set();
        }
        let (header, manifold) = (&mut contacts.header[row], &mut contacts.manifold[row]);
        let new = ContactSetup::new(NarrowphaseInput { proxies, registry: &self.registry, params }, header.pair());
        let of_material = ContactFlags::BOUNCY | ContactFlags::SURFACE;
        header.flags = (header.flags - of_material) | (new.header.flags & of_material);
        (header.surface_speed, header.rolling_lever) = (new.header.surface_speed, new.header.rolling_lever);
        (manifold.friction, manifold.restitution) = (new.friction, new.restitution);
    }

    /// Gives rows to the contacts of the islands that have woken, and reports those islands' bodies.
    pub fn finish_waking(&mut self, params: &StepParams, existing: &mut ExistingContacts) {
        let mut records = std::mem::take(&mut self.pending.contacts);
        self.awake.contacts.reserve(records.len());
        for record in records.drain(..) {
            if let Some((header, manifold)) = self.bind_or_end(params, &record, existing) {
                self.awake.contacts.add(header, manifold);
            }
        }
        self.pending.contacts = records;
        existing.sort();

        let still_there = self.pending.woken_bodies.drain(..).filter(|&body| self.registry.bodies.is_live(body));
        self.events.woke.extend(still_there.map(|body| self.registry.body_tag(body)));
        trim(&mut self.pending.contacts, Self::USUAL_PENDING);
        trim(&mut self.pending.woken_bodies, Self::USUAL_PENDING);
    }

    /// Binds a contact to its shapes' present proxies if they can still have one. If the contact ends or stops
    /// reporting events, this reports the end event that is owed. If it leaves the graph, this marks its bodies'
    /// islands for a split and resets their sleep timers.
    fn bind_or_end(
        &mut self,
        params: &StepParams,
        record: &ContactRecord,
        existing: &mut ExistingContacts,
    ) -> Option<(ContactHeader, Manifold)> {
        let registry = &self.registry;
        let bodies = record.shapes.map(|shape| registry.shapes[shape].body);
        let rows = bodies.map(|body| self.body_row(body));
        let survives = record.shapes.iter().all(|&shape| registry.shapes.is_live(shape))
            && bodies.iter().all(|&body| registry.bodies[body].set != BodySet::Disabled)
            && rows != [None; 2]
            && registry.may_form_contact(record.shapes[0], record.shapes[1]);
        let contact = survives.then(|| self.bind(params, record));
        if survives {
            existing.add(record.shapes);
        }

        let header = contact.as_ref().map(|(header, _)| header);
        let still_reported = header.is_some_and(|header| header.flags.contains(ContactFlags::BEGIN_REPORTED));
        if record.flags.contains(ContactFlags::BEGIN_REPORTED) && !still_reported {
            self.events.contact_ends.push(ShapePair::of(&self.registry, record.shapes));
        }
        let still_in_graph = header.is_some_and(|header| header.colour != UNCOLOURED);
        if record.colour != UNCOLOURED && !still_in_graph {
            for row in rows.into_iter().flatten() {
                islands::mark_for_split(&mut self.awake.bodies, row as u32);
                self.awake.bodies.reset_sleep_timer(row as u32);
            }
        }
        contact
    }

    /// A contact on its shapes' present proxies and with their present materials. It keeps its points, forces and colour
    /// unless its sides have swapped, or one of them has become dynamic or ceased to be.
    fn bind(&mut self, params: &StepParams, record: &ContactRecord) -> (ContactHeader, Manifold) {
        let [a, b] = record.shapes.map(|shape| self.proxy_of(shape));
        let pair = Pair::new(&self.awake.proxies, a, b);
        let input = NarrowphaseInput { proxies: &self.awake.proxies, registry: &self.registry, params };
        let ContactSetup { mut header, friction, restitution } = ContactSetup::new(input, pair);
        let mut manifold = Manifold { friction, restitution, ..record.manifold() };
        header.flags |= record.flags & ContactFlags::PERSISTENT;
        if !header.flags.contains(ContactFlags::EVENTS) {
            header.flags -= ContactFlags::BEGIN_REPORTED;
        }
        let same_masses = header.flags & ContactFlags::INFINITE_MASS == record.flags & ContactFlags::INFINITE_MASS;
        if pair.proxies != [a, b] || !same_masses {
            manifold.clear_points();
        } else if record.colour != UNCOLOURED && !header.flags.contains(ContactFlags::SLEEPING_SIDE) {
            let (bodies, rows) = (&mut self.awake.bodies, header.dynamic_bodies());
            header.colour = islands::add_constraint(bodies, ConstraintKind::Contacts, rows, record.colour);
        }
        header.flags.set(ContactFlags::TWO_POINTS, manifold.has_two_points());
        (header, manifold)
    }
}

fn is_hit(speed: f32, impulse: f32, params: &StepParams) -> bool {
    impulse > 0.0 && speed > 0.0 && speed >= params.settings.hit_speed * params.settings.length_unit
}
