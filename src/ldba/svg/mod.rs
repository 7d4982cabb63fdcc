//! The diagram of [`Ldba::to_dot`] as a picture, without Graphviz.

mod canvas;

use layout::{
    adt::dag::NodeHandle,
    core::{
        base::Orientation,
        geometry::{Point, Position},
        style::{LineStyleKind, StyleAttr},
    },
    std_shapes::shapes::{self, Element, LineEndKind, ShapeKind},
    topo::layout::VisualGraph,
};

use self::canvas::{Canvas, text_size};
use super::{Ldba, LimitExceeded, dot::Arrow};

/// The time to lay out a picture grows steeply, and a larger one cannot be read anyway.
const MAX_ARROWS: usize = 150;
/// Up to this many arrows, it is quick enough to look for a layout with few crossings.
const MAX_UNTANGLED_ARROWS: usize = 40;

const DIAMETER: f64 = 54.0;
const LOOP_HEIGHT: f64 = 28.0;
const GAP: Point = Point { x: 36.0, y: 16.0 };

impl Ldba {
    /// A picture of the automaton, with the same content as [`Self::to_dot`].
    ///
    /// # Errors
    /// If it would have over 150 arrows. Graphviz can draw those from [`Self::to_dot`].
    pub fn to_svg(&self) -> Result<String, LimitExceeded> {
        let arrows: Vec<_> = self.arrows().take(MAX_ARROWS + 1).collect();
        if arrows.len() > MAX_ARROWS {
            return Err(LimitExceeded::Drawing(MAX_ARROWS));
        }
        let (loops, mut arrows): (Vec<_>, Vec<_>) =
            arrows.into_iter().partition(|arrow| arrow.from == arrow.to);
        let loop_caption = |state| loops.iter().find(|arrow| arrow.from == state).map(Arrow::caption);

        let mut plan = Plan::new();
        let start = plan.add(ShapeKind::new_circle(""), Point::splat(6.0), Point::zero());
        let mut circles = vec![start; self.state_count()];
        for state in self.drawn_states() {
            let above =
                loop_caption(state).map(text_size).map(|size| Point::new(size.x, size.y + LOOP_HEIGHT));
            let room =
                above.map_or(Point::zero(), |size| Point::new((size.x - DIAMETER).max(0.0), 2.0 * size.y));
            circles[state] = plan.add(ShapeKind::new_circle(""), Point::splat(DIAMETER), room);
        }
        plan.connect([start, circles[0]], LineStyleKind::Normal, [false, true]);

        // Stages go from left to right. Linking in that order also spares the layout a search for
        // cycles, which takes it exponential time.
        let rank = |state| (state != 0, self.is_accepting(state), self.stage(state).index, state);
        arrows.sort_by_key(|arrow| rank(arrow.from).min(rank(arrow.to)));
        let link = |arrow: &Arrow| {
            let forward = rank(arrow.from) < rank(arrow.to);
            let [left, right] = if forward { [arrow.from, arrow.to] } else { [arrow.to, arrow.from] };
            let line = if arrow.guard.is_some() { LineStyleKind::Normal } else { LineStyleKind::Dashed };
            // A caption is a node in the middle of its arrow, so no line runs through it.
            let caption = plan.add(ShapeKind::new_box(""), text_size(arrow.caption()), Point::zero());
            plan.connect([circles[left], caption], line, [!forward, false]);
            plan.connect([caption, circles[right]], line, [false, forward]);
            caption
        };
        let captions: Vec<_> = arrows.iter().map(link).collect();

        let mut canvas = Canvas::default();
        plan.0.do_it(false, arrows.len() > MAX_UNTANGLED_ARROWS, false, &mut canvas);
        let centre = |node| plan.0.pos(node).center();
        canvas.dot(centre(start));
        arrows.iter().zip(captions).for_each(|(arrow, node)| canvas.caption(centre(node), arrow.caption()));
        for state in self.drawn_states() {
            canvas.state(centre(circles[state]), &self.caption(state), self.is_accepting(state));
            if let Some(caption) = loop_caption(state) {
                canvas.self_loop(centre(circles[state]), caption);
            }
        }
        Ok(canvas.finish())
    }
}

/// The shapes to be placed.
struct Plan(VisualGraph);

impl Plan {
    fn new() -> Self {
        let mut graph = VisualGraph::new(Orientation::LeftToRight);
        graph.dag.set_validate(false);
        Self(graph)
    }

    /// `room` is kept free around the shape, half on each side.
    fn add(&mut self, shape: ShapeKind, size: Point, room: Point) -> NodeHandle {
        let element = Element::create(shape, StyleAttr::simple(), Orientation::LeftToRight, size);
        self.0.add_node(Element {
            pos: Position::new(Point::zero(), size, Point::zero(), room.add(GAP)),
            ..element
        })
    }

    fn connect(&mut self, [left, right]: [NodeHandle; 2], line_style: LineStyleKind, heads: [bool; 2]) {
        let [start, end] = heads.map(|head| if head { LineEndKind::Arrow } else { LineEndKind::None });
        self.0.add_edge(shapes::Arrow { start, end, line_style, ..shapes::Arrow::default() }, left, right);
    }
}
