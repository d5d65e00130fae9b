//! What a contact takes from its two shapes: its flags, its bodies and its mixed material.

use super::input::NarrowphaseInput;
use crate::math::max;
use crate::storage::{ContactFlags, ContactHeader, NONE, Pair, ProxyFlags, ProxyHeader, UNCOLOURED};

/// Everything about a new contact that does not depend on where its shapes are.
pub(crate) struct ContactSetup {
    pub header: ContactHeader,
    pub friction: f32,
    pub restitution: f32,
}

impl ContactSetup {
    #[inline]
    pub fn new(input: NarrowphaseInput, pair: Pair) -> Self {
        let [a, b] = pair.proxies.map(|row| &input.proxies.header[row as usize]);
        let [info_a, info_b] = pair.proxies.map(|row| &input.proxies.info[row as usize]);
        let settings = &input.params.settings;
        let friction = settings.friction_mixing.mix(info_a.friction, info_b.friction);
        let restitution = settings.restitution_mixing.mix(info_a.restitution, info_b.restitution);

        let mut flags = ContactFlags::from_bits_retain((a.flags | b.flags).bits()) & ContactFlags::FROM_PROXIES;
        flags.set(ContactFlags::BOUNCY, restitution > 0.0);
        flags |= body_flags(a, ContactFlags::INFINITE_MASS_A) | body_flags(b, ContactFlags::INFINITE_MASS_B);

        let mut header = ContactHeader {
            proxies: pair.proxies,
            bodies: [a.body, b.body],
            flags,
            colour: UNCOLOURED,
            kernel: pair.kernel,
            ..ContactHeader::default()
        };
        if flags.contains(ContactFlags::SURFACE) {
            let [a, b] = [a, b].map(|proxy| input.registry.shapes[proxy.shape].shared());
            header.surface_speed = a.def.surface_speed + b.def.surface_speed;
            header.rolling_lever =
                max(a.def.rolling_resistance, b.def.rolling_resistance) * max(a.convex.radius, b.convex.radius);
        }
        Self { header, friction, restitution }
    }
}

/// The flags that a contact gets from the body on one side. `infinite_mass` is that side's flag.
#[inline(always)]
fn body_flags(proxy: &ProxyHeader, infinite_mass: ContactFlags) -> ContactFlags {
    let is_dynamic = proxy.flags.contains(ProxyFlags::DYNAMIC);
    let is_awake = proxy.body != NONE;
    match (is_dynamic, is_awake) {
        (true, true) => ContactFlags::empty(),
        (true, false) => ContactFlags::SLEEPING_SIDE,
        (false, true) => infinite_mass | ContactFlags::KINEMATIC,
        (false, false) => infinite_mass,
    }
}
