//! Fills one part (a field, item or variant), and retries with new input if its type refuses.

use std::any::Any;
use std::panic::resume_unwind;

use super::{DeType, Observation, ValueDeserializer};
use crate::Error;
use crate::compose::{Node, failure};
use crate::context::panics::{self, EarlyExit};
use crate::serde::de_error::{DeError, DeResult, Recovery};
use crate::serde::plan::{Plan, SerdeName};
use crate::serde::type_plan::TypePlan;
use crate::values::wide::Wide;

/// How often a type that refuses gets new input. The last few draws leave out all that is optional.
const MAX_DRAWS: u64 = 500;
const SPARSE_DRAWS: u64 = 16;
/// How often a refused value is taken from configuration before a default is tried in its place.
const CONFIGURED_DRAWS: u64 = 8;
/// The steps that refused draws may take, plus so many for each step of an accepted draw.
const MAX_WASTE: u64 = 60_000;
const WASTE_PER_STEP: u64 = 8;
const MAX_WIDE_STEPS: u64 = 200_000;
const REDRAW_SALT: u64 = 0x7265_6472_6177_6e21;

/// Which part of its parent a value is.
#[derive(Clone, Copy)]
pub(super) enum PartLabel {
    Field(&'static SerdeName),
    Item(usize),
    Inner,
    Variant(&'static SerdeName),
}

/// What the generic code in `access` must do with a part: deserialize it, take a configured value, or run hooks.
pub(super) enum FillAction<'a> {
    Build(ValueDeserializer<'a>),
    Take(Box<dyn Any>),
    Finish(&'a Node<'a>),
}

/// Deserializes a value, and keeps it for the caller.
pub(crate) type Build<'a> = dyn FnMut(ValueDeserializer<'_>) -> DeResult<()> + 'a;

pub(super) type FillFn<'a> = dyn FnMut(FillAction<'_>) -> DeResult<()> + 'a;

