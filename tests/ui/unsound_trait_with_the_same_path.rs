// Both traits are named `crate::_::Pick`, so each method takes the bound's for itself.
const _: () = {
    trait Pick {
        fn elided(&self, other: &Self) -> &'static str;
        fn named(&self, other: &Self, seen: &mut Vec<&Self>);
    }

    use Pick as Outer;

    const _: () = {
        trait Pick {
            fn elided(&self, other: &Self) -> &str;
            fn named<'a>(&'a self, other: &Self, seen: &mut Vec<&'a Self>);
        }

        impl<T: Outer + std::ops::Deref<Target = str>> Pick for T {
            #[tco::tco]
            fn elided(&self, other: &Self) -> &str {
                if other.is_empty() { self } else { other.elided(other) }
            }

            #[tco::tco]
            fn named<'a>(&'a self, other: &Self, seen: &mut Vec<&'a Self>) {
                seen.push(self);
                other.named(other, seen)
            }
        }
    };
};

fn main() {}
