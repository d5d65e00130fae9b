// Each engine behind one interface, in its fastest way to read poses. All take steps of 1/60 s. sweep2d and Box2D take 4
// substeps, Rapier its 4 solver iterations, and matter-js its defaults. `read` fills x, y and the angle of every body.

const FRICTION = 0.6;

async function sweep2d() {
  const { init, World, box, circle } = await import("../dist/index.js");
  await init();
  let world;
  const velocity = [0.5, 0.5];
  return {
    start: ({ gravity, sleep }) => (world = new World({ gravity: [0, gravity], sleep })),
    add({ kind, x, y, size, radius, restitution, isGhost }) {
      const options = { friction: FRICTION, restitution, mask: isGhost ? 0 : undefined };
      return world.addBody({
        kind,
        position: [x, y],
        shapes: [size ? box(...size, options) : circle(radius, options)],
      });
    },
    hinge: (a, b, anchorA, anchorB) => world.addJoint("revolute", a, b, { anchorA, anchorB }),
    setVelocity(body, x, y) {
      [velocity[0], velocity[1]] = [x, y];
      body.velocity = velocity;
    },
    step: () => world.step(),
    isAwake: (body) => !body.asleep,
    read: (out) => world.poses(out),
  };
}

async function box2d() {
  const b2 = await (await import("box2d3-wasm")).default({ pthreadCount: 0 });
  const [bodies, vector] = [[], new b2.b2Vec2(0, 0)];
  const at = (x, y) => (vector.Set(x, y), vector);
  let world;
  return {
    start({ gravity, sleep }) {
      world = b2.b2CreateWorld(Object.assign(b2.b2DefaultWorldDef(), { gravity: at(0, gravity), enableSleep: sleep }));
    },
    add({ kind = "dynamic", x, y, size, radius, restitution = 0, isGhost }) {
      const def = Object.assign(b2.b2DefaultBodyDef(), { type: b2.b2BodyType[`b2_${kind}Body`], position: at(x, y) });
      const [body, shape] = [b2.b2CreateBody(world, def), b2.b2DefaultShapeDef()];
      Object.assign(shape.material, { friction: FRICTION, restitution });
      if (isGhost) shape.filter.maskBits = 0;
      if (size) b2.b2CreatePolygonShape(body, shape, b2.b2MakeBox(size[0] / 2, size[1] / 2));
      else b2.b2CreateCircleShape(body, shape, Object.assign(new b2.b2Circle(), { center: at(0, 0), radius }));
      bodies.push(body);
      return body;
    },
    hinge(a, b, anchorA, anchorB) {
      const def = b2.b2DefaultRevoluteJointDef();
      Object.assign(def.base, { bodyIdA: a, bodyIdB: b });
      def.base.localFrameA.p.Set(...anchorA);
      def.base.localFrameB.p.Set(...anchorB);
      b2.b2CreateRevoluteJoint(world, def);
    },
    setVelocity: (body, x, y) => b2.b2Body_SetLinearVelocity(body, at(x, y)),
    step: () => b2.b2World_Step(world, 1 / 60, 4),
    isAwake: (body) => b2.b2Body_IsAwake(body),
    // Reading a transform straight from memory is much faster than through its properties, which each make an object.
    read(out) {
      for (let index = 0; index < bodies.length; index++) {
        const transform = b2.b2Body_GetTransform(bodies[index]);
        if (b2.floats?.buffer !== b2.HEAPU8.buffer) b2.floats = new Float32Array(b2.HEAPU8.buffer);
        const first = transform.$$.ptr / 4;
        out[3 * index] = b2.floats[first];
        out[3 * index + 1] = b2.floats[first + 1];
        out[3 * index + 2] = Math.atan2(b2.floats[first + 3], b2.floats[first + 2]);
        transform.delete();
      }
    },
  };
}

