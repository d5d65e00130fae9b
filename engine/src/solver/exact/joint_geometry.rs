//! The coordinates of one joint. `solver/joint/point.rs` and `kinematics.rs` have the Jacobians.

use super::algebra::{Jacobian, Triple, Vector};
use super::body::Body;
use super::span::{Attachment, Coordinate, Motion, Span};
use crate::math::{Pose, Position, Vec2};
use crate::storage::{Awake, JointKernel, NONE, Registry};

/// Indices into a joint's coordinates. The first two are its off-axis ones.
pub(super) const MAIN: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct JointGeometry {
    pub kernel: JointKernel,
    pub span: Span,
    /// The arms as they would be if the bodies had not turned in this step.
    initial_arms: [Vector; 2],
    /// How fast those change, if the joint is a hinge or a slider whose anchors slide.
    arm_velocities: Option<[Vector; 2]>,
    /// The joint's angle when the step began. For a rack, its error then.
    initial_angle: f64,
    /// A gear's, a rack's or a pulley's ratio, and -1 for other joints.
    ratio: f64,
    /// A slider's axis when the step began and now, or a pulley's two ground anchors from the system's origin.
    /// For a rack, its axis.
    vectors: [Vector; 2],
}

impl JointGeometry {
    pub fn new(awake: &Awake, row: usize, bodies: [&Body; 2], origin: Position, registry: &Registry, dt: f32) -> Self {
        let (header, parameters) = (&awake.joints.header[row], &awake.joints.parameters[row]);
        let slide = registry
            .anchor_slides
            .get(header.slot)
            .filter(|_| matches!(header.kernel, JointKernel::Point | JointKernel::Slider));
        let [(pose_a, rotation_a, arm_a), (pose_b, rotation_b, arm_b)] = [0, 1].map(|side| {
            let (pose, rotation): (Pose, _) = match header.bodies[side] {
                NONE => {
                    let pose = registry.bodies[registry.joints[header.slot].bodies[side]].pose;
                    (pose, pose.rotation())
                }
                body => (awake.bodies.pose[body as usize], awake.bodies.rotation[body as usize]),
            };
            let local = parameters.anchors[side] - slide.unwrap_or_default().offsets[side];
            let anchor = Vector::between(origin, pose.position) + rotation.apply(local).into();
            (pose, rotation, anchor - bodies[side].center)
        });
        let mut ratio = -1.0;
        let mut vectors = [Vector::ZERO; 2];
        match header.kernel {
            JointKernel::Point | JointKernel::Motor | JointKernel::Distance => {}
            JointKernel::Slider => {
                let slider = parameters.kernel.slider();
                vectors[0] = rotation_a.apply([slider.axis_x, slider.axis_y].into()).into();
            }
            JointKernel::Gear => ratio = parameters.kernel.ratio().into(),
            JointKernel::Rack => {
                ratio = parameters.kernel.ratio().into();
                vectors[0] = Vec2::from(parameters.kernel.rack_axis()).into();
            }
            JointKernel::Pulley => {
                ratio = parameters.kernel.ratio().into();
                let ground_anchors = registry.joints[header.slot].def().kind.ground_anchors();
                vectors = ground_anchors.unwrap_or_default().map(|anchor| Vector::between(origin, anchor));
            }
        }
        let initial_angle = if header.kernel == JointKernel::Rack {
            let anchor = pose_b.to_world(parameters.anchors[1]);
            parameters.rack_error(anchor, pose_a.angle)
        } else {
            pose_b.angle + ratio * pose_a.angle - parameters.reference_angle
        };
        Self {
            kernel: header.kernel,
            span: Span::default(),
            initial_arms: [arm_a, arm_b],
            arm_velocities: slide
                .map(|slide| slide.velocities(dt))
                .map(|[a, b]| [rotation_a.apply(a).into(), rotation_b.apply(b).into()]),
            initial_angle,
            ratio,
            vectors,
        }
    }

    /// Slides the anchors for a substep.
    pub fn slide(&mut self, h: f64) {
        if let Some([a, b]) = self.arm_velocities {
            self.initial_arms = [self.initial_arms[0] + a * h, self.initial_arms[1] + b * h];
        }
    }

    /// The speed that the bodies must give each coordinate, to make up for the sliding of the anchors.
    #[inline(always)]
    pub fn speeds_against_slide(&self, bodies: [&Body; 2]) -> [f64; 3] {
        let Some([a, b]) = self.arm_velocities else { return [0.0; 3] };
        let velocity = a.rotated(bodies[0].rotation) - b.rotated(bodies[1].rotation);
        if self.kernel == JointKernel::Slider {
            [velocity.dot(self.vectors[1].perp()), 0.0, velocity.dot(self.vectors[1])]
        } else {
            [velocity.x, velocity.y, 0.0]
        }
    }

