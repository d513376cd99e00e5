//! Keeps count of a test's rows, and words what became of them.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::run::RunRecord;
use super::session::Row;
use super::test::Test;
use super::verdict::{Details, Verdict};
use crate::engine::seed::env::Env;
use crate::engine::seed::{hash, replay};
use crate::engine::text::write_uncaptured;
use crate::engine::type_map::Index;

/// How many rows get a line whatever became of them. After those, passes are only counted.
const LISTED_ROWS: u64 = 100;
/// How many failures are shown in full, and how many more on one line each.
const DETAILED_FAILURES: u64 = 20;
const LISTED_FAILURES: u64 = 80;
/// How many skips are written out.
const LISTED_SKIPS: u64 = 50;
/// How many characters of a label, or of a cause on one line, are shown.
const LINE_CHARS: usize = 200;

/// The report of a composed test that failed. `Debug` prints the same as `Display`.
pub struct Failure(String);

impl Failure {
    pub(super) fn new(report: String) -> Failure {
        Failure(report)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

#[derive(PartialEq)]
enum Form {
    Plain,
    Inline,
    /// Rows from the source with this description.
    Table(String),
}

pub(super) struct Report {
    name: Arc<str>,
    env: &'static Env,
    form: Form,
    runs: u64,
    /// How often the source was read before.
    pub(super) pass: u64,
    pub(super) saw_panic: bool,
    /// Rows that `runs` need not repeat: pinned, failed or skipped. Empty with one run.
    settled: Index,
    any_to_repeat: bool,
    rows: u64,
    unselected: u64,
    explicit: u64,
    passed: u64,
    failed: u64,
    skipped: u64,
    last_seed: Option<u64>,
    not_run: Option<String>,
    ended_early: bool,
    failures: String,
}

impl Report {
    pub(super) fn new(test: &Test, name: Arc<str>, env: &'static Env, reads_source: bool, runs: u64) -> Report {
        let form = match (reads_source, test.inline_index) {
            (true, _) => {
                Form::Table(test.source_text.map_or("its source".to_owned(), |text| format!("`{}`", one_line(text))))
            }
            (false, Some(_)) => Form::Inline,
            (false, None) => Form::Plain,
        };
        Report {
            name,
            env,
            form,
            runs,
            pass: 0,
            saw_panic: false,
            settled: Index::default(),
            any_to_repeat: false,
            rows: 0,
            unselected: 0,
            explicit: 0,
            passed: 0,
            failed: 0,
            skipped: 0,
            last_seed: None,
            not_run: None,
            ended_early: false,
            failures: String::new(),
        }
    }

    fn is_table(&self) -> bool {
        matches!(self.form, Form::Table(_))
    }

    pub(super) fn has_many_runs(&self) -> bool {
        self.is_table() || self.runs > 1
    }

    pub(super) fn next_pass(&mut self) -> bool {
        self.pass += 1;
        std::mem::take(&mut self.any_to_repeat)
    }

    /// Whether the row is to run. If not, notes why.
    pub(super) fn admit(&mut self, row: &Row) -> bool {
        let first_pass = u64::from(self.pass == 0);
        self.rows += first_pass;
        let selector = self.env.row.as_deref().filter(|_| self.form != Form::Plain);
        if selector.is_some_and(|selector| !row.settings.is_selected(row.index, selector)) {
            self.unselected += first_pass;
            return false;
        }
        if row.settings.explicit && selector.is_none() {
            self.explicit += first_pass;
            self.list(row, &"explicit, not selected");
            return false;
        }
        if let Some((reason, true)) = &row.settings.skip {
            if self.pass == 0 {
                self.skip(row, reason);
            }
            return false;
        }
        self.pass == 0 || self.settled.find(hash::mix(row.index), &|_| true).is_none()
    }

    pub(super) fn record(&mut self, run: &RunRecord, verdict: Verdict, repeatable: bool) {
        let row = &*run.row;
        self.any_to_repeat |= repeatable;
        if self.runs > 1 && !repeatable {
            self.settled.insert(hash::mix(row.index), 0);
        }
        // A row counts once, by its last run.
        self.passed -= u64::from(run.repeat > 0 && self.passed > 0);
        match verdict {
            Verdict::Passed => {
                self.passed += 1;
                self.last_seed = run.seed();
                if let Some(seed) = self.last_seed {
                    self.list(row, &format_args!("ok, seed {seed}"));
                }
            }
            Verdict::Skipped(reason) => self.skip(row, &reason),
            Verdict::Failed(details) => self.fail(row, &details, run.repeat),
        }
        if run.timed_out() && self.is_table() {
            self.not_run = match row.rows_left {
                Some(0) => None,
                Some(count) => Some(format!("{count} not run after the timeout")),
                None => Some("any later rows not run after the timeout".to_owned()),
            };
        }
    }

    fn list(&self, row: &Row, result: &dyn fmt::Display) {
        if self.rows <= LISTED_ROWS && self.pass == 0 && self.is_table() {
            eprintln!("{} ... {result}", row_title(row));
        }
    }

    fn subject(&self, row: &Row) -> String {
        match &self.form {
            Form::Plain if row.settings.label.is_none() && row.settings.tags.is_empty() => self.name.to_string(),
            Form::Plain => format!("{}{}", self.name, label_and_tags(row)),
            Form::Inline => format!("{}: {} of #[case]", self.name, row_title(row)),
            Form::Table(source) => format!("{}: {} of {source}", self.name, row_title(row)),
        }
    }

    fn skip(&mut self, row: &Row, reason: &str) {
        if self.env.fail_on_skip {
            return self.fail(row, &Details::of(skip_is_failure(reason)), 0);
        }
        self.skipped += 1;
        self.list(row, &format_args!("skipped: {}", one_line(reason)));
        if self.skipped <= LISTED_SKIPS {
            write_uncaptured(&format!("compono: SKIPPED {}: {}", self.subject(row), one_line(reason)));
        }
    }

    fn fail(&mut self, row: &Row, details: &Details, repeat: u64) {
        self.failed += 1;
        self.list(row, &"FAILED");
        if self.failed > DETAILED_FAILURES {
            if self.failed <= DETAILED_FAILURES + LISTED_FAILURES {
                let seed = details.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
                let _ =
                    writeln!(self.failures, "FAILED {}{seed}: {}", row_title(row), one_line(&details.causes.join(" ")));
            }
            return;
        }
        let run = if repeat > 0 { format!(", run {} of {}", repeat + 1, self.runs) } else { String::new() };
        let mut text = format!("FAILED {}{run}\n\n", self.subject(row));
        for paragraph in details.causes.iter().chain(&details.notes) {
            let _ = write!(text, "{paragraph}\n\n");
        }
        if !details.arguments.is_empty() {
            text += "Arguments:\n";
            for (name, value) in &details.arguments {
                let _ = writeln!(text, "    {name} = {value}");
            }
            text += "\n";
        }
        if let Some(seed) = details.seed {
            let _ = writeln!(text, "Seed: {seed}");
        }
        let command = replay::command(&self.name, details.seed, self.is_table().then_some(row.index));
        let _ = write!(self.failures, "{text}Replay: {command}\n\n");
    }

    pub(super) fn fail_whole(&mut self, cause: &str) {
        self.ended_early = true;
        let _ = write!(self.failures, "FAILED {}\n\n{cause}\n\n", self.name);
    }

    pub(super) fn fail_source(&mut self, cause: &str) {
        let Form::Table(source) = &self.form else { return };
        let when = if self.rows == 0 { String::new() } else { format!(" at row {}", self.rows) };
        self.fail_whole(&format!("The row source {source} failed{when}: it {cause}"));
    }

    pub(super) fn skip_whole(&mut self, reason: &str) {
        match self.env.fail_on_skip {
            true => self.fail_whole(&skip_is_failure(reason)),
            false => write_uncaptured(&format!("compono: SKIPPED {}: {}", self.name, one_line(reason))),
        }
        self.ended_early = true;
    }

    /// Makes sure that a test in which no row ran does not just pass.
    fn account_for_no_rows(&mut self, test: &Test) {
        if let (Form::Table(source), 0) = (&self.form, self.rows) {
            return self
                .fail_whole(&format!("The row source {source} is empty, so nothing was tested. Give it a row."));
        }
        let Some(selector) = &self.env.row else {
            return self.skip_whole("every row is explicit; select one with COMPONO_ROW");
        };
        let selects = |(index, case): (usize, &super::rows::case::Settings)| case.is_selected(index as u64, selector);
        // Where both exist, the test of `rows` has seen every row, and fails if none matched.
        if test.inline.iter().enumerate().any(selects) || self.form == Form::Inline && test.has_source {
            return write_uncaptured(&format!("compono: NOT SELECTED {}: COMPONO_ROW is {selector:?}", self.name));
        }
        let count = self.rows.max(test.inline.len() as u64);
        self.fail_whole(&format!(
            "COMPONO_ROW is {selector:?}, which selects none of the {count} rows. Give an index from 0, a label or a tag."
        ));
    }

    pub(super) fn conclude(&mut self, test: &Test) -> Result<(), Failure> {
        if self.passed + self.failed + self.skipped == 0 && !self.ended_early {
            self.account_for_no_rows(test);
        }
        if self.skipped > LISTED_SKIPS {
            write_uncaptured(&format!("compono: SKIPPED {}: {} more rows", self.name, self.skipped - LISTED_SKIPS));
        }
        let summary = match self.last_seed {
            _ if self.is_table() => self.summary(),
            Some(seed) if self.failures.is_empty() => format!("Seed: {seed}"),
            _ => String::new(),
        };
        if self.failures.is_empty() {
            eprintln!("{summary}");
            return Ok(());
        }
        if let hidden @ 1.. = self.failed.saturating_sub(DETAILED_FAILURES + LISTED_FAILURES) {
            let _ =
                writeln!(self.failures, "... and {hidden} more failures. COMPONO_ROW=<index> shows one row in full.");
        }
        Err(Failure(format!("{}{summary}", self.failures).trim_end().to_owned()))
    }

    fn summary(&self) -> String {
        let mut line =
            format!("{}: {} passed, {} failed, {} skipped", self.name, self.passed, self.failed, self.skipped);
        if let count @ 1.. = self.unselected + self.explicit {
            let _ = write!(line, ", {count} not selected");
        }
        if let Some(not_run) = &self.not_run {
            let _ = write!(line, ", {not_run}");
        }
        line
    }
}

fn skip_is_failure(reason: &str) -> String {
    format!("skipped, which COMPONO_FAIL_ON_SKIP=1 forbids: {}", one_line(reason))
}

fn row_title(row: &Row) -> String {
    format!("row {}{}", row.index, label_and_tags(row))
}

fn label_and_tags(row: &Row) -> String {
    let mut text = row.settings.label.as_ref().map(|label| format!(" \"{}\"", one_line(label))).unwrap_or_default();
    for tag in &row.settings.tags {
        let _ = write!(text, " [{}]", one_line(tag));
    }
    text
}

/// Users' text with its line breaks and control characters escaped, cut to a line's length.
fn one_line(text: &str) -> String {
    let mut line = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LINE_CHARS => return line + "...",
            '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                line.extend(character.escape_unicode())
            }
            _ if character.is_control() => line.extend(character.escape_debug()),
            _ => line.push(character),
        }
    }
    line
}
