//! The extension point for other sources of values.

use std::any::{Any, TypeId};
use std::fmt;

use crate::Composer;
use crate::describe::Type;

/// Sees each request that no rule or registration answered, and answers or declines.
///
/// ```
/// use std::any::Any;
/// use compono::{Composer, Provider, Request};
///
/// struct Ports;
///
/// impl Provider for Ports {
///     fn provide(&self, request: &Request<'_>, _: &Composer) -> Option<Box<dyn Any>> {
///         let is_port = request.is::<u16>() && request.name()?.ends_with("port");
///         is_port.then(|| Box::new(8080_u16) as Box<dyn Any>)
///     }
/// }
///
/// let c = Composer::builder().provider(Ports).build();
/// assert_eq!(c.create_named::<u16>("admin_port"), 8080);
/// ```
pub trait Provider: Send + Sync + 'static {
    /// A value of exactly the requested type, or `None` to decline.
    fn provide(&self, request: &Request<'_>, c: &Composer) -> Option<Box<dyn Any>>;
}

/// What a [`Provider`] is asked for.
pub struct Request<'a> {
    pub(crate) ty: &'a Type,
    pub(crate) name: Option<&'static str>,
    pub(crate) owner: Option<&'a Type>,
}

impl Request<'_> {
    /// Whether the request is for a `T`.
    pub fn is<T: 'static>(&self) -> bool {
        self.type_id() == TypeId::of::<T>()
    }

    /// The requested type.
    pub fn type_id(&self) -> TypeId {
        self.ty.id
    }

    /// The requested type's name, as [`std::any::type_name`] gives it.
    pub fn type_name(&self) -> &'static str {
        (self.ty.name)()
    }

    /// The name of the field, parameter or argument, also inside an option, pointer or newtype.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    /// The type whose field or constructor argument this is.
    pub fn owner_id(&self) -> Option<TypeId> {
        Some(self.owner?.id)
    }

    /// The name of the type whose field or constructor argument this is.
    pub fn owner_name(&self) -> Option<&'static str> {
        Some((self.owner?.name)())
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut request = f.debug_struct("Request");
        request.field("type", &self.type_name()).field("name", &self.name()).field("owner", &self.owner_name());
        request.finish()
    }
}
