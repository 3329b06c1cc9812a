//! `inarow tree`.

use std::path::PathBuf;

use clap::ValueEnum;
use inarow::{Graph, GraphError, GraphOptions, draw};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{BookArgs, GameArgs, LimitArgs, Side};
use crate::output_file::write_whole;
use crate::show::words::grouped;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow tree --unique > openings.svg
  inarow tree --from XOX/.O./.X. --depth 4 --format dot")]
pub(crate) struct Args {
    /// How many moves to follow [default: 2, or to the end with --strategy]
    #[arg(long, value_name = "MOVES")]
    depth: Option<usize>,
    /// Keep one best move for this side, and every reply up to symmetry [default: whoever is to move]
    #[arg(long, value_enum, ignore_case = true, value_name = "SIDE", num_args = 0..=1)]
    strategy: Option<Option<Side>>,
    /// Draw a position once for each order of moves that reaches it
    #[arg(long)]
    unmerged: bool,
    /// Merge positions that are rotations or reflections of each other
    #[arg(long, alias = "merge-symmetric")]
    unique: bool,
    /// The most positions to draw
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=Graph::MAX_NODES as i64))]
    max_nodes: u32,
    /// How to write the graph [default: svg, or dot for a FILE named .dot or .gv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    Dot,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let format = self.format()?;
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        let reading = self.from.read(&self.rules, &limits)?;
        let mut options = GraphOptions::default();
        let root = reading.position;
        if let Some(side) = self.strategy {
            options.strategy = side.map(|side| side.player(root.game())).or(root.to_move());
            options.depth = usize::MAX;
        }
        options.depth = self.depth.unwrap_or(options.depth);
        options.unique = self.unique || self.strategy.is_some();
        (options.merged, options.max_nodes) = (!self.unmerged, self.max_nodes as usize);
        limits.progress().stage("nodes searched:", None);
        let graph = self.book.solver(&limits)?.graph(&root, options);
        let graph = graph.map_err(|refusal| self.refuse(&refusal))?;
        write_whole(self.output.as_deref(), |mut out| match format {
            Format::Svg => draw::graph(&mut out, &graph, |cell| reading.name(cell)),
            Format::Dot => draw::graph_dot(&mut out, &graph, |cell| reading.name(cell)),
        })?;
        Ok(Exit::answered(graph.is_complete()))
    }

    fn format(&self) -> Result<Format, Failure> {
        const PICTURES: [&str; 11] = [
            "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf", "ps", "eps",
        ];
        let ending = self.output.as_ref().and_then(|path| path.extension());
        match &*ending.unwrap_or_default().to_string_lossy().to_lowercase() {
            ending if PICTURES.contains(&ending) => Err(Failure::usage(format_args!(
                "tree writes SVG or DOT, not .{ending}: name the file .svg, or pipe --format dot into 'dot -T{ending}'"
            ))),
            "dot" | "gv" => Ok(self.format.unwrap_or(Format::Dot)),
            _ => Ok(self.format.unwrap_or(Format::Svg)),
        }
    }

    fn refuse(&self, refusal: &GraphError) -> Failure {
        let why = match refusal.most < self.max_nodes as usize {
            true => format!("for --memory, which holds {}", grouped(refusal.most)),
            false => format!("to read (--max-nodes is {})", self.max_nodes),
        };
        Failure::limit(format_args!(
            "the graph has {} positions, too many {why}; --depth {} would fit, with {}",
            refusal
                .size
                .map_or_else(|| format!("over {}", grouped(refusal.most)), grouped),
            refusal.fitting_depth,
            grouped(refusal.fitting_size),
        ))
    }
}
