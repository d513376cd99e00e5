//! What expansions may name. Not a public API.
//!
//! Each macro imports one of these modules with a glob. They are apart because every name in a glob slows users' builds.

#[cfg(feature = "tokio")]
pub use tokio::sync::{Mutex as __TokioMutex, RwLock as __TokioRwLock};

pub use crate::compose::Node as __Node;
pub use crate::describe::probe::clone_as as __clone_as;
pub use crate::doubles::keepers::Keeper as __Keeper;
pub use crate::doubles::order::check_order as __check_order;
pub use crate::doubles::remote::served as __served;

/// For the description of a type. The others include it.
pub mod __types {
    #[cfg(feature = "discover")]
    pub use crate::describe::discovered::{Found as __Found, NotFound as _, provided as __provided};
    pub use crate::describe::probe::ProbeFallback as _;
    pub use crate::describe::{Described as __Described, Probe as __Probe};
    pub use crate::doubles::callbacks::{Callback as __Callback, callback_type as __callback_type};
    pub use crate::doubles::neutral::NotNeutral as _;
    pub use crate::values::strings::Owned as __Owned;
}

/// For `construct!`.
pub mod __constructors {
    pub use super::__types::*;
    pub use crate::Composer as __Composer;
    pub use crate::compose::construct::{
        CallOnce as _, CannotFail as _, ConstructorCall as __Call, OtherComposer as _, ViaBoxError as _, ViaDebug as _,
        ViaDisplay as _, ViaTypeName as _, constructed as __constructed, factory as __factory, name as __name,
    };
    #[cfg(feature = "discover")]
    pub use crate::compose::infer_arguments::discovered::DiscoveredArgument as _;
    pub use crate::compose::infer_arguments::{Constructor as __Constructor, infer as __infer};
}

/// For `#[derive(Compose)]`.
pub mod __derives {
    pub use super::__Node;
    pub use super::__types::*;
    pub use crate::compose::construct::factory as __factory;
    pub use crate::compose::sharing::fields::shared_field as __shared_field;
    pub use crate::describe::types::{field as __field, variant as __variant, variant_field as __variant_field};
    pub use crate::describe::{Shape as __Shape, ShapeKind as __Kind};
    pub use crate::values::constraints::FromLiteral as __FromLiteral;
    pub use crate::{Composer as __Composer, Generate as __Generate};
}

/// For `discover!`.
#[cfg(feature = "discover")]
pub mod __discovery {
    // Generated code names these crates' types through here, if the test crate does not depend on them itself.
    #[cfg(feature = "bytes")]
    pub use bytes as __bytes;
    #[cfg(feature = "chrono")]
    pub use chrono as __chrono;
    #[cfg(feature = "indexmap")]
    pub use indexmap as __indexmap;
    #[cfg(feature = "jiff")]
    pub use jiff as __jiff;
    #[cfg(feature = "rust_decimal")]
    pub use rust_decimal as __rust_decimal;
    #[cfg(feature = "secrecy")]
    pub use secrecy as __secrecy;
    #[cfg(feature = "semver")]
    pub use semver as __semver;
    #[cfg(any(feature = "serde_json", feature = "run-scope"))]
    pub use serde_json as __serde_json;
    #[cfg(feature = "time")]
    pub use time as __time;
    #[cfg(feature = "tokio")]
    pub use tokio as __tokio;
    #[cfg(feature = "url")]
    pub use url as __url;
    #[cfg(feature = "uuid")]
    pub use uuid as __uuid;

    pub use super::__constructors::*;
    pub use super::__derives::*;
    pub use super::__doubles::*;
    pub use crate::Compose as __Compose;
    pub use crate::compose::construct::ConstructorResult as __Returned;
    pub use crate::compose::routes::Refusal as __Refusal;
    pub use crate::describe::discovered::{
        Converts as __Converts, Discovered as __Discovered, DoesNotConvert as _, served_once as __served_once,
    };
}

/// For a `#[compose]` whose parameters are only composed.
pub mod __plain_tests {
    pub use std::boxed::Box as __Box;

    pub use super::__types::*;
    pub use crate::runner::entry::{run_nested as __run_nested, run_plain as __run_plain};
    pub use crate::runner::{Run as __Run, Test as __Test};
}

/// For any other `#[compose]`.
pub mod __tests {
    pub use super::__plain_tests::*;
    pub use crate::compose::construct::factory as __factory;
    pub use crate::config::profile::profile as __profile;
    pub use crate::runner::Table as __Table;
    pub use crate::runner::doubles::NotADouble as _;
    pub use crate::runner::entry::{
        run_async_in_place as __run_async_in_place, run_in_place as __run_in_place, run_test as __run_test,
    };
    pub use crate::runner::fixtures::fallback::NotSendable as _;
    pub use crate::runner::parameters::OtherComposer as _;
    pub use crate::runner::rows::arguments::{
        Literal as __Literal, NotParsed as _, NotShown as _, Shown as __Shown, own_frame as __own_frame,
    };
    pub use crate::runner::rows::source::{PassThrough as _, SourceAdapter as __Stage};
    pub use crate::values::constraints::FromLiteral as __FromLiteral;
    pub use crate::{BoxError as __BoxError, Case as __Case};
}

/// For `#[double]`.
pub mod __doubles {
    pub use std as __std;
    pub use std::boxed::Box as __Box;
    pub use std::future::Future as __Future;
    pub use std::marker::{PhantomData as __Phantom, Send as __Send, Sync as __Sync};
    pub use std::ops::{Fn as __Fn, FnMut as __FnMut, FnOnce as __FnOnce};
    pub use std::option::Option::{self as __Option, None as __None, Some as __Some};
    pub use std::primitive::{bool as __bool, u64 as __u64, usize as __usize};
    pub use std::result::Result::{Err as __Err, Ok as __Ok};

    pub use super::__Keeper;
    pub use super::__types::*;
    pub use crate::Generate as __Generate;
    pub use crate::describe::probe::ServedType as __Served;
    pub use crate::describe::{Shape as __Shape, Type as __Type};
    pub use crate::doubles::arguments::{
        Direct as __Direct, GenericArgument as __Generic, Optional as __Optional, convertible as __convertible,
    };
    pub use crate::doubles::call::{Call as __DoubleCall, without_receiver as __without_receiver};
    pub use crate::doubles::closures::{
        ClosureSource as __Source, Erases as __Erases, StoredClosure as __Closure, Takes as __Takes,
    };
    pub use crate::doubles::futures::{Arguments as __Arguments, NotSendAnswer as _, NotSendArguments as _};
    pub use crate::doubles::handle::{Double as __Double, Handle as __Handle, double_shape as __double_shape};
    pub use crate::doubles::keepers::{NotKnown as _, keeper_of as __keeper_of};
    pub use crate::doubles::loans::NotSendValue as _;
    pub use crate::doubles::methods::{
        Method as __Method, MethodId as __Id, Mode as __Mode, On as __On, Verify as __Verify, refusals as __refusals,
    };
    pub use crate::doubles::remote::Remote as __Remote;
    pub use crate::doubles::returns::Returns as __Returns;
}
