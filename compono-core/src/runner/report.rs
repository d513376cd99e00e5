//! Counts a test's rows, and writes the report of their results.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::record::RunRecord;
use super::session::Row;
use super::test::Test;
use super::verdict::{FailureDetails, Verdict};
use crate::seed::replay;
use crate::support::env::Env;
use crate::support::text::write_uncaptured;

/// How many rows get a progress line, whatever their result. After those, passes are only counted.
const LISTED_ROWS: u64 = 100;
/// How many failures are shown in full, and how many more on one line each.
const DETAILED_FAILURES: u64 = 20;
const LISTED_FAILURES: u64 = 80;
/// How many skips are written out.
const LISTED_SKIPS: u64 = 50;
/// How many characters of a label, or of a cause on one line, are shown.
const LINE_CHARS: usize = 200;

/// The report of a composed test that failed. `Debug` prints the same as `Display`.
pub struct Failure(pub(super) String);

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

#[derive(Default, PartialEq)]
enum RowOrigin {
    /// A test without `#[case]` parameters.
    #[default]
    Plain,
    /// One `#[case]` attribute.
    Inline,
    /// Rows from the source with this description.
    Table(String),
}

#[derive(Default)]
pub(super) struct TestReport {
    name: Arc<str>,
    /// The value of `COMPONO_ROW`.
    selector: Option<&'static str>,
    fail_on_skip: bool,
    origin: RowOrigin,
    runs: u64,
    /// How often the source was read before.
    pub(super) pass: u64,
    pub(super) saw_panic: bool,
    /// The sorted indices of the rows that `runs` need not repeat: pinned, failed or skipped. Empty with one run.
    finished_rows: Vec<u64>,
    any_to_repeat: bool,
    rows: u64,
    unselected: u64,
    passed: u64,
    failed: u64,
    skipped: u64,
    last_seed: Option<u64>,
    /// What the summary says about the rows after a timeout.
    not_run: Option<String>,
    ended_early: bool,
    failures: String,
}

impl TestReport {
    pub(super) fn new(test: &Test, name: Arc<str>, env: &'static Env, reads_source: bool, runs: u64) -> TestReport {
        let origin = match (reads_source, &test.inline) {
            (true, _) => RowOrigin::Table(
                test.source_text.map_or("its source".to_owned(), |text| format!("`{}`", one_line(text))),
            ),
            (false, Some(_)) => RowOrigin::Inline,
            (false, None) => RowOrigin::Plain,
        };
        let (selector, fail_on_skip) = (env.row.as_deref(), env.fail_on_skip);
        TestReport { name, selector, fail_on_skip, origin, runs, ..TestReport::default() }
    }

    fn is_table(&self) -> bool {
        matches!(self.origin, RowOrigin::Table(_))
    }

    pub(super) fn has_many_runs(&self) -> bool {
        self.is_table() || self.runs > 1
    }

    /// Starts the next reading of the source. Returns whether any row needs another seed.
    pub(super) fn next_pass(&mut self) -> bool {
        self.pass += 1;
        std::mem::take(&mut self.any_to_repeat)
    }

    /// Returns whether the row should run. If not, records why.
    pub(super) fn admit(&mut self, row: &Row) -> bool {
        let first_pass = u64::from(self.pass == 0);
        self.rows += first_pass;
        let selector = self.selector.filter(|_| self.origin != RowOrigin::Plain);
        if selector.is_some_and(|selector| !row.settings.is_selected(row.index, selector)) {
            self.unselected += first_pass;
            return false;
        }
        if row.settings.explicit && selector.is_none() {
            self.unselected += first_pass;
            self.list(row, &"explicit, not selected");
            return false;
        }
        if let Some((reason, true)) = &row.settings.skip {
            if self.pass == 0 {
                self.skip(row, reason);
            }
            return false;
        }
        self.pass == 0 || self.finished_rows.binary_search(&row.index).is_err()
    }

