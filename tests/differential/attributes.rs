//! Attributes beside `#[tco]`, which must mean what they mean without it.

use fastrand::Rng;

use crate::program::{Variant, pick};

const HARMLESS: [&str; 9] = [
    "#[inline]\n",
    "#[inline(always)]\n",
    "#[inline(never)]\n",
    "#[cold]\n",
    "#[allow(unused_variables)]\n",
    "#[warn(unreachable_code)]\n",
    "#[deny(non_snake_case)]\n",
    "#[forbid(non_camel_case_types)]\n",
    "#[cfg(all())]\n",
];

/// Where a function has `#[track_caller]`.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracking {
    Nowhere,
    OnFunction,
}

impl Tracking {
    pub fn attribute(self, variant: Variant) -> &'static str {
        if self == Tracking::OnFunction && variant.tracks_callers() {
            "#[track_caller]\n"
        } else {
            ""
        }
    }
}

/// Puts `required` in a random order, with a few more among them.
pub fn on_function(rng: &mut Rng, required: &[&str]) -> String {
    let mut attributes = required.to_vec();
    for _ in 0..rng.u8(..3) {
        let extra = pick(rng, &HARMLESS);
        let is_inline = |attribute: &&str| attribute.starts_with("#[inline");
        if !(is_inline(&extra) && attributes.iter().any(is_inline)) {
            attributes.push(extra);
        }
    }
    rng.shuffle(&mut attributes);
    attributes.concat()
}

/// Sometimes adds a parameter that `cfg` removes, or a `cfg` that keeps one.
pub fn on_parameters(rng: &mut Rng, parameters: &mut Vec<String>) {
    let at = usize::from(rng.u8(..=parameters.len() as u8));
    match (rng.u8(..8), parameters.get_mut(at)) {
        (0, _) => parameters.insert(at, "#[cfg(any())] absent: Undefined".to_owned()),
        (1, Some(parameter)) => parameter.insert_str(0, "#[cfg(all())] "),
        _ => {}
    }
}
