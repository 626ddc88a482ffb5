use tco::tco;

#[tco(grow)]
enum NoPlaceholder<T> {
    Leaf(T),
    Pair(Box<Self>, Box<Self>),
}

#[tco(grow)]
struct Expr {
    notes: Vec<String>,
    kind: Kind,
}

enum Kind {
    Null,
    Not(Box<Expr>),
}

#[tco(grow)]
struct OnlyKnowsItsParent {
    parent: std::rc::Weak<OnlyKnowsItsParent>,
    kind: Kind,
}

#[tco(grow)]
union Bits {
    whole: u32,
}

#[tco]
struct NoOption(Vec<NoOption>);

#[derive(Clone)]
#[tco(grow, no_drop)]
struct DeriveAbove(Vec<DeriveAbove>);

#[tco(grow, no_drop)]
fn not_a_type() {}

#[tco(grow)]
#[derive(Clone, PartialEq)]
struct LacksATrait(Vec<LacksATrait>, Option<Kind>);

#[tco(grow)]
struct OwnDrop(Vec<OwnDrop>);

impl Drop for OwnDrop {
    fn drop(&mut self) {}
}

#[tco(grow)]
#[derive(Clone, Copy)]
struct MayBeCopy<T>(T);

#[tco(grow)]
#[derive(serde::Deserialize)]
#[serde(default = "Plan::scan")]
struct Plan {
    inputs: Vec<Plan>,
}

impl Plan {
    fn scan() -> Self {
        Plan { inputs: Vec::new() }
    }
}

fn main() {}
