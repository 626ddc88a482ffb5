//! What is observed of a random type.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

thread_local! {
    static MADE: Cell<u32> = const { Cell::new(0) };
    static DROPPED: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// Has a serial number, which its drop logs, and no `Default`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Mark(u8, u32);

impl Mark {
    pub fn new(value: u8) -> Self {
        Mark(value, MADE.replace(MADE.get() + 1))
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        DROPPED.with_borrow_mut(|log| log.push(self.1));
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Holder<T>(pub Vec<T>);

#[derive(Default)]
struct Written(Vec<Vec<u8>>);

impl Hasher for Written {
    fn write(&mut self, bytes: &[u8]) {
        self.0.push(bytes.to_vec());
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

pub struct Report {
    of_small_values: Vec<String>,
    /// Builds a chain of this length, uses it if asked to, and drops it. Gives the order of drops.
    chain: Box<dyn Fn(usize, bool) -> Vec<u32> + Send>,
}

pub fn report<T>(leaf: fn() -> T, branches: &[fn(T) -> T]) -> Report
where
    T: Clone + Debug + Ord + Hash + Serialize + DeserializeOwned + 'static,
{
    let branches = branches.to_vec();
    let build = move |first: usize, length| {
        MADE.set(0);
        branches.iter().cycle().skip(first).take(length).fold(leaf(), |inner, wrap| wrap(inner))
    };
    let values: Vec<_> = (0..9).map(|n| build(n % 3, n / 3)).collect();
    let describe = |value: &T| {
        let (mut hashed, json) = (Written::default(), serde_json::to_string(value).unwrap());
        value.hash(&mut hashed);
        let read: T = serde_json::from_str(&json).unwrap();
        let orders: Vec<_> = values
            .iter()
            .map(|other| (value == other, value.partial_cmp(other), value.cmp(other)))
            .collect();
        format!("{:?} {value:#03x?} {:?} {json} {read:?} {orders:?}", value.clone(), hashed.0)
    };
    let of_small_values = values.iter().map(describe).collect();
    let chain = Box::new(move |length, is_used| {
        let chain = build(0, length);
        if is_used {
            let copy = chain.clone();
            assert!(
                copy == chain && copy.cmp(&chain).is_eq() && copy.partial_cmp(&chain).is_some()
            );
            copy.hash(&mut Written::default());
            assert!(format!("{copy:?}").len() > length && serde_json::to_vec(&copy).is_ok());
        }
        DROPPED.take();
        drop(chain);
        DROPPED.take()
    });
    Report { of_small_values, chain }
}

pub fn compare(annotated: fn() -> Report, plain: fn() -> Report, is_generic: bool) {
    let (annotated, plain) = (annotated(), plain());
    assert_eq!(annotated.of_small_values, plain.of_small_values);

    let length = if tco::STACK_GROWS || !is_generic { 10_000 } else { 10 };
    let on_stack = |bytes, report: Report| {
        let thread = std::thread::Builder::new().stack_size(bytes);
        thread.spawn(move || (report.chain)(length, tco::STACK_GROWS)).unwrap().join().unwrap()
    };
    let (mut found, mut usual) = (on_stack(256 << 10, annotated), on_stack(256 << 20, plain));
    if !tco::STACK_GROWS {
        found.sort_unstable();
        usual.sort_unstable();
    }
    assert!(found == usual, "a deep value is dropped in another order");
}
