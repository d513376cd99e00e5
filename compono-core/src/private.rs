//! What expansions import with a glob. Not a public API.

#[cfg(feature = "tokio")]
pub use tokio::sync::{Mutex as __TokioMutex, RwLock as __TokioRwLock};

pub use crate::compose::Node as __Node;
pub use crate::compose::construct::{
    CallOnce as _, CannotFail as _, ConstructorCall as __Call, ViaBoxError as _, ViaDebug as _, ViaDisplay as _,
    ViaTypeName as _, constructed as __constructed, factory as __factory, name as __name,
};
pub use crate::compose::infer_arguments::{Constructor as __Constructor, infer as __infer};
pub use crate::config::profile::profile as __profile;
pub use crate::describe::probe::{ProbeFallback as _, ServedType as __Served, clone_as as __clone_as};
pub use crate::describe::types::{field as __field, variant as __variant, variant_field as __variant_field};
pub use crate::describe::{
    Described as __Described, Probe as __Probe, Shape as __Shape, ShapeKind as __Kind, Type as __Type,
};
pub use crate::doubles::remote::served as __served;
pub use crate::runner::entry::{
    run_async_in_place as __run_async_in_place, run_in_place as __run_in_place, run_plain as __run_plain,
    run_test as __run_test,
};
pub use crate::runner::fixtures::fallback::NotSendable as _;
pub use crate::runner::rows::source::{CaseArgument as __Argument, PassThrough as _, SourceAdapter as __Stage};
pub use crate::runner::{Run as __Run, Table as __Table, Test as __Test};
pub use crate::values::constraints::FromLiteral as __FromLiteral;
pub use crate::values::strings::Owned as __Owned;
pub use crate::{BoxError as __BoxError, Case as __Case, Composer as __Composer, Generate as __Generate};

/// What only the expansions of `#[double]` import, beside the above.
pub mod __doubles {
    pub use std::boxed::Box as __Box;
    pub use std::marker::{PhantomData as __Phantom, Send as __Send, Sync as __Sync};
    pub use std::ops::Fn as __Fn;
    pub use std::option::Option::{None as __None, Some as __Some};
    pub use std::primitive::{bool as __bool, usize as __usize};

    pub use super::*;
    pub use crate::doubles::arguments::{
        KeepCopy as _, KeepNothing as _, KeepShown as _, KeepText as _, KeptArgument as __Kept, LiveArgument as __Seen,
        NotKept as _,
    };
    pub use crate::doubles::call::without_receiver as __without_receiver;
    pub use crate::doubles::check::Check as __BaseCheck;
    pub use crate::doubles::handle::Handle as __Handle;
    pub use crate::doubles::neutral::NotNeutral as _;
    pub use crate::doubles::remote::Remote as __Remote;
    pub use crate::doubles::rule::{Returns as __Returns, RuleBuilder as __BaseRule};
}
