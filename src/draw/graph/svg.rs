//! The game graph as a picture, a row per move.

use std::io::{self, Write};

use super::{KEY, captions, edge_name, ground};
use crate::analysis::{Graph, Node};
use crate::draw::svg;
use crate::game::{Cell, Game};

const MARGIN: f64 = 20.0;
const PADDING: f64 = 8.0;
const GAP: f64 = 14.0;
const CAPTIONS: f64 = 34.0;
const LEAST_WIDTH: f64 = 640.0;

struct Arrangement {
    cell: f64,
    node: [f64; 2],
    /// The middle of each node's top edge.
    tops: Vec<[f64; 2]>,
    page: [f64; 2],
}

/// A game graph as SVG, with moves called by `name`.
pub fn graph(out: &mut impl Write, graph: &Graph, name: impl Fn(Cell) -> String) -> io::Result<()> {
    let game = graph.nodes[0].position.game();
    let key = svg::wrap(KEY, 13.0, LEAST_WIDTH - 2.0 * MARGIN);
    let layout = Arrangement::new(game, graph, 62.0 + 17.0 * key.len() as f64);
    svg::open(
        out,
        layout.page,
        &format!("The game from {}", graph.nodes[0].position),
    )?;
    let middle = layout.page[0] / 2.0;
    svg::text(
        out,
        [middle, 30.0],
        16.0,
        svg::CENTRED_BOLD,
        &game.describe(),
    )?;
    for (at, line) in key.iter().enumerate() {
        svg::text(
            out,
            [middle, 52.0 + 17.0 * at as f64],
            13.0,
            svg::CENTRED,
            line,
        )?;
    }

    let mut parents = vec![0; graph.nodes.len()];
    graph
        .nodes
        .iter()
        .flat_map(|node| &node.edges)
        .for_each(|edge| parents[edge.to] += 1);
    let mut names = Vec::new();
    for (node, &[x1, top]) in graph.nodes.iter().zip(&layout.tops) {
        for edge in &node.edges {
            let (y1, [x2, y2]) = (top + layout.node[1], layout.tops[edge.to]);
            let pen = if graph.keeps_value(node, edge) {
                r##"stroke="#1b1f24""##
            } else {
                r##"stroke="#8c959f" stroke-dasharray="4 3""##
            };
            let name = edge_name(&name, edge);
            let bend = (y1 + y2) / 2.0;
            writeln!(
                out,
                r#"<path d="M{x1:.0} {y1:.0}C{x1:.0} {bend:.0} {x2:.0} {bend:.0} {x2:.0} {y2:.0}" fill="none" {pen}><title>{}</title></path>"#,
                svg::Escaped(&name)
            )?;
            // Where moves meet, their names would run together, so those show on hovering only.
            if parents[edge.to] == 1 {
                names.push(([x2, y2 - 7.0], name));
            }
        }
    }
    for ([x, y], name) in names {
        let width = 7.0 * name.chars().count() as f64 + 4.0;
        writeln!(
            out,
            r#"<rect x="{:.0}" y="{:.0}" width="{width:.0}" height="15" fill="white"/>"#,
            x - width / 2.0,
            y - 11.0
        )?;
        svg::text(out, [x, y], 11.0, svg::CENTRED, &name)?;
    }
    for (node, &top) in graph.nodes.iter().zip(&layout.tops) {
        layout.write_node(out, node, top)?;
    }
    svg::close(out)
}

impl Arrangement {
    fn new(game: Game, graph: &Graph, top: f64) -> Self {
        let cell = if game.rows().max(game.cols()) <= 4 {
            20.0
        } else {
            14.0
        };
        let node = [
            (cell * game.cols() as f64).max(80.0) + 2.0 * PADDING,
            cell * game.rows() as f64 + PADDING + CAPTIONS + 4.0,
        ];
        let layers = graph
            .nodes
            .chunk_by(|a, b| a.position.ply() == b.position.ply());
        let widest = layers.clone().map(<[_]>::len).max().unwrap_or(1);
        let span = (widest as f64 * (node[0] + GAP)).max(LEAST_WIDTH - 2.0 * MARGIN);
        let rise = (span / 14.0).clamp(70.0, 420.0);

        // Each row is spread evenly, in the order of where its nodes' parents stand on average.
        let mut tops = vec![[0.0; 2]; graph.nodes.len()];
        let mut pulls = vec![(0.0, 0.0); graph.nodes.len()];
        let mut numbers = 0..;
        for (depth, layer) in layers.enumerate() {
            let mut order: Vec<_> = numbers.by_ref().take(layer.len()).collect();
            let pull = |node: usize| pulls[node].0 / f64::max(pulls[node].1, 1.0);
            order.sort_by(|&a, &b| pull(a).total_cmp(&pull(b)));
            for (place, &number) in order.iter().enumerate() {
                let x = MARGIN + span * (place as f64 + 0.5) / order.len() as f64;
                tops[number] = [x.round(), top + depth as f64 * (node[1] + rise).round()];
                for edge in &graph.nodes[number].edges {
                    pulls[edge.to] = (pulls[edge.to].0 + x, pulls[edge.to].1 + 1.0);
                }
            }
        }
        let bottom = tops.last().map_or(top, |last| last[1]) + node[1];
        Self {
            cell,
            node,
            tops,
            page: [span + 2.0 * MARGIN, bottom + MARGIN],
        }
    }

    fn write_node(&self, out: &mut impl Write, node: &Node, [x, y]: [f64; 2]) -> io::Result<()> {
        let (game, [width, height]) = (node.position.game(), self.node);
        let border = if node.position.outcome().is_some() {
            3
        } else {
            1
        };
        writeln!(out, "<g><title>{}</title>", node.position)?;
        writeln!(
            out,
            r#"<rect x="{:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" rx="6" fill="{}" stroke="{}" stroke-width="{border}"/>"#,
            x - width / 2.0,
            ground(node),
            svg::GREY
        )?;
        let [across, down] = [game.cols(), game.rows()].map(|cells| cells as f64 * self.cell);
        let [left, top] = [x - across / 2.0, y + PADDING];
        writeln!(
            out,
            r#"<rect x="{left:.0}" y="{top:.0}" width="{across:.0}" height="{down:.0}" fill="white"/>"#
        )?;
        svg::grid(out, [left, top], [game.rows(), game.cols()], self.cell)?;
        for cell in (0..game.cells()).map(|index| game.cell(index)) {
            if let Some(player) = node.position.stone(cell) {
                let centre = [
                    left + (cell.col() as f64 + 0.5) * self.cell,
                    top + (cell.row() as f64 + 0.5) * self.cell,
                ];
                svg::mark(out, game.mark(player), centre, self.cell)?;
            }
        }
        let [status, value] = captions(node);
        svg::text(out, [x, top + down + 15.0], 11.0, svg::CENTRED, &status)?;
        svg::text(out, [x, top + down + 30.0], 11.0, svg::CENTRED_BOLD, &value)?;
        writeln!(out, "</g>")
    }
}
