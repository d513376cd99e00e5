//! `runtime peers` prints `name<TAB>peer's nanoseconds<TAB>ours` for each comparison.
//! `runtime scaling` lists the workloads with their usual sizes, and `runtime scaling NAME SIZE` runs one.

#![allow(dead_code, reason = "models are composed and never read")]

mod discovered;
mod doubles;
mod logs;
mod measure;
mod models;
mod rules;
mod scaling;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &*arguments.iter().map(String::as_str).collect::<Vec<_>>() {
        ["peers"] => {
            models::compare();
            doubles::compare();
        }
        ["scaling"] => scaling::WORKLOADS.iter().for_each(|(name, size, _)| println!("{name}\t{size}")),
        ["scaling", name, size] => {
            let (_, _, work) =
                scaling::WORKLOADS.iter().find(|workload| workload.0 == *name).expect("a workload's name");
            let size = size.parse().expect("a size");
            println!("{}", (0..3).map(|_| measure::nanoseconds(1, &mut || work(size))).fold(f64::MAX, f64::min));
        }
        _ => panic!("usage: runtime peers | scaling [NAME SIZE]"),
    }
}
