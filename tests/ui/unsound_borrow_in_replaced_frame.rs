use tco_macros::tco_with_heap_frames as tco;

#[tco(deep)]
mod walk {
    pub fn start(n: u32) -> usize {
        let text = n.to_string();
        tco::tail!(length(n, &text))
    }

    fn length(n: u32, text: &str) -> usize {
        if n == 0 { start(1) } else { text.len() + start(n - 1) }
    }
}

fn main() {}
