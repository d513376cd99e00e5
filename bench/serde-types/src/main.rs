//! Composes each listed type with no configuration, and prints how many compose, how fully and how fast.
//!
//! `cargo run -- --details` adds a line for each type that falls short. `cargo run -- <type>` shows a value.

#[macro_use]
mod subject;
mod gaps;

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;

use compono::Composer;
use subject::Subject;

const SUBJECTS: &[Subject] = include!(concat!(env!("OUT_DIR"), "/subjects.rs"));
const SEEDS: u64 = 20;
/// The first value is timed in a process of its own. The least of a few runs leaves out other load.
const FIRST_RUNS: usize = 3;
const VALUES_PER_VARIANT: usize = 20;

#[derive(Default)]
struct Measured {
    error: Option<String>,
    gap: Option<String>,
    has_any_gap: bool,
    first: Duration,
    later: Duration,
    variants_reached: usize,
    variants: usize,
}

fn composer(seed: u64) -> Composer {
    Composer::builder().seed(seed).build()
}

fn find(name: &str) -> &'static Subject {
    SUBJECTS.iter().find(|subject| subject.name == name).unwrap_or_else(|| panic!("`{name}` is not listed in types/"))
}

fn time_first(subject: &Subject) -> Duration {
    let run = |_| {
        let output = Command::new(std::env::current_exe().unwrap()).args(["--first", subject.name]).output().unwrap();
        Duration::from_micros(String::from_utf8_lossy(&output.stdout).trim().parse().expect("the child prints a time"))
    };
    (0..FIRST_RUNS).map(run).min().unwrap_or_default()
}

fn measure(subject: &Subject) -> Measured {
    let mut measured = Measured { first: time_first(subject), ..Measured::default() };
    let mut times = Vec::new();
    for seed in 0..SEEDS {
        match (subject.compose)(&composer(seed)) {
            Ok(sample) => {
                times.push(sample.time);
                let text = format!("{:?}", sample.value);
                measured.gap = measured.gap.or_else(|| gaps::first_gap(&text, gaps::PARSED));
                measured.has_any_gap |= gaps::first_gap(&text, &[]).is_some();
            }
            Err(error) => return Measured { error: Some(error.to_string()), ..measured },
        }
    }
    measured.later = median(times.split_off(1));
    if let Some(variants) = (subject.variants)() {
        let c = composer(0);
        let samples = (0..variants.len() * VALUES_PER_VARIANT).filter_map(|_| (subject.compose)(&c).ok());
        let reached: BTreeSet<String> = samples.map(|sample| (*sample.value).variant()).collect();
        (measured.variants_reached, measured.variants) = (reached.len(), variants.len());
    }
    measured
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}

fn report(details: bool) {
    let all: Vec<(&str, Measured)> = SUBJECTS.iter().map(|subject| (subject.name, measure(subject))).collect();
    for (name, measured) in all.iter().filter(|_| details) {
        match (&measured.error, &measured.gap) {
            (Some(error), _) => println!("FAILS {name}: {error}\n"),
            (None, Some(gap)) => println!("GAP {name}: {gap}"),
            (None, None) => {}
        }
        if measured.variants_reached < measured.variants {
            println!("VARIANTS {name}: {}", share(measured.variants_reached, measured.variants));
        }
        if measured.first > Duration::from_millis(50) {
            println!("SLOW {name}: first {:.1?}, later {:.1?}", measured.first, measured.later);
        }
    }
    let composed: Vec<&Measured> = all.iter().map(|row| &row.1).filter(|measured| measured.error.is_none()).collect();
    let full = composed.iter().filter(|measured| measured.gap.is_none()).count();
    let reached = composed.iter().map(|measured| measured.variants_reached).sum();
    let variants = composed.iter().map(|measured| measured.variants).sum();
    let (slowest, worst) = all.iter().max_by_key(|row| row.1.first).expect("some types are listed");
    println!("composed on {SEEDS} of {SEEDS} seeds:  {}", share(composed.len(), all.len()));
    println!("with nothing None or empty:  {}", share(full, all.len()));
    let literally_full = composed.iter().filter(|measured| !measured.has_any_gap).count();
    println!("  also inside parsed URIs:   {}", share(literally_full, all.len()));
    println!("enum variants reached:       {}", share(reached, variants));
    println!("first value, median:         {:.1?}", median(all.iter().map(|row| row.1.first).collect()));
    println!("first value, slowest:        {:.1?} ({slowest})", worst.first);
    println!("later values, median:        {:.1?}", median(composed.iter().map(|measured| measured.later).collect()));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => report(false),
        ["--details"] => report(true),
        ["--first", name] => {
            let (subject, c, start) = (find(name), composer(0), std::time::Instant::now());
            let time = (subject.compose)(&c).map_or_else(|_| start.elapsed(), |sample| sample.time);
            println!("{}", time.as_micros());
        }
        [name] => match (find(name).compose)(&composer(0)) {
            Ok(sample) => println!("{:#?}", sample.value),
            Err(error) => println!("{error}"),
        },
        _ => panic!("usage: serde-types [--details | <type>]"),
    }
}