    /// Whether a coordinate is an angle.
    pub fn is_angular(&self, coordinate: usize) -> bool {
        match self.kernel {
            JointKernel::Point | JointKernel::Motor | JointKernel::Gear => coordinate == MAIN,
            JointKernel::Slider => coordinate == 1,
            JointKernel::Distance | JointKernel::Pulley | JointKernel::Rack => false,
        }
    }

    /// The arms at which the joint's force acts.
    pub fn levers(&self) -> [Vector; 2] {
        self.span.levers(if self.kernel == JointKernel::Slider { Attachment::BodyA } else { Attachment::World })
    }

    /// Moves the joint with its bodies, and returns its coordinates. A distance joint's first is across its line.
    #[inline(always)]
    pub fn locate(&mut self, bodies: [&Body; 2], margin: f64) -> [Coordinate; 3] {
        let span = Span::new(self.initial_arms, bodies);
        self.span = span;
        let angle = Coordinate {
            position: self.initial_angle + (bodies[1].travel.angular() + self.ratio * bodies[0].travel.angular()),
            jacobian: Jacobian::turn(self.ratio),
        };
        let unused = Coordinate::default();
        match self.kernel {
            JointKernel::Point | JointKernel::Motor => {
                // Anchors that are nearly together push at the point between them. A structure that turns as a whole then
                // moves none of its rows, even if its redundant joints cannot all close.
                let nearness = margin * margin / (margin * margin + span.offset.dot(span.offset));
                let shift = span.offset * (0.5 * nearness);
                let met = Span { arms: [span.arms[0] + shift, span.arms[1] - shift], ..span };
                [met.along(Vector::X, Attachment::World), met.along(Vector::Y, Attachment::World), angle]
            }
            JointKernel::Slider => {
                let axis = span.direction(self.vectors[0], Attachment::BodyA, bodies);
                self.vectors[1] = axis;
                [span.along(axis.perp(), Attachment::BodyA), angle, span.along(axis, Attachment::BodyA)]
            }
            JointKernel::Distance => {
                let line = span.offset.direction_or(Vector::X);
                [span.along(line.perp(), Attachment::Line), unused, span.along(line, Attachment::Line)]
            }
            JointKernel::Pulley => {
                let [a, b] = self.ropes(bodies).map(|(rope, line)| rope.along(line, Attachment::Line));
                let jacobian = Jacobian([a.jacobian.0[1], b.jacobian.0[1] * self.ratio]);
                [unused, unused, Coordinate { position: a.position + self.ratio * b.position, jacobian }]
            }
            JointKernel::Gear => [unused, unused, angle],
            JointKernel::Rack => {
                let (axis, arm) = (self.vectors[0], span.arms[1]);
                let moved = bodies[1].travel.linear() + (arm - self.initial_arms[1]);
                let position = self.initial_angle + (axis.dot(moved) - self.ratio * bodies[0].travel.angular());
                let jacobian = Jacobian([Triple::new(Vector::ZERO, -self.ratio), Triple::new(axis, arm.cross(axis))]);
                [unused, unused, Coordinate { position, jacobian }]
            }
        }
    }

    /// The curvature of each coordinate.
    #[inline(always)]
    pub fn curvatures(&self, bodies: [&Body; 2], velocities: [Triple; 2], inverse_h: f64) -> [f64; 3] {
        let (span, motion) = (&self.span, &Motion::new(velocities, inverse_h));
        match self.kernel {
            JointKernel::Point | JointKernel::Motor => {
                let Vector { x, y } = motion.centripetal(span.arms);
                [x, y, 0.0]
            }
            JointKernel::Slider => {
                let along = |direction| span.curvature(direction, Attachment::BodyA, motion);
                [along(self.vectors[1].perp()), 0.0, along(self.vectors[1])]
            }
            JointKernel::Distance => {
                [0.0, 0.0, span.curvature(span.offset.direction_or(Vector::X), Attachment::Line, motion)]
            }
            JointKernel::Pulley => {
                let ropes = self.ropes(bodies);
                let [a, b] = [0, 1].map(|side| {
                    let (rope, line) = ropes[side];
                    rope.curvature(line, Attachment::Line, &Motion::new([Triple::ZERO, velocities[side]], inverse_h))
                });
                [0.0, 0.0, a + self.ratio * b]
            }
            JointKernel::Gear => [0.0; 3],
            JointKernel::Rack => [0.0, 0.0, self.vectors[0].dot(motion.centripetal([Vector::ZERO, span.arms[1]]))],
        }
    }

    /// Each side of a pulley, as a span from its ground anchor to its body, and the direction of that span.
    fn ropes(&self, bodies: [&Body; 2]) -> [(Span, Vector); 2] {
        [0, 1].map(|side| {
            let arm = self.span.arms[side];
            let offset = bodies[side].center + arm - self.vectors[side];
            (Span { arms: [Vector::ZERO, arm], offset }, offset.direction_or(Vector::ZERO))
        })
    }
}
