//! Random recursive types, each declared with and without the attribute.

use fastrand::Rng;

/// A field's type, and how to make a value: `@` is a child and `#` a number.
type Kind = (&'static str, &'static str);

const PLAIN: [Kind; 7] = [
    ("u8", "#"),
    ("String", "#.to_string()"),
    ("Mark", "Mark::new(#)"),
    ("Option<Mark>", "Some(Mark::new(#))"),
    ("(i8, bool)", "(-#, true)"),
    ("T", "Mark::new(#)"),
    ("PhantomData<T>", "PhantomData"),
];

/// Those that a struct can swap with.
const DIRECT: [Kind; 5] = [
    ("Vec<Self>", "vec![leaf(), @]"),
    ("Vec<Box<Self>>", "vec![Box::new(@), Box::new(leaf())]"),
    ("Option<Box<Self>>", "Some(Box::new(@))"),
    ("Option<Rc<Self>>", "Some(Rc::new(@))"),
    ("Option<Arc<Self>>", "Some(Arc::new(@))"),
];

const INDIRECT: [Kind; 4] = [
    ("Box<Self>", "Box::new(@)"),
    ("Rc<Self>", "Rc::new(@)"),
    ("Holder<Self>", "Holder(vec![@])"),
    ("BTreeMap<u8, Self>", "BTreeMap::from([(#, @)])"),
];

struct Variant {
    name: String,
    is_named: bool,
    fields: Vec<Kind>,
}

impl Variant {
    fn new(rng: &mut Rng, name: String, children: &[Kind], is_generic: bool) -> Self {
        let plain = &PLAIN[..if is_generic { 7 } else { 5 }];
        let mut fields: Vec<_> = (0..rng.usize(..3)).map(|_| *rng.choice(plain).unwrap()).collect();
        let count = if children.is_empty() { 0 } else { rng.usize(1..3) };
        fields.extend((0..count).map(|_| *rng.choice(children).unwrap()));
        Variant { name, is_named: rng.bool(), fields }
    }

    fn declaration(&self, rng: &mut Rng) -> String {
        let field = |(at, (ty, _)): (usize, &Kind)| {
            let attribute =
                *rng.choice(&["", "", "#[cfg(all())]", "#[serde(rename = \"x\")]"]).unwrap();
            match self.is_named {
                true => format!(
                    "#[cfg(any())] gone: Gone, {} r#f{at}: {ty},",
                    attribute.replace('x', &format!("x{at}"))
                ),
                false => format!("#[cfg(any())] Gone, {ty},"),
            }
        };
        let fields: String = self.fields.iter().enumerate().map(field).collect();
        if self.is_named { format!("{{ {fields} }}") } else { format!("({fields})") }
    }

    /// Its first child is `inner`. With none, its children are empty.
    fn value(&self, rng: &mut Rng, mut inner: Option<&str>) -> String {
        let is_leaf = inner.is_none();
        let field = |(at, (_, value)): (usize, &Kind)| {
            let value = match value.contains('@') {
                true if is_leaf => "Default::default()".to_owned(),
                true => value.replace('@', inner.take().unwrap_or("leaf()")),
                false => value.to_string(),
            };
            let value = value.replace('#', &rng.u8(..3).to_string());
            format!("{}{at}: {value},", if self.is_named { "f" } else { "" })
        };
        format!(
            "{} {{ {} }}",
            self.name,
            self.fields.iter().enumerate().map(field).collect::<String>()
        )
    }
}

pub fn module(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let is_generic = rng.bool();
    let (parameters, bounds, arguments) =
        if is_generic { ("<T>", "where T: Sized", "<Mark>") } else { ("", "", "") };
    let (declaration, leaf, branches) =
        if rng.bool() { of_enum(rng, is_generic) } else { of_struct(rng, is_generic) };
    let declaration = declaration.replace("GENERICS", parameters).replace("BOUNDS", bounds);
    let branch = |branch: &Variant| format!("|inner| {},", branch.value(rng, Some("inner")));
    let branches: String = branches.iter().map(branch).collect();
    let body = format!(
        "#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]\n\
         {declaration}\n\
         fn leaf() -> Tree{arguments} {{ {leaf} }}\n\
         pub fn report() -> Report {{ crate::observe::report(leaf, &[{branches}]) }}\n"
    );
    let imports = "use crate::observe::*;\nuse serde::{Deserialize, Serialize};\n\
        use std::{collections::BTreeMap, marker::PhantomData, rc::Rc, sync::Arc};\n";
    format!(
        "mod annotated {{\n{imports}#[tco::tco(grow)]\n{body}}}\nmod plain {{\n{imports}{body}}}\n\
         pub fn check() {{ crate::observe::compare(annotated::report, plain::report, {is_generic}) }}\n"
    )
}

/// The declaration, a value with no child, and the variants that have one.
type Definition = (String, String, Vec<Variant>);

fn of_enum(rng: &mut Rng, is_generic: bool) -> Definition {
    let children = [&DIRECT[..], &INDIRECT].concat();
    let mut variants: Vec<_> = (0..rng.usize(2..5))
        .map(|at| {
            Variant::new(
                rng,
                format!("Tree::V{at}"),
                if at == 0 { &[] } else { &children },
                is_generic,
            )
        })
        .collect();
    for variant in &mut variants {
        rng.shuffle(&mut variant.fields);
    }
    variants[0].fields.extend(is_generic.then_some(PLAIN[5]));
    let has_discriminants = rng.bool();
    let mut lines = vec![
        rng.choice(["Spare", "Spare(u8, String)", "Spare { all: Vec<Self> }"]).unwrap().to_owned(),
    ];
    lines.extend(
        variants
            .iter()
            .map(|variant| format!("{}{}", &variant.name[6..], variant.declaration(rng))),
    );
    rng.shuffle(&mut lines);
    for (at, line) in lines.iter_mut().enumerate().filter(|_| has_discriminants && rng.bool()) {
        *line += &format!(" = {}", 100 - 30 * (at as i32 + 1));
    }
    let repr = if has_discriminants { "#[repr(i8)]" } else { "" };
    let declaration = format!(
        "{repr} enum Tree GENERICS BOUNDS {{ #[cfg(any())] Gone(Gone), {} }}",
        lines.join(", ")
    );
    let leaf = variants.remove(0).value(rng, None);
    (declaration, leaf, variants)
}

fn of_struct(rng: &mut Rng, is_generic: bool) -> Definition {
    let mut only = Variant::new(rng, "Tree".to_owned(), &DIRECT, is_generic);
    only.fields.splice(..0, is_generic.then_some(PLAIN[5]));
    let fields = only.declaration(rng);
    let declaration = match only.is_named {
        true => format!("struct Tree GENERICS BOUNDS {fields}"),
        false => format!("struct Tree GENERICS {fields} BOUNDS;"),
    };
    (declaration, only.value(rng, None), vec![only])
}
