//! Seeded properties: the default values keep their promises.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher, Hash};
use std::net::{IpAddr, SocketAddr};
use std::num::{NonZeroI64, NonZeroU8};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, RwLock};
use std::time::{Duration, SystemTime};

use compono::{Compose, Composer};

use crate::support::{samples, seeded};

fn count_distinct<T: Eq + Hash>(values: impl IntoIterator<Item = T>) -> usize {
    values.into_iter().collect::<HashSet<_>>().len()
}

#[test]
fn integers_are_positive_and_their_products_fit() {
    macro_rules! check {
        ($($int:ty: $most:expr),*) => {$(
            let all = seeded(1).create_many::<$int>(20_000);
            let (least, most) = (*all.iter().min().unwrap(), *all.iter().max().unwrap());
            assert_eq!((least, most), (1, $most), stringify!($int));
            assert!(most.checked_mul(most).is_some());
        )*};
    }
    check!(u8: 15, i8: 11, u16: 255, i16: 181, usize: 100);
    check!(u32: 10_000, i32: 10_000, u64: 10_000, i64: 10_000, u128: 10_000, i128: 10_000, isize: 10_000);
}

#[test]
fn wide_integers_do_not_repeat_until_their_range_is_used_up() {
    for seed in 0..5 {
        let c = seeded(seed);
        let mixed = (0..5_000).flat_map(|_| [u64::from(c.create::<u32>()), c.create::<u64>()]);
        assert_eq!(count_distinct(mixed), 10_000);
        assert_eq!(count_distinct(c.create_many::<usize>(100)), 100);
    }
}

#[test]
fn ids_never_repeat_and_are_spread_widely() {
    #[derive(Compose)]
    struct UserId(u64);
    #[derive(Compose)]
    struct Row {
        id: u64,
        parent_id: Option<i64>,
        user_id: UserId,
        shard_id: i32,
    }

    let rows: Vec<Row> = seeded(3).create_many(100_000);
    let wide: Vec<u64> = rows.iter().flat_map(|row| [row.id, row.parent_id.unwrap() as u64, row.user_id.0]).collect();
    assert!(wide.iter().all(|id| (1..1 << 53).contains(id)));
    assert_eq!(count_distinct(wide), 300_000);
    assert!(rows.iter().all(|row| row.shard_id > 0));
    assert_eq!(count_distinct(rows.iter().map(|row| row.shard_id)), 100_000);
    assert_eq!(count_distinct(samples::<Row>(20_000).map(|row| row.id)), 20_000, "parallel tests share tables");
}

#[test]
fn floats_survive_json() {
    for (wide, narrow) in samples::<(f64, f32)>(5_000) {
        assert!(wide > 0.0 && wide.is_finite() && narrow > 0.0 && narrow.is_finite());
        let text = serde_json::to_string(&(wide, narrow)).unwrap();
        assert_eq!(serde_json::from_str::<(f64, f32)>(&text).unwrap(), (wide, narrow));
    }
}

