//! Fills a field, item or variant, drawing again where its type refuses.

use std::any::Any;
use std::panic::resume_unwind;

use super::super::fault::{Fault, Stage};
use super::super::model::Model;
use super::super::plan::{Key, Plan};
use super::{Sighting, Slot, Source};
use crate::engine::panics::{self, Signal};
use crate::engine::seed::hash;
use crate::{Composer, Error};

/// How often a type that refuses gets new input. The last few draws leave out all that is optional.
const MAX_DRAWS: u64 = 500;
const SPARSE_DRAWS: u64 = 16;
/// How often a refused value is taken from configuration before a default is tried in its place.
const CONFIGURED_DRAWS: u64 = 8;
/// The steps that refused draws may take, beside a multiple of those that were of use.
const MAX_WASTE: u64 = 60_000;
const WASTE_PER_STEP: u64 = 8;
const REDRAWN: u64 = 0x7265_6472_6177_6e21;

/// How a part hangs from its parent.
#[derive(Clone, Copy)]
pub(super) enum Label {
    Field(&'static Key),
    Item(usize),
    Inner,
    Variant(&'static Key),
}

/// What a slot's generic side is told to do.
pub(super) enum Order<'a> {
    Build(Source<'a>),
    Take(Box<dyn Any>),
    Finish(&'a Composer),
}

/// Deserializes a value, and keeps it for the caller.
pub(in super::super) type Build<'a> = dyn FnMut(Source<'_>) -> Result<(), Fault> + 'a;

pub(super) type Obey<'a> = dyn FnMut(Order<'_>) -> Result<(), Fault> + 'a;

impl Source<'_> {
    /// Fills a part whose type is `slot`'s. With none, the part has a seed, and `obey` works only once.
    pub(super) fn fill(&mut self, label: Label, slot: Option<&'static Slot>, obey: &mut Obey<'_>) -> Result<(), Fault> {
        let choice = self.choice;
        self.finishing = false;
        if let Some(slot) = slot {
            (self.choice, self.is_refused) = (0, false);
            if self.run.configured {
                self.run.ventured.set(0);
            }
            self.settle_node(slot)?;
        }
        let result = match self.run.configured {
            true => self.fill_configured(label, slot, obey),
            false => self.build(slot, obey),
        };
        let Err(mut fault) = result else { return Ok(()) };
        if self.run.watch.is_some() {
            return Err(fault);
        }
        // A hand-written visitor may choose a part's type by the parts before it.
        if std::mem::take(&mut fault.0.is_mismatch)
            && let Some(slot) = slot
            && self.use_own_model(slot)
        {
            self.choice = choice;
            return self.fill(label, Some(slot), obey);
        }
        let label = match label {
            Label::Field(key) => key.name.text.to_owned(),
            Label::Variant(key) => key.text.to_owned(),
            Label::Inner => "0".to_owned(),
            Label::Item(index) => format!("[{index}]"),
        };
        fault.0.path.push((label, slot.map_or("", |slot| (slot.sight.name)())));
        if slot.is_some() && choice != 0 && self.avoid(choice) {
            fault.0.stage = Stage::Avoidable;
        }
        Err(fault)
    }

    fn settle_node(&mut self, slot: &'static Slot) -> Result<(), Fault> {
        let mut node = self.node;
        while let Plan::Same(other) = node.plan {
            node = &self.nodes[other];
        }
        match (&node.plan, &self.run.watch) {
            (Plan::Spy { through: false }, Some(_)) => {
                self.run.log(|log| _ = log.sighting.get_or_insert(Sighting::Slot(slot)));
                return Err(Fault::halt());
            }
            (Plan::Unknown, None) if node.flaw.is_none() => _ = self.use_own_model(slot),
            _ => {}
        }
        Ok(())
    }

    /// Goes on by what the slot's type accepts on its own. Says whether that is a change.
    fn use_own_model(&mut self, slot: &'static Slot) -> bool {
        let model = Model::of(&(slot.sight.id)(), slot, None, self.c);
        let is_change = !std::ptr::eq(self.node, &model.nodes[Model::ROOT]);
        (self.nodes, self.node) = (&model.nodes, &model.nodes[Model::ROOT]);
        // Another model's marks mean nothing here, so its recursion gets half of what is left.
        (self.marks, self.budget) = (0, self.budget / 2);
        is_change
    }

