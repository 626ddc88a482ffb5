use std::prelude::v1::Default as Debug;

#[tco::tco(grow)]
#[derive(Debug)]
struct Node(Vec<Node>);

mod with_a_default_for_serde {
    use std::prelude::v1::Debug as Default;

    #[tco::tco(grow)]
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Task {
        subtasks: Vec<Task>,
    }
}

fn main() {}
