//! Counts 4×4 in parts that could run on different machines, and joins them.

use std::error::Error;

use inarow::{Census, Game, Limits, Merged, ShardFile, Status, Subject};

fn main() -> Result<(), Box<dyn Error>> {
    let census = Census::new(Game::new(4, 4, 4)?);
    let mut stored = Vec::new();
    for number in 1..=4 {
        let part = census.shard(format!("{number}/4").parse()?, &Limits::default())?;
        serde_json::to_writer(&mut stored, &part)?;
    }
    let parts = ShardFile::read_all("the stored parts", &stored[..])??;
    if let Merged::Count(report) = ShardFile::merge(&parts)? {
        let dead = report
            .count(Subject::Positions, Status::DeadDraw)
            .ok_or("not counted")?;
        let games = report.total(Subject::Games).ok_or("not counted")?;
        println!("{dead} dead draws, {games} games");
    }
    Ok(())
}