impl ValueDeserializer<'_> {
    /// Fills a part of type `de_type`. `None` means that it has a `DeserializeSeed`, so `apply` works only once.
    pub(super) fn fill(
        &mut self,
        label: PartLabel,
        de_type: Option<&'static DeType>,
        apply: &mut FillFn<'_>,
    ) -> DeResult<()> {
        let choice = self.choice;
        self.finishing = false;
        if let Some(de_type) = de_type {
            (self.choice, self.is_refused) = (0, false);
            if self.generation.configured {
                self.generation.unproven_choice.set(0);
            }
            self.prepare_node(de_type)?;
        }
        let result = match self.generation.configured {
            true => self.fill_configured(label, de_type, apply),
            false => self.build(de_type, apply),
        };
        let Err(mut error) = result else { return Ok(()) };
        if self.generation.trial.is_some() {
            return Err(error);
        }
        // A hand-written visitor may choose a part's type by the parts before it.
        if std::mem::take(&mut error.0.is_mismatch)
            && let Some(de_type) = de_type
            && self.use_own_plan(de_type)
        {
            self.choice = choice;
            return self.fill(label, Some(de_type), apply);
        }
        let label = match label {
            PartLabel::Field(key) => key.name.text.to_owned(),
            PartLabel::Variant(key) => key.text.to_owned(),
            PartLabel::Inner => "0".to_owned(),
            PartLabel::Item(index) => format!("[{index}]"),
        };
        error.0.path.push((label, de_type.map_or("", |de_type| (de_type.info.name)())));
        if de_type.is_some() && choice != 0 && self.avoid(choice) {
            error.0.recovery = Recovery::Repeat;
        }
        Err(error)
    }

    fn prepare_node(&mut self, de_type: &'static DeType) -> DeResult<()> {
        let mut node = self.node;
        while let Plan::Same(other) = node.plan {
            node = &self.nodes[other];
        }
        match (&node.plan, &self.generation.trial) {
            (Plan::Observe { skip_type: false }, Some(_)) => {
                self.generation.log(|log| _ = log.observed.get_or_insert(Observation::Type(de_type)));
                return Err(DeError::end_trial());
            }
            (Plan::Unknown, None) if node.rejection.is_none() => _ = self.use_own_plan(de_type),
            _ => {}
        }
        Ok(())
    }

    /// Switches to the plan of `de_type` itself. Returns false if that was in use already.
    fn use_own_plan(&mut self, de_type: &'static DeType) -> bool {
        let type_plan = TypePlan::of(de_type, None, self.request);
        let is_change = !std::ptr::eq(self.node, &type_plan.nodes[TypePlan::ROOT]);
        (self.nodes, self.node) = (&type_plan.nodes, &type_plan.nodes[TypePlan::ROOT]);
        // Cycle bits do not carry over between plans, so halve the budget to make sure that recursion ends.
        (self.cycle_bits, self.budget.0) = (0, self.budget.0 / 2);
        is_change
    }

    pub(super) fn build(&self, de_type: Option<&'static DeType>, apply: &mut FillFn<'_>) -> DeResult<()> {
        match (de_type, &self.generation.trial) {
            (Some(_), None) => self.build_with_retries(&mut |de| apply(FillAction::Build(de))),
            _ => apply(FillAction::Build(*self)),
        }
    }

    /// Runs `build` until the type accepts, or is given up on.
    pub(crate) fn build_with_retries(&self, build: &mut Build<'_>) -> DeResult<()> {
        let (generation, mut de, start) = (self.generation, *self, self.generation.steps.get());
        let Err(mut error) = self.build_catching(build) else { return Ok(()) };
        let is_rejected_leaf = !self.node.has_value() && matches!(self.node.plan, Plan::Scalar(_));
        let max_draws = if is_rejected_leaf { 2 * CONFIGURED_DRAWS } else { MAX_DRAWS };
        let (mut draws, mut before, mut first) = (0, (start, generation.wasted.get()), None);
        loop {
            // The steps that nested retries wasted are counted already.
            generation.wasted.set(before.1 + (generation.steps.get() - before.0) + 1);
            generation.steps.set(generation.steps.get() + 1);
            let useful = generation.steps.get().saturating_sub(generation.wasted.get());
            if error.0.recovery == Recovery::Redraw
                && error.0.missing.is_some_and(|name| generation.late_fields.add(name))
            {
                error.0.recovery = Recovery::Repeat;
            }
            let is_redraw = error.0.recovery == Recovery::Redraw;
            // Each choice is ruled out only once, so that is allowed to go on for longer.
            let allowed = MAX_WASTE * if is_redraw { 1 } else { 3 } + WASTE_PER_STEP * useful;
            if error.0.recovery == Recovery::GiveUp {
                return Err(self.give_up(error));
            }
            if draws >= max_draws || generation.wasted.get() > allowed {
                return if self.accepts_wide_values(build) {
                    Ok(())
                } else {
                    Err(self.give_up(first.unwrap_or(error)))
                };
            }
            if is_redraw && first.is_none() {
                first = Some(error);
            }
            if is_redraw && !(draws >= CONFIGURED_DRAWS && self.avoid(generation.unproven_choice.replace(0))) {
                draws += 1;
                if generation.steps.get() - start > MAX_WASTE / 4 {
                    draws = draws.max(MAX_DRAWS - SPARSE_DRAWS);
                }
                de.key = self.key.salted(REDRAW_SALT).nth(draws);
                de.is_refused = draws >= CONFIGURED_DRAWS;
                if draws >= MAX_DRAWS - SPARSE_DRAWS {
                    de.optional_depth = 0;
                }
            }
            before = (generation.steps.get(), generation.wasted.get());
            let Err(next) = de.build_catching(build) else { return Ok(()) };
            error = next;
        }
    }

    fn accepts_wide_values(&self, build: &mut Build<'_>) -> bool {
        let (generation, mut de, start, wasted) =
            (self.generation, *self, self.generation.steps.get(), self.generation.wasted.get());
        for draw in (0..Wide::DRAWS)
            .take_while(|_| generation.offers_wide_values && generation.steps.get() - start < MAX_WIDE_STEPS)
        {
            (de.wide, de.key) = Wide::draw(draw, self.key.salted(REDRAW_SALT).nth(MAX_DRAWS + draw));
            match de.build_catching(build) {
                Ok(()) => {
                    // None of this counts against the value's other parts.
                    generation.steps.set(start);
                    generation.wasted.set(wasted);
                    return true;
                }
                Err(error) if error.0.recovery == Recovery::GiveUp => break,
                Err(_) => {}
            }
        }
        false
    }

    fn give_up(&self, mut error: DeError) -> DeError {
        if let Some(rejection) = &self.node.rejection
            && rejection.hidden_path.is_some()
            && error.0.path.is_empty()
        {
            error.0.message.clone_from(&rejection.message);
            error.0.hidden_path.clone_from(&rejection.hidden_path);
        }
        error.0.recovery = Recovery::GiveUp;
        error
    }

    /// Rules a choice out. Returns false if it was ruled out already.
    fn avoid(&self, choice: u64) -> bool {
        choice != 0 && self.generation.avoided.borrow_mut().insert(choice)
    }

    /// Runs `build`. For a type that is known to panic, a panic becomes a refusal; the core's failures pass through.
    fn build_catching(&self, build: &mut Build<'_>) -> DeResult<()> {
        if !self.generation.catches_panics {
            return build(*self);
        }
        let was_catching = self.request.state().is_catching.replace(true);
        let result = panics::quietly(|| build(*self));
        self.request.state().is_catching.set(was_catching);
        result.unwrap_or_else(|payload| match payload.downcast::<Error>() {
            Ok(error) => failure::raise(self.request, *error),
            Err(signal) if signal.is::<EarlyExit>() => resume_unwind(signal),
            Err(payload) => {
                // Unwinding takes as long as many steps.
                self.generation.steps.set(self.generation.steps.get() + 200);
                Err(DeError::new(format!("it panicked: {}", panics::message(&payload)), Recovery::Redraw))
            }
        })
    }
}