#[test]
fn strings_start_with_their_name_and_never_repeat() {
    #[derive(Compose)]
    struct Email(String);
    #[derive(Compose)]
    #[allow(non_snake_case)]
    struct Names {
        r#type: String,
        a_very_long_field_name: Option<Box<str>>,
        GrößeCm: String,
        email: Email,
        tags: Vec<String>,
    }

    let mut all = Vec::new();
    for names in seeded(4).create_many::<Names>(20_000) {
        let long = names.a_very_long_field_name.unwrap().into_string();
        assert!(names.r#type.starts_with("type_") && names.email.0.starts_with("email_"));
        assert!(long.starts_with("a_very_long_") && !long.starts_with("a_very_long_f"));
        all.extend([names.r#type, long, names.GrößeCm, names.email.0].into_iter().chain(names.tags));
    }
    assert!(all.iter().all(|text| text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))));
    assert_eq!(count_distinct(&all), all.len());
}

#[test]
fn booleans_and_variants_have_even_and_independent_odds() {
    #[derive(Compose, Clone, Copy)]
    enum Size {
        Small,
        Medium,
        Large,
    }
    #[derive(Compose)]
    struct Choices {
        a: bool,
        b: bool,
        size: Size,
    }

    let mut counts = [0; 12];
    for Choices { a, b, size } in samples(12_000) {
        counts[usize::from(a) * 6 + usize::from(b) * 3 + size as usize] += 1;
    }
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}

#[test]
fn collections_hold_three() {
    type OtherHasher = BuildHasherDefault<DefaultHasher>;
    for seed in 0..300 {
        let c = seeded(seed);
        let lengths = [
            c.create::<Vec<u8>>().len(),
            c.create::<VecDeque<u8>>().len(),
            c.create::<LinkedList<u8>>().len(),
            c.create::<BinaryHeap<u8>>().len(),
            c.create::<BTreeSet<i8>>().len(),
            c.create::<BTreeMap<char, u8>>().len(),
            c.create::<HashSet<u8, OtherHasher>>().len(),
            c.create::<HashMap<String, u8, OtherHasher>>().len(),
            c.create::<Box<[u8]>>().len(),
            c.create::<Arc<[String]>>().len(),
            c.create::<Cow<'static, [u8]>>().len(),
        ];
        assert_eq!(lengths, [3; 11]);
    }
}

#[test]
fn sets_widen_their_keys_and_hold_fewer_only_when_no_more_exist() {
    for seed in 0..20 {
        let c = Composer::builder().seed(seed).collection_size(300).build();
        assert_eq!(c.create::<BTreeSet<bool>>().len(), 2);
        assert_eq!(c.create::<BTreeSet<u8>>().len(), 256);
        assert_eq!(c.create::<BTreeSet<i16>>().len(), 300);
        assert_eq!(c.create::<HashMap<usize, ()>>().len(), 300);
        assert_eq!(c.create::<HashSet<char>>().len(), 300);
    }
    let c = Composer::builder().seed(1).collection_size(30_000).build();
    assert_eq!(c.create::<HashSet<u32>>().len(), 30_000);
}

#[test]
fn times_paths_and_addresses_are_harmless() {
    let year = |year: u64| SystemTime::UNIX_EPOCH + Duration::from_secs((year - 1970) * 31_556_952);
    for (time, duration, path, address) in samples::<(SystemTime, Duration, PathBuf, SocketAddr)>(2_000) {
        assert!((year(2019)..year(2026)).contains(&time));
        assert_eq!(time.duration_since(SystemTime::UNIX_EPOCH).unwrap().subsec_nanos() % 1_000_000, 0);
        assert!((1..1000).contains(&duration.as_millis()) && duration.subsec_nanos() % 1_000_000 == 0);
        assert!(path.is_relative());
        match address.ip() {
            IpAddr::V4(ip) => assert!(ip.is_documentation(), "{ip}"),
            IpAddr::V6(ip) => assert_eq!(ip.segments()[..2], [0x2001, 0xdb8]),
        }
    }
}

#[test]
fn ranges_are_never_empty() {
    for (open, closed) in samples::<(Range<u8>, RangeInclusive<u32>)>(2_000) {
        assert!(open.start < open.end && closed.start() < closed.end());
    }
}

#[test]
fn wrappers_hold_a_value_that_keeps_the_name() {
    #[derive(Compose)]
    struct Wrapped {
        option: Option<String>,
        result: Result<String, std::io::Error>,
        rc: Rc<str>,
        arc: Arc<Mutex<String>>,
        cow: Cow<'static, str>,
        path: Box<Path>,
        cell: RefCell<String>,
        once: OnceCell<String>,
        lock: RwLock<OnceLock<String>>,
        text: &'static str,
        numbers: (Cell<u8>, AtomicU32, NonZeroU8, NonZeroI64, [u16; 40]),
    }

    let w: Wrapped = seeded(5).create();
    let texts = [
        &*w.option.unwrap(),
        &w.result.unwrap(),
        &w.rc,
        &w.arc.lock().unwrap(),
        &w.cow,
        w.path.to_str().unwrap(),
        &w.cell.borrow(),
        w.once.get().unwrap(),
        w.lock.read().unwrap().get().unwrap(),
        w.text,
    ]
    .map(|text| text.split('_').next().unwrap().to_owned());
    assert_eq!(texts, ["option", "result", "rc", "arc", "cow", "path", "cell", "once", "lock", "text"]);
    assert!(w.numbers.0.get() > 0 && w.numbers.1.load(Relaxed) > 0);
}

#[test]
fn a_large_boxed_array_fits_a_tests_stack() {
    let (frame, buffer): (Box<[[u32; 320]; 240]>, Arc<[u8; 1 << 19]>) = seeded(1).create();
    assert!(frame[239][319] > 0 && buffer.iter().all(|byte| *byte > 0));
}
