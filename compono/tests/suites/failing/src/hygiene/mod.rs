//! Expansions in hostile surroundings. The `minimal` suite compiles this too, in the older edition.

#![deny(warnings, missing_docs, unreachable_pub, unused_qualifications, unused_results, trivial_casts)]
#![deny(missing_debug_implementations, elided_lifetimes_in_paths, unused_lifetimes, single_use_lifetimes)]
#![deny(clippy::all, clippy::pedantic)]
#![forbid(unsafe_code)]

#[no_implicit_prelude]
mod no_prelude {
    ::core::include!("subject.rs");
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    struct Option;
    struct Result;
    struct Box;
    struct Vec;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct bool;
    struct usize;
    trait Send {}
    trait Sync {}
    trait Sized {}
    trait Clone {}
    trait Default {}
    trait Fn {}
    mod core {}
    mod std {}
    macro_rules! stringify {
        () => {};
    }
    macro_rules! module_path {
        () => {};
    }

    include!("subject.rs");
}

macro_rules! declares {
    ($name:ident, $field:ident: $ty:ty, $range:expr, $body:block) => {
        #[derive(::compono::Compose)]
        struct Declared {
            #[compono(range = $range)]
            $field: u8,
            #[compono(value = $field + 1)]
            next: u8,
            items: $ty,
        }

        #[::compono::double]
        trait Source {
            fn $name(&self, $field: $ty) -> $ty;
        }

        #[::compono::compose]
        fn $name($field: $ty, declared: Declared, source: SourceDouble) {
            source.on().$name().answers(|given| given);
            assert_eq!((source.$name($field).len(), declared.items.len(), declared.$field), (3, 3, 4));
            assert_eq!(declared.next, 5);
            $body
        }
    };
}

declares!(inside_macro_rules, given: Vec<Option<String>>, 4..5, {});
