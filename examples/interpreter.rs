//! A small Scheme. Its programs get proper tail calls, because the evaluator's own are eliminated.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use tco::tco;

#[derive(Debug)]
enum Expr {
    Number(i64),
    Symbol(String),
    List(Vec<Expr>),
}

#[derive(Clone)]
enum Value<'p> {
    Number(i64),
    Primitive(fn(i64, i64) -> Option<i64>),
    Lambda { parameters: &'p [Expr], body: &'p Expr, scope: Rc<Scope<'p>> },
}

#[derive(Default)]
struct Scope<'p> {
    variables: RefCell<HashMap<&'p str, Value<'p>>>,
    parent: Option<Rc<Scope<'p>>>,
}

type Outcome<'p> = Result<Value<'p>, String>;

impl<'p> Scope<'p> {
    // The borrow of `variables` may end before the parent is asked.
    #[tco(drop_early)]
    fn lookup(&self, name: &str) -> Outcome<'p> {
        match (self.variables.borrow().get(name), &self.parent) {
            (Some(value), _) => Ok(value.clone()),
            (None, Some(parent)) => parent.lookup(name),
            (None, None) => Err(format!("{name} is not defined")),
        }
    }
}

// `mixed`, because operands and conditions are evaluated by ordinary recursion. `drop_early`, because a
// scope that nothing else holds should end before the tail call.
#[tco(mixed, drop_early)]
mod evaluator {
    use super::{Expr, HashMap, Outcome, Rc, Scope, Value};

    pub fn eval<'p>(expr: &'p Expr, scope: Rc<Scope<'p>>) -> Outcome<'p> {
        let (head, rest) = match expr {
            Expr::Number(number) => return Ok(Value::Number(*number)),
            Expr::Symbol(name) => return scope.lookup(name),
            Expr::List(items) => items.split_first().ok_or("() is not an expression")?,
        };
        let keyword = if let Expr::Symbol(name) = head { name } else { "" };
        match (keyword, rest) {
            ("if", [condition, then, otherwise]) => match eval(condition, scope.clone())? {
                Value::Number(0) => eval(otherwise, scope),
                _ => eval(then, scope),
            },
            ("lambda", [Expr::List(parameters), body]) => {
                Ok(Value::Lambda { parameters, body, scope })
            }
            ("define", [Expr::Symbol(name), value]) => {
                let value = eval(value, scope.clone())?;
                scope.variables.borrow_mut().insert(name, value.clone());
                Ok(value)
            }
            ("begin", [effects @ .., last]) => {
                for effect in effects {
                    eval(effect, scope.clone())?;
                }
                eval(last, scope)
            }
            _ => {
                let arguments = rest.iter().map(|argument| eval(argument, scope.clone()));
                apply(eval(head, scope.clone())?, arguments.collect::<Result<_, _>>()?)
            }
        }
    }

    fn apply<'p>(function: Value<'p>, arguments: Vec<Value<'p>>) -> Outcome<'p> {
        match (function, &arguments[..]) {
            (Value::Primitive(run), &[Value::Number(a), Value::Number(b)]) => {
                Ok(Value::Number(run(a, b).ok_or("overflow")?))
            }
            (Value::Lambda { parameters, body, scope }, _)
                if parameters.len() == arguments.len() =>
            {
                let mut variables = HashMap::new();
                for (parameter, argument) in parameters.iter().zip(arguments) {
                    let Expr::Symbol(name) = parameter else {
                        return Err(format!("{parameter:?} is not a parameter name"));
                    };
                    variables.insert(name.as_str(), argument);
                }
                eval(body, Rc::new(Scope { variables: variables.into(), parent: Some(scope) }))
            }
            _ => Err("not a function, or the wrong arguments for it".into()),
        }
    }
}

/// Reads `source` as the body of one `begin`.
fn parse(source: &str) -> Result<Expr, String> {
    let mut open = Vec::new();
    let mut list = vec![Expr::Symbol("begin".into())];
    for token in source.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
        match token {
            "(" => open.push(std::mem::take(&mut list)),
            ")" => {
                let finished = std::mem::replace(&mut list, open.pop().ok_or("unexpected )")?);
                list.push(Expr::List(finished));
            }
            _ => list.push(token.parse().map_or_else(|_| Expr::Symbol(token.into()), Expr::Number)),
        }
    }
    if open.is_empty() { Ok(Expr::List(list)) } else { Err("missing )".into()) }
}

const PROGRAM: &str = "
    (define even? (lambda (n) (if (= n 0) 1 (odd? (- n 1)))))
    (define odd? (lambda (n) (if (= n 0) 0 (even? (- n 1)))))
    (define sum (lambda (n total) (if (= n 0) total (sum (- n 1) (+ total n)))))
    (if (even? 100000) (sum 100000 0) -1)";

fn main() -> Result<(), String> {
    let program = parse(PROGRAM)?;
    let globals = Scope::default();
    globals.variables.borrow_mut().extend([
        ("+", Value::Primitive(i64::checked_add)),
        ("-", Value::Primitive(i64::checked_sub)),
        ("=", Value::Primitive(|a, b| Some((a == b).into()))),
    ]);
    match evaluator::eval(&program, Rc::new(globals))? {
        Value::Number(number) => println!("{number}"),
        _ => println!("a function"),
    }
    Ok(())
}
