//! A glob may bring a function, and with it a macro whose name the prelude has too.

use crate::support::{DEEP, small_stack};
use tco::{tail, tco};

mod text {
    macro_rules! quoted {
        ($value:expr) => {
            std::format!("'{}'", $value)
        };
    }
    pub(crate) use quoted as format;

    pub fn format(value: impl std::fmt::Display) -> String {
        self::format!(value)
    }
}

#[test]
fn a_method_calls_a_plain_function_named_like_a_macro() {
    use text::*;

    struct Trimmer(char);

    #[tco]
    impl Trimmer {
        fn show(&self, text: &str) -> String {
            match text.strip_prefix(self.0) {
                Some(rest) => self.show(rest),
                None => format(text),
            }
        }
    }

    let padded = "0".repeat(DEEP as usize) + "42";
    assert_eq!(small_stack(|| Trimmer('0').show(&padded)), "'42'");
}

#[test]
fn a_group_calls_it_with_and_without_tail() {
    #[tco]
    mod show {
        use crate::glob_imports::text::*;

        pub fn either(marked: bool) -> String {
            if marked { tco::tail!(format(1)) } else { format(2) }
        }
    }

    assert_eq!([true, false].map(show::either), ["'1'", "'2'"]);
}

mod writer {
    #[tco::tco]
    pub fn write(out: &mut String, left: u32) -> usize {
        out.push('x');
        super::flush(out, left - 1)
    }
}

use writer::*;

#[tco]
fn flush(out: &mut String, left: u32) -> usize {
    match left {
        0 => out.len(),
        _ if left % 2 == 0 => write(out, left),
        _ => tail!(write(out, left)),
    }
}

#[test]
fn a_call_to_an_annotated_function_named_like_a_macro_is_eliminated() {
    assert_eq!(small_stack(|| flush(&mut String::new(), DEEP)), DEEP as usize);
}

#[test]
fn the_macro_of_the_prelude_still_works_beside_the_annotated_function() {
    use std::fmt::Write;

    let mut out = String::new();
    write!(out, "{DEEP}").unwrap();
    assert_eq!(write(&mut out, 1), DEEP.to_string().len() + 1);
}
