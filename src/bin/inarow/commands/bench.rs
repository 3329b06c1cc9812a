//! `inarow bench`.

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

/// The comparisons to print, as (contender, baseline).
const RATIOS: [(&str, &str); 9] = [
    ("from_moves", "naive"),
    ("batch", "table"),
    ("batch", "scalar"),
    ("batch", "memory"),
    ("batch_dead_draw", "memory"),
    ("from_cells", "copy"),
    ("byte_array", "hash_map"),
    ("winner", "version"),
    ("analyse", "version"),
];

struct Timing {
    name: &'static str,
    input: &'static str,
    nanoseconds: f64,
}

type Times = BTreeMap<&'static str, Option<f64>>;

#[derive(Serialize)]
struct Report {
    cpu_path: CpuPath,
    positions: usize,
    ns_per_position: Times,
    starts_from: BTreeMap<&'static str, &'static str>,
    #[serde(skip_serializing_if = "Times::is_empty")]
    ns_per_word: Times,
    #[serde(skip_serializing_if = "Times::is_empty")]
    ns_per_process: Times,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let game = self.rules.game()?;
        let workload = Workload::new(game);
        let detectors = time(races::detectors(&workload))?;
        let (mut counters, mut processes) = (Vec::new(), Vec::new());
        if game == Game::TICTACTOE {
            counters = time(races::word_counters())?;
            // Where this program cannot start itself, the other figures still stand.
            let program = std::env::current_exe().unwrap_or_default();
            processes = time(races::processes(&program)).unwrap_or_default();
        }

        output::print(|out| match self.format {
            Format::Json => {
                let time = |row: &Timing| (row.name, Some(row.nanoseconds));
                let times = |timings: &[Timing]| timings.iter().map(time).collect();
                let mut report = Report {
                    cpu_path: CpuPath::best(),
                    positions: workload.len(),
                    ns_per_position: times(&detectors),
                    starts_from: detectors.iter().map(|row| (row.name, row.input)).collect(),
                    ns_per_word: times(&counters),
                    ns_per_process: times(&processes),
                };
                report.ns_per_position.entry("batch_dead_draw").or_default();
                json::write_answer(out, game, true, &report)
            }
            Format::Text => {
                let source = match workload.is_three_by_three() {
                    true => "every node of the game tree",
                    false => "seeded random games",
                };
                let (size, path) = (words::grouped(workload.len()), CpuPath::best());
                writeln!(out, "Rules: {}", game.describe())?;
                writeln!(out, "Workload: {size} positions, {source}")?;
                writeln!(
                    out,
                    "CPU path: {path}, one thread; every answer was checked"
                )?;
                write_table(out, "detector", "ns/position", &detectors)?;
                write_table(out, "common", "ns/word", &counters)?;
                write_table(out, "process", "ns/run", &processes)
            }
        })?;
        Ok(Exit::Answered)
    }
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
        writeln!(out, "\n{title:<15}  {unit:>12}  starts from")?;
    }
    for &Timing {
        name,
        input,
        nanoseconds,
    } in rows
    {
        let compare = |&(_, baseline): &(&str, &str)| {
            let ratio = rows.iter().find(|row| row.name == baseline)?.nanoseconds / nanoseconds;
            Some(match ["memory", "copy", "version"].contains(&baseline) {
                true => format!("{:.2}× the time of {baseline}", 1.0 / ratio),
                false => format!("{ratio:.1}× faster than {baseline}"),
            })
        };
        let own = RATIOS.iter().filter(|ratio| ratio.0 == name);
        let ratios = own.filter_map(compare).collect::<Vec<_>>().join(", ");
        let line = format!("{name:<15}  {nanoseconds:>12.3}  {input:<16}  {ratios}");
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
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
