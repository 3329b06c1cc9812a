//! `inarow bench`: times the winner detectors on this computer.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use inarow::{CpuPath, Game};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::options::{Format, GameArgs};
use crate::output;
use crate::races::{self, Contender, Workload};
use crate::show::{json, words};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow bench
  inarow bench --game connect4 --format json")]
pub(crate) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    rules: GameArgs,
}

/// One comparison to print.
struct Comparison {
    contender: &'static str,
    baseline: &'static str,
    /// Whether the baseline does next to nothing, and so shows only the least time possible.
    is_floor: bool,
}

const fn against(contender: &'static str, baseline: &'static str) -> Comparison {
    Comparison {
        contender,
        baseline,
        is_floor: false,
    }
}

const fn above(contender: &'static str, baseline: &'static str) -> Comparison {
    Comparison {
        contender,
        baseline,
        is_floor: true,
    }
}

/// A speed-up is shown only between two ways to do the same job from the same input.
const COMPARISONS: [Comparison; 9] = [
    against("from_moves", "scalar_from_moves"),
    against("from_moves", "naive"),
    against("fill_and_batch", "scalar"),
    above("batch", "memory"),
    above("batch_dead_draw", "memory"),
    above("from_cells", "copy"),
    against("byte_array", "hash_map"),
    above("winner", "version"),
    above("analyse", "version"),
];

struct Timing {
    name: &'static str,
    input: &'static str,
    nanoseconds: f64,
}

type Times = BTreeMap<&'static str, f64>;

/// The nanoseconds for a position, all the way from the same input to its result.
#[derive(Serialize)]
struct WholeJob {
    batch: Option<f64>,
    scalar: Option<f64>,
}

#[derive(Serialize)]
struct BenchReport {
    cpu_path: CpuPath,
    positions: usize,
    ns_per_position: Times,
    starts_from: BTreeMap<&'static str, &'static str>,
    /// By what both start from.
    like_for_like: BTreeMap<&'static str, WholeJob>,
    #[serde(skip_serializing_if = "Times::is_empty")]
    ns_per_word: Times,
    #[serde(skip_serializing_if = "Times::is_empty")]
    ns_per_process: Times,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let game = self.rules.game()?;
        if game.renju() {
            return Err(Failure::usage(
                "renju has no kernels to measure: its positions are labelled one by one",
            ));
        }
        let workload = Workload::new(game);
        let detectors = time(races::detectors(&workload))?;
        let mut counters = Vec::new();
        let mut processes = Vec::new();
        if game == Game::TICTACTOE {
            counters = time(races::word_counters())?;
            // Where this program cannot start itself, the other figures still stand.
            let program = std::env::current_exe().unwrap_or_default();
            processes = time(races::processes(&program)).unwrap_or_default();
        }

        output::print(|out| match self.format {
            Format::Json => {
                let report = BenchReport::new(&workload, &detectors, &counters, &processes);
                json::write_answer(out, game, true, &report)
            }
            Format::Text => {
                write_summary(out, game, &workload, &detectors)?;
                write_table(out, "detector", "ns/position", &detectors)?;
                writeln!(
                    out,
                    "A filled batch has been rearranged for the kernel already, which is not in \
                     those times.\nfrom_moves and fill_and_batch include that work."
                )?;
                write_table(out, "common", "ns/word", &counters)?;
                write_table(out, "process", "ns/run", &processes)
            }
        })?;
        Ok(Exit::Answered)
    }
}

impl BenchReport {
    fn new(
        workload: &Workload,
        detectors: &[Timing],
        counters: &[Timing],
        processes: &[Timing],
    ) -> Self {
        let mut report = Self {
            cpu_path: CpuPath::best(),
            positions: workload.len(),
            ns_per_position: by_name(detectors),
            starts_from: BTreeMap::new(),
            like_for_like: BTreeMap::new(),
            ns_per_word: by_name(counters),
            ns_per_process: by_name(processes),
        };
        for row in detectors {
            report.starts_from.insert(row.name, row.input);
        }
        for (batch, scalar) in [
            ("from_moves", "scalar_from_moves"),
            ("fill_and_batch", "scalar"),
        ] {
            let job = WholeJob {
                batch: nanoseconds(detectors, batch),
                scalar: nanoseconds(detectors, scalar),
            };
            report.like_for_like.insert(report.starts_from[batch], job);
        }
        // These two rows serve only those comparisons.
        for row in ["scalar_from_moves", "fill_and_batch"] {
            report.ns_per_position.remove(row);
            report.starts_from.remove(row);
        }
        report
    }
}

