//! A recursive-descent parser for a JSON-like language, which survives a million nested brackets.

use tco::tco;

/// Children are indices into the parser's list, so that a deep document drops safely on wasm too.
#[derive(Debug)]
enum Value<'a> {
    Number(f64),
    Text(&'a str),
    Array(Vec<usize>),
    Object(Vec<(&'a str, usize)>),
}

struct Parser<'a> {
    rest: &'a str,
    values: Vec<Value<'a>>,
}

#[tco(deep)]
impl<'a> Parser<'a> {
    fn value(&mut self) -> Result<usize, String> {
        let value = if self.eat('[') {
            Value::Array(self.array()?)
        } else if self.eat('{') {
            Value::Object(self.object()?)
        } else if self.rest.starts_with('"') {
            Value::Text(self.text()?)
        } else {
            Value::Number(self.number()?)
        };
        self.values.push(value);
        Ok(self.values.len() - 1)
    }

    fn array(&mut self) -> Result<Vec<usize>, String> {
        let mut items = Vec::new();
        while !self.eat(']') {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(self.value()?);
        }
        Ok(items)
    }

    fn object(&mut self) -> Result<Vec<(&'a str, usize)>, String> {
        let mut members = Vec::new();
        while !self.eat('}') {
            if !members.is_empty() {
                self.expect(',')?;
            }
            let key = self.text()?;
            self.expect(':')?;
            members.push((key, self.value()?));
        }
        Ok(members)
    }

    fn text(&mut self) -> Result<&'a str, String> {
        self.expect('"')?;
        let (text, rest) = self.rest.split_once('"').ok_or("unclosed quote")?;
        self.rest = rest;
        Ok(text)
    }

    fn number(&mut self) -> Result<f64, String> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        digits.parse().map_err(|_| format!("expected a value, {} bytes from the end", rest.len()))
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, wanted: char) -> Result<(), String> {
        self.eat(wanted).then_some(()).ok_or_else(|| format!("expected {wanted}"))
    }
}

#[tco(deep)]
fn render(values: &[Value], at: usize, out: &mut String) {
    match &values[at] {
        Value::Number(number) => *out += &number.to_string(),
        Value::Text(text) => *out += &format!("\"{text}\""),
        Value::Array(items) => {
            out.push('[');
            for (index, &item) in items.iter().enumerate() {
                *out += if index == 0 { "" } else { "," };
                render(values, item, out);
            }
            out.push(']');
        }
        Value::Object(members) => {
            out.push('{');
            for (index, &(key, item)) in members.iter().enumerate() {
                *out += &format!("{}\"{key}\":", if index == 0 { "" } else { "," });
                render(values, item, out);
            }
            out.push('}');
        }
    }
}

fn reformat(source: &str) -> Result<String, String> {
    let mut parser = Parser { rest: source, values: Vec::new() };
    let (root, mut out) = (parser.value()?, String::new());
    render(&parser.values, root, &mut out);
    Ok(out)
}

fn main() -> Result<(), String> {
    println!("{}", reformat(r#"{ "name": "tco", "depths": [1, [2.5]] }"#)?);
    let nested = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    println!("a million brackets come back unchanged: {}", reformat(&nested)? == nested);
    println!("{:?}", reformat(&nested[..1_000_000]));
    Ok(())
}
