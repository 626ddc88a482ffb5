//! A lexer with one function for each state. A change of state is a tail call.

use tco::tco;

#[derive(Debug)]
enum Token<'a> {
    Number(u64),
    Word(&'a str),
    Text(&'a str),
}

type Lexed<'a> = Result<Vec<Token<'a>>, String>;

#[tco]
fn between<'a>(rest: &'a str, tokens: Vec<Token<'a>>) -> Lexed<'a> {
    match rest.chars().next() {
        None => Ok(tokens),
        Some(' ' | '\n') => between(&rest[1..], tokens),
        Some('0'..='9') => number(rest, 0, tokens),
        Some('a'..='z') => word(rest, 0, tokens),
        Some('"') => text(&rest[1..], tokens),
        Some(other) => Err(format!("unexpected {other:?}")),
    }
}

#[tco]
fn number<'a>(rest: &'a str, value: u64, mut tokens: Vec<Token<'a>>) -> Lexed<'a> {
    let Some(digit) = rest.chars().next().and_then(|c| c.to_digit(10)) else {
        tokens.push(Token::Number(value));
        return between(rest, tokens);
    };
    let value = value.checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
    number(&rest[1..], value.ok_or("number too large")?, tokens)
}

#[tco]
fn word<'a>(rest: &'a str, length: usize, mut tokens: Vec<Token<'a>>) -> Lexed<'a> {
    if rest.as_bytes().get(length).is_some_and(u8::is_ascii_lowercase) {
        return word(rest, length + 1, tokens);
    }
    tokens.push(Token::Word(&rest[..length]));
    between(&rest[length..], tokens)
}

#[tco]
fn text<'a>(rest: &'a str, mut tokens: Vec<Token<'a>>) -> Lexed<'a> {
    let (content, after) = rest.split_once('"').ok_or("unclosed quote")?;
    tokens.push(Token::Text(content));
    between(after, tokens)
}

fn main() -> Result<(), String> {
    let source = "print \"hello\" 42\n".repeat(500_000);
    let tokens = between(&source, Vec::new())?;
    if let [Token::Word(word), Token::Text(text), Token::Number(number), ..] = tokens[..] {
        println!("{} tokens, starting with {word}, {text} and {number}", tokens.len());
    }
    println!("{:?}", between("say \"oops", Vec::new()));
    Ok(())
}
