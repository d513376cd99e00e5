//! What expansions import with a glob. Not a public API.

pub use compono_macros::{__construct, __describe, __field as __field_of, __supertrait};

pub use crate::engine::compose::Generate as __Generate;
pub use crate::engine::config::profile::profile as __profile;
pub use crate::engine::construct::{
    Call as __Call, CallOnce as _, Constructor as __Constructor, SettleDebug as _, SettleDisplay as _,
    SettleError as _, SettleOpaque as _, SettleValue as _, constructed as __constructed, factory as __factory,
    infer as __infer, name as __name,
};
pub use crate::engine::describe::{
    Kind as __Kind, Shape as __Shape, Type as __Type, field as __field, variant as __variant,
};
pub use crate::engine::erased::Described as __Described;
pub use crate::engine::probe::{Fallback as _, Probe as __Probe};
pub use crate::engine::values::constraints::FromLiteral as __FromLiteral;
pub use crate::engine::values::strings::Owned as __Owned;
pub use crate::runner::{Run as __Run, Table as __Table, Test as __Test};
pub use crate::testing::entry::{
    run_async_in_place as __run_async_in_place, run_in_place as __run_in_place, run_plain as __run_plain,
    run_test as __run_test,
};
pub use crate::testing::fixtures::fallback::NotSendable as _;
pub use crate::testing::rows::source::{CaseArgument as __Argument, PassThrough as _, SourceAdapter as __Stage};
pub use crate::{BoxError as __BoxError, Case as __Case, Composer as __Composer};

/// What only the expansions of `#[double]` import, beside the above.
pub mod __doubles {
    pub use std::boxed::Box as __Box;
    pub use std::marker::{PhantomData as __Phantom, Send as __Send, Sync as __Sync};
    pub use std::ops::Fn as __Fn;
    pub use std::option::Option::{None as __None, Some as __Some};
    pub use std::primitive::{bool as __bool, usize as __usize};

    pub use super::*;
    pub use crate::doubles::arguments::{
        Argument as __Kept, KeepCopy as _, KeepNothing as _, KeepShown as _, KeepText as _, NotKept as _,
        Seen as __Seen,
    };
    pub use crate::doubles::call::without_receiver as __without_receiver;
    pub use crate::doubles::check::Check as __BaseCheck;
    pub use crate::doubles::handle::Handle as __Handle;
    pub use crate::doubles::neutral::NotNeutral as _;
    pub use crate::doubles::remote::Remote as __Remote;
    pub use crate::doubles::rule::{Returns as __Returns, Rule as __BaseRule};
}

#[cfg(feature = "tokio")]
pub use tokio::sync::{Mutex as __TokioMutex, RwLock as __TokioRwLock};

pub use crate::doubles::remote::served as __served;
pub use crate::engine::shares::{Served as __Served, own as __own};
