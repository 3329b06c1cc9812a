//! `inarow tree`.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use inarow::{Graph, GraphError, GraphOptions, Solver, draw};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{GameArgs, LimitArgs};
use crate::show::words::grouped;
use crate::{output, output_file};

/// Draw the game graph, each position marked with its status and value
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow tree --unique > openings.svg
  inarow tree --from XOX/.O./.X. --depth 4 --format dot")]
pub(crate) struct Args {
    /// How many moves to follow
    #[arg(long, value_name = "MOVES", default_value_t = 2)]
    depth: usize,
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
        (options.depth, options.unique, options.max_nodes) =
            (self.depth, self.unique, self.max_nodes as usize);
        limits.progress().stage("nodes searched:", None);
        let graph = Solver::new(limits)
            .graph(&reading.position, options)
            .map_err(|refusal| self.refuse(&refusal))?;

        let draw = |mut out: &mut dyn Write| match format {
            Format::Svg => draw::graph(&mut out, &graph, |cell| reading.name(cell)),
            Format::Dot => draw::graph_dot(&mut out, &graph, |cell| reading.name(cell)),
        };
        match &self.output {
            Some(path) => output_file::write_whole(path, |out| draw(out))?,
            None => output::print(|out| draw(out))?,
        }
        Ok(Exit::answered(graph.is_complete()))
    }

    fn format(&self) -> Result<Format, Failure> {
        const PICTURES: [&str; 11] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf", "ps", "eps"];
        let ending = self.output.as_ref().and_then(|path| path.extension()).unwrap_or_default();
        match &*ending.to_string_lossy().to_lowercase() {
            ending if PICTURES.contains(&ending) => Err(Failure::usage(format_args!(
                "tree writes SVG or DOT, not .{ending}: name the file .svg, or pipe --format dot into 'dot -T{ending}'"
            ))),
            "dot" | "gv" => Ok(self.format.unwrap_or(Format::Dot)),
            _ => Ok(self.format.unwrap_or(Format::Svg)),
        }
    }

    fn refuse(&self, refusal: &GraphError) -> Failure {
        Failure::limit(format_args!(
            "the graph has {} positions, too many to read (--max-nodes is {}); --depth {} would fit, with {}",
            refusal
                .size
                .map_or_else(|| format!("over {}", grouped(Graph::MAX_NODES)), grouped),
            self.max_nodes,
            refusal.fitting_depth,
            grouped(refusal.fitting_size),
        ))
    }
}
