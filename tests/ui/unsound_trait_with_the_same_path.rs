trait Second {
    type Type;
}

impl<A, B> Second for (A, B) {
    type Type = B;
}

type Static<T> = <(&'static T, T) as Second>::Type;

// Both traits are named `main::Pick`, so each method takes the bound's for itself.
fn main() {
    trait Pick {
        fn elided(&self, other: &Self) -> &'static str;
        fn named(&self, other: &Self, seen: &mut Vec<&Self>);
        fn bounded(&self, other: &Self) -> &'static str;
        fn implied(&self, other: &Self) -> &'static str;
        unsafe fn tracked(&self);
    }

    use Pick as Outer;

    {
        trait Pick {
            fn elided(&self, other: &Self) -> &str;
            fn named<'a>(&'a self, other: &Self, seen: &mut Vec<&'a Self>);
            fn bounded<'b, 'a: 'b>(&'a self, other: &Self) -> &'b str;
            fn implied(self: Static<&Self>, other: &Self) -> &'static str;
            fn tracked(&self);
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

            #[tco::tco]
            fn bounded<'b, 'a: 'b>(&'a self, other: &Self) -> &'b str {
                if other.is_empty() { self } else { other.bounded(other) }
            }

            #[tco::tco]
            fn implied(self: Static<&Self>, other: &Self) -> &'static str {
                if other.is_empty() { self } else { other.implied(other) }
            }

            #[tco::tco(grow)]
            #[track_caller]
            fn tracked(&self) {}
        }
    }
}
