//! Functions that `macro_rules!` writes, whose tokens differ in hygiene.

use tco::tco;

use crate::stacks::{DEPTH, plus_one, with_and_without_room};
use crate::support::small_thread;

#[test]
fn the_signature_and_the_body_may_be_fragments() {
    macro_rules! define {
        ($name:ident($($pattern:pat => $input:ty),*) -> $output:ty $body:block) => {
            #[tco(grow)]
            fn $name($($pattern: $input),*) -> $output $body
        };
    }
    define!(count(n => u32, (base, _) => (u32, u32)) -> u32 {
        if n == 0 { base } else { plus_one(count(n - 1, (base, 0))) }
    });
    assert_eq!(small_thread(|| count(DEPTH, (1, 2))), DEPTH + 1);
}

#[test]
fn a_macro_may_annotate_an_item_that_it_is_given() {
    macro_rules! protect {
        ($($item:item)*) => { $(#[tco(grow)] $item)* };
    }
    struct Counter(u32);
    impl Counter {
        protect! {
            fn count(&self, n: u32) -> u32 {
                if n == 0 { self.0 } else { plus_one(self.count(n - 1)) }
            }
            #[track_caller]
            fn tracked(&self, n: u32) -> u32 {
                if n == 0 { self.0 } else { plus_one(self.tracked(n - 1)) }
            }
        }
    }
    assert_eq!(small_thread(|| [Counter(0).count(DEPTH), Counter(0).tracked(DEPTH)]), [DEPTH; 2]);
}

#[test]
fn parameters_of_one_spelling_stay_apart() {
    macro_rules! define {
        ($theirs:ident) => {
            #[tco(grow)]
            fn difference(n: u32, $theirs: u32) -> u32 {
                n - $theirs
            }
        };
    }
    define!(n);
    with_and_without_room(|| assert_eq!(difference(5, 3), 2));
}

#[test]
fn a_macro_in_the_body_may_return() {
    macro_rules! ensure {
        ($condition:expr) => {
            if !$condition {
                return Err(stringify!($condition));
            }
        };
    }
    #[tco(grow)]
    fn halve(n: u32) -> Result<u32, &'static str> {
        ensure!(n > 1);
        Ok(n / 2)
    }
    with_and_without_room(|| assert_eq!([halve(4), halve(1)], [Ok(2), Err("n > 1")]));
}

#[test]
fn a_result_type_may_be_a_fragment_that_is_never_or_opaque() {
    macro_rules! define {
        ($name:ident -> $output:ty = $value:expr) => {
            #[tco(grow)]
            fn $name() -> $output {
                $value
            }
        };
    }
    define!(never -> ! = crate::support::fail());
    define!(trim -> impl Fn(&str) -> &str = |text| text.trim());
    with_and_without_room(|| {
        assert!(crate::support::fails(|| never()));
        assert_eq!(trim()(" a "), "a");
    });
}