    pub(super) fn build(&self, slot: Option<&'static Slot>, obey: &mut Obey<'_>) -> Result<(), Fault> {
        match (slot, &self.run.watch) {
            (Some(_), None) => self.persist(&mut |source| obey(Order::Build(source))),
            _ => obey(Order::Build(*self)),
        }
    }

    /// Runs `build` until the type accepts, or is given up on.
    pub(in super::super) fn persist(&self, build: &mut Build<'_>) -> Result<(), Fault> {
        let (run, mut source, start) = (self.run, *self, self.run.steps.get());
        let Err(mut fault) = self.catching(build) else { return Ok(()) };
        let is_hopeless_leaf = !self.node.is_viable() && matches!(self.node.plan, Plan::Scalar(_));
        let max_draws = if is_hopeless_leaf { 2 * CONFIGURED_DRAWS } else { MAX_DRAWS };
        let (mut draws, mut before, mut first) = (0, (start, run.wasted.get()), None);
        loop {
            // What slots further in have wasted is counted already.
            run.wasted.set(before.1 + (run.steps.get() - before.0) + 1);
            run.steps.set(run.steps.get() + 1);
            let useful = run.steps.get().saturating_sub(run.wasted.get());
            if fault.0.stage == Stage::Fresh && fault.0.missing.is_some_and(|name| run.late_fields.add(name)) {
                fault.0.stage = Stage::Avoidable;
            }
            let is_fresh = fault.0.stage == Stage::Fresh;
            // Each choice is ruled out only once, so that is allowed to go on for longer.
            let allowed = MAX_WASTE * if is_fresh { 1 } else { 3 } + WASTE_PER_STEP * useful;
            if fault.0.stage == Stage::Final {
                return Err(self.give_up(fault));
            }
            if draws >= max_draws || run.wasted.get() > allowed {
                return Err(self.give_up(first.unwrap_or(fault)));
            }
            if is_fresh && first.is_none() {
                first = Some(fault);
            }
            if is_fresh && !(draws >= CONFIGURED_DRAWS && self.avoid(run.ventured.replace(0))) {
                draws += 1;
                if run.steps.get() - start > MAX_WASTE / 4 {
                    draws = draws.max(MAX_DRAWS - SPARSE_DRAWS);
                }
                source.key = hash::nth(self.key ^ REDRAWN, draws);
                source.is_refused = draws >= CONFIGURED_DRAWS;
                if draws >= MAX_DRAWS - SPARSE_DRAWS {
                    source.fullness = 0;
                }
            }
            before = (run.steps.get(), run.wasted.get());
            let Err(next) = source.catching(build) else { return Ok(()) };
            fault = next;
        }
    }

    fn give_up(&self, mut fault: Fault) -> Fault {
        if let Some(flaw) = &self.node.flaw
            && flaw.hidden.is_some()
            && fault.0.path.is_empty()
        {
            fault.0.message.clone_from(&flaw.message);
            fault.0.hidden.clone_from(&flaw.hidden);
        }
        fault.0.stage = Stage::Final;
        fault
    }

    /// Rules a choice out, and says whether that is news.
    fn avoid(&self, choice: u64) -> bool {
        choice != 0 && self.run.avoided.borrow_mut().insert(choice)
    }

    /// Takes a visitor's panic as its refusal. The engine's own failures pass through.
    fn catching(&self, build: &mut Build<'_>) -> Result<(), Fault> {
        if !self.run.catches_panics {
            return build(*self);
        }
        let catching = &self.c.state().catching;
        let outer = catching.replace(catching.get() + 1);
        let result = panics::quietly(|| build(*self));
        catching.set(outer);
        result.unwrap_or_else(|payload| match payload.downcast::<Error>() {
            Ok(error) => self.c.raise(*error),
            Err(signal) if signal.is::<Signal>() => resume_unwind(signal),
            Err(payload) => {
                // Unwinding takes as long as many steps.
                self.run.steps.set(self.run.steps.get() + 200);
                Err(Fault::new(format!("it panicked: {}", panics::message(&payload)), Stage::Fresh))
            }
        })
    }
}
