use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 31;
const CALLS: u32 = 2_000;

pub fn nanoseconds<T>(calls: u32, work: &mut impl FnMut() -> T) -> f64 {
    let start = Instant::now();
    for _ in 0..calls {
        black_box(work());
    }
    start.elapsed().as_nanos() as f64 / f64::from(calls)
}

/// Prints the median of each side's interleaved rounds.
pub fn compare<P, O>(name: &str, mut peer: impl FnMut() -> P, mut ours: impl FnMut() -> O) {
    let rounds = (0..ROUNDS).map(|_| (nanoseconds(CALLS, &mut peer), nanoseconds(CALLS, &mut ours)));
    let (peer, ours) = rounds.unzip();
    println!("{name}\t{}\t{}", median(peer), median(ours));
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
