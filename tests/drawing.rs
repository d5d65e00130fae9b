//! Debug drawing shows what is there, where it is, and nothing else.

use sweep2d::{Body, Canvas, Color, Coloring, DrawOptions, DrawnShape, Position, Shape, Solver, World};

#[derive(Default)]
struct RecordingCanvas {
    shapes: Vec<(Color, Vec<Position>)>,
    lines: Vec<([Position; 2], Color)>,
    dots: Vec<(Position, Color)>,
}

impl Canvas for RecordingCanvas {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        self.lines.push(([from, to], color));
    }

    fn dot(&mut self, at: Position, color: Color) {
        self.dots.push((at, color));
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        self.shapes.push((shape.color, shape.outline(720).collect()));
    }
}

fn drawn(world: &World, options: DrawOptions) -> RecordingCanvas {
    let mut canvas = RecordingCanvas::default();
    world.draw(&options, &mut canvas);
    canvas
}

fn crate_at(x: f64, y: f64) -> Body {
    Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0))
}

fn level() -> World {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(1000.0, 1.0))).unwrap();
    world
}

#[test]
fn an_outline_encloses_the_area_that_gives_its_body_its_mass() {
    let shapes = [
        Shape::circle(0.7),
        Shape::rectangle(2.0, 0.5),
        Shape::rounded_rectangle(2.0, 0.5, 0.3),
        Shape::capsule([-1.0, 0.2], [0.5, 1.0], 0.25),
        Shape::rounded_polygon([[0.0, 0.0], [2.0, 0.3], [0.5, 1.5]], 0.2),
    ];
    for shape in shapes {
        let mut world = World::new();
        let body = world.insert(Body::dynamic().at([3.0, -2.0]).angle(0.7).shape(shape)).unwrap();
        let points = &drawn(&world, DrawOptions::new()).shapes[0].1;
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let area: f64 = edges.map(|(a, b)| 0.5 * (a.x * b.y - a.y * b.x)).sum();
        assert!((area - f64::from(world.body(body).unwrap().mass())).abs() < 1e-3, "{area}");
    }
}

#[test]
fn a_view_keeps_just_the_shapes_and_contacts_in_it_awake_or_asleep() {
    let mut world = level();
    for index in 0..100 {
        world.insert(crate_at(3.0 * f64::from(index), 0.5)).unwrap();
    }
    for (steps, color) in [(2, Color::AWAKE), (120, Color::ASLEEP)] {
        (0..steps).for_each(|_| world.step());
        assert_eq!(drawn(&world, DrawOptions::new()).shapes.len(), 101);
        let canvas = drawn(&world, DrawOptions::new().contacts(true).bounds(true).view([37.5, 5.0], [28.5, -5.0]));
        assert_eq!(canvas.shapes.iter().map(|shape| shape.0).collect::<Vec<_>>(), [Color::STATIC, color, color, color]);
        let mut corners: Vec<_> =
            canvas.dots.iter().map(|(at, _)| ((at.x * 10.0).round(), at.y.abs() < 0.02)).collect();
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(corners, [295.0, 305.0, 325.0, 335.0, 355.0, 365.0].map(|x| (x, true)));
    }
}

#[test]
fn a_removed_body_leaves_nothing_in_the_picture() {
    let mut world = level();
    let body = world.insert(crate_at(0.0, 0.5)).unwrap();
    world.step();
    world.remove(body).unwrap();
    let canvas = drawn(&world, DrawOptions::new().contacts(true));
    assert_eq!((canvas.shapes.len(), canvas.lines.len(), canvas.dots.len()), (1, 0, 0));
}

#[test]
fn the_bodies_of_a_stack_share_their_island_colour() {
    let mut world = level();
    for index in 0..60 {
        world.insert(crate_at(3.0 * f64::from(index / 3), 0.5 + f64::from(index % 3))).unwrap();
    }
    for steps in [2, 200] {
        (0..steps).for_each(|_| world.step());
        let shapes = drawn(&world, DrawOptions::new().coloring(Coloring::Island)).shapes;
        assert!(shapes[1..].chunks(3).all(|stack| stack.iter().all(|shape| shape.0 == stack[0].0)));
        assert!(shapes[1..].iter().any(|shape| shape.0 != shapes[1].0));
    }
}

#[test]
fn strips_are_parallel_and_evenly_spaced() {
    let mut world = level();
    for index in 0..300 {
        world.insert(crate_at(1.5 * f64::from(index), 5.0)).unwrap();
    }
    world.step();
    let lines = drawn(&world, DrawOptions::new().strips(true)).lines;
    assert!(lines.len() > 2 && lines.iter().all(|([from, to], color)| from.x == to.x && *color == Color::STRIP));
    let gaps: Vec<f64> = lines.windows(2).map(|pair| pair[1].0[0].x - pair[0].0[0].x).collect();
    assert!(gaps.iter().all(|gap| *gap > 1.0 && (gap - gaps[0]).abs() < 1e-6));
}

#[test]
fn a_body_has_the_exact_solvers_colour_only_while_that_solver_has_it() {
    let mut world = level();
    let exact = world.insert(crate_at(0.0, 0.5).solver(Solver::Exact)).unwrap();
    world.insert(crate_at(0.0, 1.5)).unwrap();
    let exact_shapes_after = |world: &mut World, steps: u32| {
        crate::support::run(world, steps);
        let shapes = drawn(world, DrawOptions::new().coloring(Coloring::State)).shapes;
        shapes.iter().filter(|(color, _)| *color == Color::EXACT).count()
    };
    assert_eq!(exact_shapes_after(&mut world, 1), 1);
    world.body_mut(exact).unwrap().set_solver(None).unwrap();
    assert_eq!(exact_shapes_after(&mut world, 1), 0);
    world.body_mut(exact).unwrap().set_solver(Some(Solver::Exact)).unwrap();
    assert_eq!(exact_shapes_after(&mut world, 1), 1);
    assert_eq!(exact_shapes_after(&mut world, 240), 0, "it has not fallen asleep");
}
