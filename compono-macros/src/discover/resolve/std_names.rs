//! The names of std, whose source is not read.

const PRIMITIVES: &str = "bool char str f32 f64 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// The prelude's types and traits, by module.
const PRELUDE: [(&str, &str); 13] = [
    ("borrow", "ToOwned"),
    ("boxed", "Box"),
    ("clone", "Clone"),
    ("cmp", "Eq Ord PartialEq PartialOrd"),
    ("convert", "AsMut AsRef From Into TryFrom TryInto"),
    ("default", "Default"),
    ("future", "Future IntoFuture"),
    ("iter", "DoubleEndedIterator ExactSizeIterator Extend FromIterator IntoIterator Iterator"),
    ("marker", "Copy Send Sized Sync Unpin"),
    ("ops", "AsyncFn AsyncFnMut AsyncFnOnce Drop Fn FnMut FnOnce"),
    ("option", "Option"),
    ("result", "Result"),
    ("string", "String ToString"),
];

/// What a glob of these modules brings in.
const GLOBS: [(&str, &str); 18] = [
    ("", "borrow cell cmp collections error ffi fmt hash io iter marker net num ops path rc str sync time"),
    ("any", "Any TypeId"),
    ("borrow", "Borrow BorrowMut Cow"),
    ("cell", "Cell OnceCell Ref RefCell RefMut"),
    ("cmp", "Ordering Reverse"),
    ("collections", "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque"),
    ("error", "Error"),
    ("fmt", "Arguments Debug Display Error Formatter Result Write"),
    ("hash", "BuildHasher Hash Hasher"),
    ("io", "BufRead Cursor Error ErrorKind Read Result Seek SeekFrom Write"),
    ("io::prelude", "BufRead Read Seek Write"),
    ("marker", "PhantomData"),
    ("net", "IpAddr Ipv4Addr Ipv6Addr SocketAddr SocketAddrV4 SocketAddrV6"),
    ("ops", "Add Bound Deref DerefMut Div Index IndexMut Mul Neg Range RangeInclusive Sub"),
    ("path", "Path PathBuf"),
    ("rc", "Rc Weak"),
    ("sync", "Arc Condvar Mutex OnceLock RwLock Weak atomic mpsc"),
    ("time", "Duration Instant SystemTime"),
];

/// Whether `name` is among these, which spaces separate.
pub(crate) fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Whether a qualified path is std's, the prelude's included.
pub(crate) fn is_std(path: &syn::Path) -> bool {
    path.leading_colon.is_none() || path.segments[0].ident == "std"
}

pub(crate) fn is_primitive(name: &str) -> bool {
    lists(PRIMITIVES, name)
}

/// The path below `std` of a name of the prelude.
pub(crate) fn in_prelude(name: &str) -> Option<Vec<String>> {
    let module = if name == "Vec" { "vec" } else { PRELUDE.iter().find(|(_, names)| lists(names, name))?.0 };
    Some(vec![module.to_owned(), name.to_owned()])
}

pub(super) fn is_in_glob(module: &[String], name: &str) -> bool {
    GLOBS.iter().any(|(known, names)| *known == module.join("::") && lists(names, name))
}

/// The one module by which a type that has several paths is written.
pub(super) fn usual_module(name: &str) -> Option<&'static str> {
    let collections = GLOBS.iter().find(|(module, names)| *module == "collections" && lists(names, name));
    collections.map(|(module, _)| *module).or(is_primitive(name).then_some("primitive"))
}

/// Whether this is one of the traits that are commonly used as objects.
pub(super) fn is_trait(path: &[String]) -> bool {
    let is_error = path == ["error", "Error"];
    is_error
        || path.last().is_some_and(|name| lists("Any BufRead Debug Display Fn FnMut FnOnce Iterator Read Write", name))
}

/// The type behind the commonest of std's aliases.
pub(super) fn expand_alias(path: &[String], arguments: &syn::PathArguments) -> Option<syn::Type> {
    let first = if let syn::PathArguments::AngleBracketed(list) = arguments { list.args.first() } else { None };
    let [module, name] = path else { return None };
    Some(match (&**module, &**name, name.strip_prefix("NonZero")) {
        ("io", "Result", _) => syn::parse_quote!(Result<#first, ::std::io::Error>),
        ("fmt", "Result", _) => syn::parse_quote!(Result<(), ::std::fmt::Error>),
        ("num", _, Some(integer)) if !integer.is_empty() => {
            let integer = quote::format_ident!("{}", integer.to_lowercase());
            syn::parse_quote!(::std::num::NonZero<#integer>)
        }
        _ => return None,
    })
}
