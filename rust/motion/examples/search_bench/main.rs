//! Times the search on a baked library, with the queries of a steered character.
//! `cargo xtask bench search` runs it on the reference set.

mod baselines;

use baselines::{BoxScan, PlainScan, Search};
use glam::Vec3;
use mien_motion::data::Database;
use mien_motion::library::Library;
use mien_motion::root::turned;
use mien_motion::search::{Index, Kernel, Label, Matrix, Request};
use mien_motion::trial::{Command, Course, STEP};
use std::sync::Arc;
use std::time::Instant;

const QUERIES: usize = 3000;
const ROUNDS: usize = 5;

struct Query {
    vector: Vec<f32>,
    playing: usize,
}

struct Tree<'a>(&'a Index, Kernel);

impl Search for Tree<'_> {
    fn least_cost(&self, vector: &[f32], max_cost: f32) -> f32 {
        let request = Request { max_cost, ..Request::nearest_to(vector) };
        self.0.search_with(self.1, &request).map_or(max_cost, |hit| hit.cost)
    }
}

/// Every 2 to 4 s, any direction at 0, 1.2, 2 or 3 m/s.
fn steered_queries(library: &Arc<Library>) -> Vec<Query> {
    let mut course = Course::new(library.clone());
    let (mut random, mut queries) = (fastrand::Rng::with_seed(1), Vec::new());
    while queries.len() < QUERIES {
        let speed = [0.0, 1.2, 2.0, 3.0][random.usize(..4)];
        let velocity = turned(Vec3::Z * speed, random.f32() * std::f32::consts::TAU);
        for _ in 0..random.usize(120..240) {
            let moment = course.follow(Command { velocity, seconds: STEP, ..Command::default() });
            let (events, cursor) = (moment[0].events, moment[0].cursor);
            let playing = library.row_at(events.switched_from.unwrap_or(cursor));
            let query = || Query { vector: course.character().last_query().to_vec(), playing };
            queries.extend(events.has_searched.then(query));
        }
    }
    queries.truncate(QUERIES);
    queries
}

/// The mean and the 99th percentile in microseconds, and every answer. Each round runs all the
/// queries in order, and a query counts with its best round, which takes out other programs' noise.
fn time(search: &dyn Search, matrix: &Matrix, queries: &[Query]) -> (f64, f64, Vec<f32>) {
    let (mut times, mut answers) = (vec![f64::MAX; queries.len()], vec![0.0; queries.len()]);
    for _ in 0..ROUNDS {
        for (query, (best, answer)) in queries.iter().zip(times.iter_mut().zip(&mut answers)) {
            let max_cost = matrix.squared_distance(query.playing, &query.vector);
            let start = Instant::now();
            *answer = std::hint::black_box(search.least_cost(&query.vector, max_cost));
            *best = best.min(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    times.sort_by(f64::total_cmp);
    (times.iter().sum::<f64>() / times.len() as f64, times[times.len() * 99 / 100], answers)
}

/// The rows, and nine more performers: each has every column scaled by up to 15% and shifted by
/// up to a tenth of its deviation.
fn ten_times_varied(library: &Library) -> Matrix {
    let (table, mut random) = (&library.database.table, fastrand::Rng::with_seed(2));
    let width = table.column_count();
    let deviation = |column: usize| {
        let squares: f64 = table
            .cells
            .iter()
            .skip(column)
            .step_by(width)
            .map(|&cell| f64::from(cell).powi(2))
            .sum();
        (squares * width as f64 / table.cells.len() as f64).sqrt() as f32
    };
    let mut cells = table.cells.to_vec();
    for _ in 1..10 {
        let style =
            |column| (0.85 + 0.3 * random.f32(), (0.2 * random.f32() - 0.1) * deviation(column));
        let styles: Vec<(f32, f32)> = (0..width).map(style).collect();
        cells.extend(
            table
                .cells
                .iter()
                .zip(styles.iter().cycle())
                .map(|(&cell, (scale, shift))| (f32::from(cell) * scale + shift) as i16),
        );
    }
    Matrix::new(
        Arc::new(cells),
        (0..width).map(|column| library.scale(column) * table.steps[column]).collect(),
    )
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: search_bench BAKE")?;
    let library =
        Arc::new(Library::new(Arc::new(Database::from_bytes(&std::fs::read(path)?)?), &[]));
    let (matrix, queries) = (library.index.matrix(), steered_queries(&library));
    println!("{} rows, {} columns, {QUERIES} queries", matrix.row_count(), matrix.column_count());
    let (baseline, _, exact) = time(&BoxScan::new(matrix), matrix, &queries);
    println!("box scan: {baseline:.1} µs");
    let show = |name: &str, search: &dyn Search| {
        let (mean, slow, answers) = time(search, matrix, &queries);
        assert!(answers == exact, "{name} gives other answers");
        println!(
            "{name}: {mean:.2} µs, {:.1} times the box scan's speed; 99th percentile {:.1} times the mean",
            baseline / mean,
            slow / mean
        );
        mean
    };
    show("vectorised plain scan", &PlainScan::new(matrix));
    let means: Vec<f64> = Kernel::available()
        .map(|kernel| show(kernel.name(), &Tree(&library.index, kernel)))
        .collect();
    let large = ten_times_varied(&library);
    let index = Index::new(large.clone(), &vec![Label::default(); large.row_count()]);
    let (mean, ..) = time(&Tree(&index, Kernel::best()), &large, &queries);
    println!(
        "ten times the rows: {mean:.2} µs, {:.1} times the time",
        mean / means[means.len() - 1]
    );
    Ok(())
}
