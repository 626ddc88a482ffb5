struct Machine;

impl Machine {
    #[tco::tco]
    fn alone(&self, text: &str) -> Vec<String> {
        let length = text.;
        vec![length.to_string()]
    }
}

#[tco::tco]
impl Machine {
    fn member(&self, text: &str) {
        let _length = text.;
    }
}

fn main() {}