    pub(super) fn record(&mut self, run: &RunRecord, verdict: Verdict, repeatable: bool) {
        let row = &*run.row;
        self.any_to_repeat |= repeatable;
        if self.runs > 1 && !repeatable {
            let (Ok(at) | Err(at)) = self.finished_rows.binary_search(&row.index);
            self.finished_rows.insert(at, row.index);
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
    }

    /// Prints a table row's progress line.
    fn list(&self, row: &Row, result: &dyn fmt::Display) {
        if self.rows <= LISTED_ROWS && self.pass == 0 && self.is_table() {
            eprintln!("{} ... {result}", row_title(row));
        }
    }

    fn subject(&self, row: &Row) -> String {
        match &self.origin {
            RowOrigin::Plain => format!("{}{}", self.name, label_and_tags(row)),
            RowOrigin::Inline => format!("{}: {} of #[case]", self.name, row_title(row)),
            RowOrigin::Table(source) => format!("{}: {} of {source}", self.name, row_title(row)),
        }
    }

    fn skip(&mut self, row: &Row, reason: &str) {
        if self.fail_on_skip {
            let details = FailureDetails { causes: vec![skip_is_failure(reason)], ..FailureDetails::default() };
            return self.fail(row, &details, 0);
        }
        self.skipped += 1;
        self.list(row, &format_args!("skipped: {}", one_line(reason)));
        if self.skipped <= LISTED_SKIPS {
            write_uncaptured(&format!("compono: SKIPPED {}: {}", self.subject(row), one_line(reason)));
        }
    }

    fn fail(&mut self, row: &Row, details: &FailureDetails, repeat: u64) {
        self.failed += 1;
        if details.timed_out {
            self.not_run = match row.rows_left {
                Some(0) => None,
                Some(count) => Some(format!("{count} not run after the timeout")),
                None => Some("any later rows not run after the timeout".to_owned()),
            };
        }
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
        for paragraph in details.causes.iter().chain(&details.hints) {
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

    pub(super) fn fail_test(&mut self, cause: &str) {
        self.ended_early = true;
        let _ = write!(self.failures, "FAILED {}\n\n{cause}\n\n", self.name);
    }

    pub(super) fn fail_source(&mut self, cause: &str) {
        let RowOrigin::Table(source) = &self.origin else { return };
        let when = if self.rows == 0 { String::new() } else { format!(" at row {}", self.rows) };
        self.fail_test(&format!("The row source {source} failed{when}: it {cause}"));
    }

    pub(super) fn skip_test(&mut self, reason: &str) {
        match self.fail_on_skip {
            true => self.fail_test(&skip_is_failure(reason)),
            false => write_uncaptured(&format!("compono: SKIPPED {}: {}", self.name, one_line(reason))),
        }
        self.ended_early = true;
    }

    /// Fails or skips a test in which no row ran, so that it does not pass silently.
    fn report_no_rows(&mut self, test: &Test) {
        if let (RowOrigin::Table(source), 0) = (&self.origin, self.rows) {
            return self.fail_test(&format!("The row source {source} is empty, so nothing was tested. Give it a row."));
        }
        let Some(selector) = self.selector else {
            return self.skip_test("every row is explicit; select one with COMPONO_ROW");
        };
        let selects = |index: usize| test.settings_of_case(index).is_selected(index as u64, selector);
        // With both `#[case]` attributes and `rows`, only the test of `rows` sees every row, so only it fails.
        if (0..test.case_labels.len()).any(selects) || self.origin == RowOrigin::Inline && test.has_source {
            return write_uncaptured(&format!("compono: NOT SELECTED {}: COMPONO_ROW is {selector:?}", self.name));
        }
        let count = self.rows.max(test.case_labels.len() as u64);
        self.fail_test(&format!(
            "COMPONO_ROW is {selector:?}, which selects none of the {count} rows. Give an index from 0, a label or a tag."
        ));
    }

    pub(super) fn conclude(&mut self, test: &Test) -> Result<(), Failure> {
        if self.passed + self.failed + self.skipped == 0 && !self.ended_early {
            self.report_no_rows(test);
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
        if let count @ 1.. = self.unselected {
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

/// A user's text with its line breaks and control characters escaped, truncated to `LINE_CHARS`.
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
