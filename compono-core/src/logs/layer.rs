//! The `tracing` layer that captures events, and the one subscriber that the process gets for it.
//!
//! It is global because `tracing` caches a call site's interest for the whole process. A subscriber for each thread
//! could lose events to a parallel test that has none.

use std::cell::Cell;
use std::sync::{Arc, Once, Weak};

use tracing::span::{Attributes, Id, Record};
use tracing::{Level, Subscriber};
use tracing_log::{LogTracer, NormalizeEvent, log};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry, SpanRef};

use super::event::{Event, Fields, Span};
use super::{Capture, routing};

const PROBE: &str = "compono::probe";

thread_local! {
    /// Whether the layer has seen the record that tests the way from `log`.
    static SAW_PROBE: Cell<bool> = const { Cell::new(false) };
}

struct CaptureLayer;

/// What the layer keeps on each span.
struct SpanState {
    span: Span,
    opened_by: Weak<Capture>,
}

/// The layer behind [`Logs`](super::Logs), for a suite that installs its own subscriber.
///
/// Install that before any test starts to capture. Filter its other layers, not the whole subscriber.
///
/// ```
/// use tracing_subscriber::layer::SubscriberExt;
///
/// let subscriber = tracing_subscriber::registry().with(compono::logs::layer());
/// tracing::subscriber::set_global_default(subscriber).unwrap();
/// ```
pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>() -> impl Layer<S> {
    CaptureLayer
}

/// Installs what the suite has not, and checks that events reach the layer.
pub(super) fn install() -> Result<(), &'static str> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let _ = tracing::subscriber::set_global_default(Registry::default().with(CaptureLayer));
        let _ = LogTracer::init();
    });
    check_capture()?;
    log::trace!(target: PROBE, "checking that records are captured");
    match SAW_PROBE.replace(false) {
        true => Ok(()),
        false => Err("Records of `log` cannot be captured, as another logger is installed. Remove it."),
    }
}

/// Whether every event of this thread reaches the layer.
pub(super) fn check_capture() -> Result<(), &'static str> {
    if !tracing::dispatcher::get_default(|subscriber| subscriber.is::<CaptureLayer>()) {
        return Err("Events cannot be captured, as another `tracing` subscriber is installed. \
                    Remove it, or add `compono::logs::layer()` to it.");
    }
    match tracing::enabled!(Level::TRACE) && log::max_level() == log::LevelFilter::Trace {
        true => Ok(()),
        false => Err("Events cannot be captured at every level, as a filter, a logger or a `max_level` feature drops \
                      some. Remove it, or put the filter on the other layers with `with_filter`."),
    }
}

fn opener<S: for<'a> LookupSpan<'a>>(span: Option<SpanRef<'_, S>>) -> Option<Arc<Capture>> {
    span?.extensions().get::<SpanState>()?.opened_by.upgrade()
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for CaptureLayer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let (Some(span), mut fields) = (context.span(id), Fields::default()) else { return };
        attributes.record(&mut fields);
        let opened_by = routing::current(&|| opener(span.parent())).as_ref().map(Arc::downgrade).unwrap_or_default();
        span.extensions_mut().replace(SpanState { span: Span(Arc::new((span.name(), fields))), opened_by });
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        // The user's `Debug` code may log, so it runs before the span is locked.
        let (Some(span), mut recorded) = (context.span(id), Fields::default()) else { return };
        values.record(&mut recorded);
        if let Some(state) = span.extensions_mut().get_mut::<SpanState>() {
            let fields = &mut Arc::make_mut(&mut state.span.0).1;
            recorded.0.iter().for_each(|(name, _)| drop(fields.take(name)));
            fields.0.append(&mut recorded.0);
        }
    }

    fn on_event(&self, event: &tracing::Event<'_>, context: Context<'_, S>) {
        let of_log = event.normalized_metadata();
        if of_log.as_ref().is_some_and(|metadata| metadata.target() == PROBE) {
            return SAW_PROBE.set(true);
        }
        let (Some(capture), level) =
            (routing::current(&|| opener(context.event_span(event))), *event.metadata().level())
        else {
            return;
        };
        capture.add(level, &|| {
            let (mut fields, mut spans) = (Fields::default(), Vec::new());
            event.record(&mut fields);
            for span in context.event_scope(event).into_iter().flatten() {
                spans.extend(span.extensions().get::<SpanState>().map(|state| state.span.clone()));
            }
            spans.reverse();
            let target = match &of_log {
                Some(metadata) => {
                    fields.0.retain(|(name, _)| !name.starts_with("log."));
                    metadata.target().to_owned().into()
                }
                None => event.metadata().target().into(),
            };
            Event { level, target, message: fields.take("message").unwrap_or_default(), fields, spans }
        });
    }
}