fn by_name(timings: &[Timing]) -> Times {
    let mut times = Times::new();
    for timing in timings {
        times.insert(timing.name, timing.nanoseconds);
    }
    times
}

fn nanoseconds(timings: &[Timing], name: &str) -> Option<f64> {
    let timing = timings.iter().find(|timing| timing.name == name)?;
    Some(timing.nanoseconds)
}

fn write_summary(
    out: &mut impl Write,
    game: Game,
    workload: &Workload,
    detectors: &[Timing],
) -> io::Result<()> {
    let ours = nanoseconds(detectors, "from_moves").unwrap_or(f64::NAN);
    let plain = nanoseconds(detectors, "scalar_from_moves").unwrap_or(f64::NAN);
    writeln!(
        out,
        "Checking a list of moves and finding its winner takes {ours:.1} ns on one thread, against \
         {plain:.1} ns\nfor a plain bitboard routine. That is {} lists a second.\n",
        words::grouped((1e9 / ours) as u64 / 1000 * 1000)
    )?;
    let source = if workload.is_three_by_three() {
        "every node of the game tree"
    } else {
        "seeded random games"
    };
    writeln!(out, "Rules: {}", game.describe())?;
    writeln!(
        out,
        "Workload: {} positions, {source}",
        words::grouped(workload.len())
    )?;
    writeln!(
        out,
        "CPU path: {}, one thread; every answer was checked",
        CpuPath::best()
    )
}

fn time(mut contenders: Vec<Contender<'_>>) -> Result<Vec<Timing>, Failure> {
    for contender in &mut contenders {
        if !contender.check() {
            return Err(Failure::refused(format_args!(
                "{} gave a wrong answer: please report this",
                contender.name
            )));
        }
    }
    let times = race(&mut contenders);
    let timing = |(contender, nanoseconds): (&Contender<'_>, f64)| Timing {
        name: contender.name,
        input: contender.input,
        nanoseconds,
    };
    Ok(contenders.iter().zip(times).map(timing).collect())
}

fn write_table(out: &mut impl Write, title: &str, unit: &str, rows: &[Timing]) -> io::Result<()> {
    if !rows.is_empty() {
        writeln!(out, "\n{title:<17}  {unit:>12}  starts from")?;
    }
    for row in rows {
        let own = COMPARISONS
            .iter()
            .filter(|comparison| comparison.contender == row.name);
        let ratios: Vec<_> = own
            .filter_map(|comparison| comparison.in_words(rows))
            .collect();
        let line = format!(
            "{:<17}  {:>12.3}  {:<20}  {}",
            row.name,
            row.nanoseconds,
            row.input,
            ratios.join(", ")
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

impl Comparison {
    fn in_words(&self, rows: &[Timing]) -> Option<String> {
        let baseline = self.baseline;
        let ratio = nanoseconds(rows, self.contender)? / nanoseconds(rows, baseline)?;
        Some(if self.is_floor || ratio > 1.0 {
            format!("{ratio:.1}× the time of {baseline}")
        } else {
            format!("{:.1}× as fast as {baseline}", 1.0 / ratio)
        })
    }
}

/// Each contender's best nanoseconds per item. They take turns, so that noise falls on all alike.
fn race(contenders: &mut [Contender<'_>]) -> Vec<f64> {
    const ROUNDS: usize = 4;
    const TURN: Duration = Duration::from_millis(20);

    let mut best = vec![f64::INFINITY; contenders.len()];
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let turn = Instant::now();
            loop {
                let run = Instant::now();
                contender.run();
                *best = best.min(run.elapsed().as_secs_f64() * 1e9 / contender.items as f64);
                if turn.elapsed() >= TURN {
                    break;
                }
            }
        }
    }
    best
}