async function rapier(name) {
  const { default: R } = await import(name);
  await R.init();
  const [bodies, place] = [[], { x: 0.5, y: 0.5 }];
  let world, canSleep;
  return {
    start: ({ gravity, sleep }) => ([world, canSleep] = [new R.World({ x: 0, y: gravity }), sleep]),
    add({ kind = "dynamic", x, y, size, radius, restitution = 0, isGhost }) {
      const def = R.RigidBodyDesc[{ dynamic: "dynamic", static: "fixed", kinematic: "kinematicVelocityBased" }[kind]]();
      const body = world.createRigidBody(def.setTranslation(x, y).setCanSleep(canSleep));
      const shape = size ? R.ColliderDesc.cuboid(size[0] / 2, size[1] / 2) : R.ColliderDesc.ball(radius);
      shape.setFriction(FRICTION).setRestitution(restitution).setRestitutionCombineRule(R.CoefficientCombineRule.Max);
      world.createCollider(isGhost ? shape.setCollisionGroups(0x10000) : shape, body);
      bodies.push(body);
      return body;
    },
    hinge(a, b, ...anchors) {
      world.createImpulseJoint(R.JointData.revolute(...anchors.map(([x, y]) => ({ x, y }))), a, b, true);
    },
    setVelocity: (body, x, y) => body.setLinvel({ x, y }, true),
    step: () => world.step(),
    isAwake: (body) => !body.isSleeping(),
    read(out) {
      for (let index = 0; index < bodies.length; index++) {
        const { x, y } = bodies[index].translation(place);
        out[3 * index] = x;
        out[3 * index + 1] = y;
        out[3 * index + 2] = bodies[index].rotation();
      }
    },
  };
}

/** It is tuned for pixels and milliseconds, and has no kinematic bodies, so the paddle is a static one that is moved. */
async function matter() {
  const { Bodies, Body, Composite, Constraint, Engine, Sleeping } = (await import("matter-js")).default;
  const [bodies, PIXELS] = [[], 30];
  let engine;
  return {
    start({ gravity, sleep }) {
      engine = Engine.create({ enableSleeping: sleep, gravity: { x: 0, y: gravity * PIXELS, scale: 1e-6 } });
    },
    add({ kind = "dynamic", x, y, size, radius, restitution = 0, isGhost }) {
      const options = { isStatic: kind !== "dynamic", friction: FRICTION, restitution };
      const [center, sizes] = [[x * PIXELS, y * PIXELS], (size ?? [radius]).map((length) => length * PIXELS)];
      const body = (size ? Bodies.rectangle : Bodies.circle)(...center, ...sizes, options);
      if (isGhost) body.collisionFilter.mask = 0;
      Composite.add(engine.world, body);
      bodies.push(body);
      return body;
    },
    hinge(bodyA, bodyB, ...anchors) {
      const [pointA, pointB] = anchors.map(([x, y]) => ({ x: x * PIXELS, y: y * PIXELS }));
      Composite.add(engine.world, Constraint.create({ bodyA, bodyB, pointA, pointB, length: 0 }));
    },
    setVelocity(body, x, y) {
      const perStep = { x: (x * PIXELS) / 60, y: (y * PIXELS) / 60 };
      if (body.isStatic) return Body.translate(body, perStep, true);
      Sleeping.set(body, false);
      Body.setVelocity(body, perStep);
    },
    step: () => Engine.update(engine, 1000 / 60),
    isAwake: (body) => !body.isSleeping,
    read(out) {
      for (let index = 0; index < bodies.length; index++) {
        out[3 * index] = bodies[index].position.x / PIXELS;
        out[3 * index + 1] = bodies[index].position.y / PIXELS;
        out[3 * index + 2] = bodies[index].angle;
      }
    },
  };
}

export const ENGINES = {
  sweep2d,
  "box2d3-wasm": box2d,
  "rapier2d-simd": () => rapier("@dimforge/rapier2d-simd-compat"),
  rapier2d: () => rapier("@dimforge/rapier2d-compat"),
  "matter-js": matter,
};
