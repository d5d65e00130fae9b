//! The one call that draws a world.

use super::canvas::Canvas;
use super::layers::Painter;
use super::options::DrawOptions;
use crate::world::World;

impl World {
    /// Draws the world as it is now, from back to front: shapes, strips, boxes, joints and contacts.
    ///
    /// Static and sleeping shapes outside the [`view`](field@DrawOptions::view) cost nothing.
    ///
    /// ```
    /// use sweep2d::{Body, Canvas, Color, DrawOptions, Position, Shape, World};
    ///
    /// struct Lines(Vec<[Position; 2]>);
    ///
    /// impl Canvas for Lines {
    ///     fn line(&mut self, from: Position, to: Position, _: Color) {
    ///         self.0.push([from, to]);
    ///     }
    ///     fn dot(&mut self, _: Position, _: Color) {}
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert(Body::dynamic().shape(Shape::rectangle(1.0, 1.0)))?;
    /// let mut lines = Lines(Vec::new());
    /// world.draw(&DrawOptions::new().view([-8.0, -4.5], [8.0, 4.5]), &mut lines);
    /// assert_eq!(lines.0.len(), 4);
    /// # Ok::<(), sweep2d::Error>(())
    /// ```
    pub fn draw(&self, options: &DrawOptions, canvas: &mut dyn Canvas) {
        let mut painter = Painter::new(self.state(), options.view, canvas);
        let shapes = painter.visible_shapes();
        if options.shapes {
            painter.shapes(&shapes, options.coloring);
        }
        if options.strips
            && let Some((axis, width)) = self.broadphase().and_then(|broadphase| broadphase.strip_axis_and_width())
        {
            painter.strips(axis, width);
        }
        if options.bounds {
            painter.bounds(&shapes);
        }
        if options.joints {
            painter.joints();
        }
        if options.contacts {
            painter.contacts(&shapes);
        }
    }
}
