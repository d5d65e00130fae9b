// The definitions of settings, bodies, shapes and joints. Their keys are those of scene files, in camel case.

/** A vector or a point, as the engine returns it. It is a copy, so changing it changes nothing in the world. */
export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

/** A vector or a point: `[x, y]` or `{ x, y }`. */
export type Vector = Vec2 | ArrayLike<number>;

/** A key, a mask or user data: a whole number of up to 64 bits. It is read back as a bigint. A mask can be `~flags`. */
export type Bits = bigint | number;

/** Bytes, or text as UTF-8. */
export type Bytes = ArrayBuffer | ArrayBufferView | string;

export type BodyKind = "static" | "kinematic" | "dynamic";

/** `fast` is the soft solver for piles, `exact` the rigid one for machines, and `auto` chooses for each mechanism. */
export type Solver = "auto" | "fast" | "exact";

/** How the coefficients of two shapes are combined into that of their contact. */
export type Mixing = "geometric_mean" | "average" | "min" | "max" | "multiply";

/** The constants of a world's simulation. Those in metres are multiplied by `lengthUnit`. */
export interface Settings {
  /** World units in a metre; 1 by default. A game in pixels sets this alone. */
  lengthUnit?: number;
  /** In world units a second squared. By default, 10 metres along -y. */
  gravity?: Vector | null;
  /** The length of a step in seconds; 1/60 by default. */
  dt?: number;
  /** Solver passes in a step; 4 by default. More make stacks and chains stiffer. */
  substeps?: number;
  /** The frequency of a contact's spring in the fast solver. */
  contactHertz?: number;
  contactDamping?: number;
  /** The most speed at which overlapping bodies are pushed apart, in metres a second. */
  pushSpeed?: number;
  /** How far ahead of touching a contact is made, in metres. */
  contactMargin?: number;
  /** The frequency at which the fast solver's joints close their errors. */
  jointHertz?: number;
  jointDamping?: number;
  /** The approach speed below which nothing bounces. By default, what gravity adds in two steps. */
  bounceThreshold?: number | null;
  /** The approach speed from which a contact reports a hit, in metres a second. */
  hitSpeed?: number;
  /** Whether resting islands fall asleep. */
  sleep?: boolean;
  sleepSpeed?: number;
  sleepTime?: number;
  maxSpeed?: number;
  maxSpin?: number;
  /** Whether fast bodies are stopped at what they would pass through. */
  continuous?: boolean;
  frictionMixing?: Mixing;
  restitutionMixing?: Mixing;
  solver?: Solver;
}

/** A body. By default it is dynamic, and at rest at the origin. */
export interface BodyDefinition {
  kind?: BodyKind;
  /** Its identity, below 2^63, which decides order wherever order matters. By default it is automatic. */
  key?: Bits | null;
  /** A number of yours, which is stored in snapshots. */
  userData?: Bits;
  /** Where its origin is. */
  position?: Vector;
  /** In radians, from x towards y. */
  angle?: number;
  /** The velocity of its centre of mass. */
  velocity?: Vector;
  /** Its angular velocity. */
  spin?: number;
  /** The rate at which its velocity decays, per second. */
  linearDamping?: number;
  angularDamping?: number;
  /** Its own gravity, instead of the world's. */
  gravity?: Vector | null;
  gravityScale?: number;
  lockRotation?: boolean;
  /** Whether its centre of mass keeps its x in the world. */
  lockX?: boolean;
  lockY?: boolean;
  /** Whether continuous collision stops it at every moving body. */
  bullet?: boolean;
  canSleep?: boolean;
  asleep?: boolean;
  /** A disabled body keeps its state, and is seen by no contact, joint, sensor or query. */
  enabled?: boolean;
  /** Whether it stands still and solid, keeping its velocity for later. */
  frozen?: boolean;
  /** These three replace what its shapes give. */
  mass?: number | null;
  inertia?: number | null;
  centerOfMass?: Vector | null;
  /** Its solver, instead of the world's. */
  solver?: Solver | null;
  shapes?: readonly ShapeDefinition[];
}

/** What fills a sensor, to float and slow the bodies in it. */
export interface Fluid {
  /** Bodies of lower density float; 1 by default. */
  density?: number;
  /** The rate, per second, at which a body of the same density takes on the flow; 1 by default. */
  drag?: number;
  flow?: Vector;
  /** The coefficient of the pressure on faces that meet the flow. */
  formDrag?: number;
}

/** The gravity that a sensor adds: uniform, or `pull / r^power` towards a centre. */
export type GravityField = { acceleration: Vector } | { pull: number; power?: number; center?: Vector | null };

