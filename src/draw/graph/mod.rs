//! The game graph as a picture, by itself or through Graphviz. Both say the same, in these words.

mod dot;
mod svg;

pub use dot::graph_dot;
pub use svg::graph;

use crate::analysis::{Edge, Node};
use crate::game::{Cell, Mark, Outcome, Player, Status};

const KEY: &str = "Under each board: its status, then its value under perfect play. \
                   A solid move keeps the value; a dashed one gives it away, or is not proved.";

/// The status, and the value unless the game is over.
fn captions(node: &Node) -> [String; 2] {
    let mark = |player| node.position.game().mark(player);
    let won = Player::BOTH.map(|player| format!("{} has won", mark(player)));
    let status = match node.status {
        None => "status unknown",
        Some(Status::A) => &won[0],
        Some(Status::B) => &won[1],
        Some(Status::Draw) => "drawn",
        Some(Status::Winnable) => "winnable",
        Some(Status::DeadDraw) => "dead draw",
    };
    let value = match (
        node.evaluation.value.map(Outcome::winner),
        node.evaluation.plies,
    ) {
        (_, Some(0)) => "game over".to_owned(),
        (None, _) => "value unknown".to_owned(),
        (Some(None), _) => "Draw".to_owned(),
        (Some(Some(winner)), Some(plies)) => format!("{} in {plies}", mark(winner)),
        (Some(Some(winner)), None) => format!("{} in ?", mark(winner)),
    };
    [status.to_owned(), value]
}

/// The pale colour of the winner's mark.
fn ground(node: &Node) -> &'static str {
    match node.evaluation.value.map(|value| {
        value
            .winner()
            .map(|winner| node.position.game().mark(winner))
    }) {
        Some(Some(Mark::X)) => "#d6e8fb",
        Some(Some(Mark::O)) => "#fde3d0",
        Some(None) => "#eeeeee",
        None => "white",
    }
}

/// The move, and how many symmetric moves it stands for.
fn edge_name(name: &impl Fn(Cell) -> String, edge: &Edge) -> String {
    match edge.cells.len() {
        1 => name(edge.cells[0]),
        count => format!("{} ×{count}", name(edge.cells[0])),
    }
}
