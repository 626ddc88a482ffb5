struct Text(String);

impl Text {
    #[tco::tco]
    fn into_length(self) -> usize {
        self.length()
    }

    #[tco::tco]
    pub fn length(&self) -> usize {
        self.0.len()
    }
}

fn main() {}