/** Two shapes meet when each one's category has a bit in the other's mask, unless they share a group. */
export interface CollisionFilter {
  /** 1 by default. */
  category?: Bits;
  /** All 64 bits by default. */
  mask?: Bits;
  /** Shapes that share a positive group always meet, and those that share a negative one never do. */
  group?: number;
}

/** The keys of any shape. */
export interface ShapeOptions extends CollisionFilter {
  /** Its place in the body's frame. */
  offset?: Vector;
  angle?: number;
  /** Mass per square unit; 1 by default. A sensor also adds mass, unless this is 0. */
  density?: number;
  /** 0.6 by default. */
  friction?: number;
  restitution?: number;
  rollingResistance?: number;
  /** Makes it a conveyor. Positive moves its top along +x. */
  surfaceSpeed?: number;
  /** Makes it a one-way platform: the direction, in the body's frame, from which it is solid. */
  oneWay?: Vector | null;
  /** Whether it only reports overlaps, and stops nothing. Only a sensor can hold a fluid or gravity. */
  sensor?: boolean;
  fluid?: Fluid | null;
  gravity?: GravityField | null;
  /** Whether its contacts report begins, ends and hits. */
  events?: boolean;
  /** Whether its contacts are passed to the hooks of a step. */
  hooks?: boolean;
  enabled?: boolean;
  userData?: Bits;
}

/** An outline. A chain, a concave outline and a region are cut into several shapes. */
export type Geometry =
  | { kind: "circle"; radius: number }
  | { kind: "box"; size: Vector; radius?: number }
  | { kind: "polygon"; points: readonly Vector[]; radius?: number }
  | { kind: "capsule"; points: readonly Vector[]; radius: number }
  | { kind: "segment"; points: readonly Vector[]; oneSided?: boolean }
  | { kind: "chain"; points: readonly Vector[]; closed?: boolean; oneSided?: boolean }
  | { kind: "concave"; points: readonly Vector[] }
  | { kind: "region"; outlines: readonly (readonly Vector[])[] };

/** A shape, as plain data. `circle`, `box` and their kin make one. */
export type ShapeDefinition = Geometry & ShapeOptions;

/** Drives a joint's angle or travel at a speed, with at most `max` torque or force. */
export interface Motor {
  speed: number;
  max: number;
}

/** Pulls a joint's angle or travel to a target. `damping` is a ratio, and `viscosity` a force for each unit a second. */
export type Spring = { target?: number } & (
  { hertz: number; damping: number } | { stiffness?: number; viscosity?: number }
);

/** The keys of any joint. */
export interface JointOptions {
  key?: Bits | null;
  userData?: Bits;
  /** Where it holds each body, in that body's frame. */
  anchorA?: Vector;
  anchorB?: Vector;
  /** Whether the two bodies still collide with each other. */
  collide?: boolean;
  /** The force beyond which it breaks: it is removed, with an event. */
  breakForce?: number | null;
  breakTorque?: number | null;
}

interface Sprung {
  spring?: Spring | null;
}

interface Driven extends Sprung {
  /** The lowest and highest angle or travel. */
  limits?: ArrayLike<number> | null;
  motor?: Motor | null;
}

interface KeepsAngle extends Sprung {
  /** The angle that it keeps. By default, what that is when the joint is made. */
  angle?: number | null;
}

/** The kinds of joint, each with its own keys. */
export interface JointKinds {
  /** Pins the anchors together. */
  revolute: Driven;
  /** Lets b slide along an axis in a's frame, without turning. */
  prismatic: Driven & KeepsAngle & { axis: Vector };
  /** Lets b slide and turn. Limits and spring are the suspension, and the motor drives the spin. */
  wheel: Driven & { axis: Vector };
  /** Holds the anchors at a length. With limits or a motor and no length, it is a rope or a winch. */
  distance: Driven & { length?: number | null };
  /** Pins the anchors together at an angle. */
  weld: KeepsAngle;
  /** Drives b to a velocity relative to a, and with a spring to a pose. */
  motor: KeepsAngle & { maxForce: number; maxTorque: number; velocity?: Vector; spin?: number };
  /** Keeps b's angle plus `ratio` times a's. */
  gear: KeepsAngle & { ratio: number };
  /** a's run of rope plus `ratio` times b's is at most `length`. */
  pulley: { groundA: Vector; groundB: Vector; ratio?: number; length?: number | null };
  /** Moves b along an axis in the world, by `ratio` for each radian that a turns. */
  rack: KeepsAngle & { axis: Vector; ratio: number; origin?: Vector | null };
}

export type JointKind = keyof JointKinds;

/** All the keys of one kind of joint. */
export type JointDefinition<Kind extends JointKind = JointKind> = JointOptions & JointKinds[Kind];
