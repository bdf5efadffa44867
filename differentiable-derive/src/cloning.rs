//! What the source file shows of the type's `Clone`. No token of the type does, and no trait.
//!
//! The shadow of a clone is a copy of the original's. The less that is sure to be right, the more
//! the runtime checks: see `engine/shadow/digest.rs`.

use crate::input::{Field, Input};
use crate::syntax;
use quote::ToTokens;
use syn::{Expr, Member, Stmt};

#[derive(Clone, Copy, PartialEq)]
pub enum Cloning {
    Derived,
    /// It is written by hand, and takes each field with a derivative from the same of `self`.
    FieldByField,
    /// The same, but it does something else with `self` first.
    AfterReading,
    Unknown,
}

impl Cloning {
    pub fn of(input: &Input) -> Self {
        let Some((before, after)) = text_around_the_derive() else { return Self::Unknown };
        let count = |text: &str| before.matches(text).count() + after.matches(text).count();
        // A field's `clone()` may then be a method of its own.
        let has_other_clone: bool = count("fn clone(") > count(" Clone for ");
        if derives_clone(&before, &after) {
            return Self::Derived;
        }
        let body: Option<syn::Block> = body_of_clone(&after, &input.item.ident.to_string());
        match body.as_ref().filter(|_| !has_other_clone).and_then(|it| it.stmts.split_last()) {
            Some((Stmt::Expr(result, None), earlier)) if copies(result, input) => {
                let mentions = |word: &str| earlier.iter().any(|it| compact(it).contains(word));
                match (mentions("return"), mentions("self")) {
                    (true, _) => Self::Unknown,
                    (_, true) => Self::AfterReading,
                    _ => Self::FieldByField,
                }
            }
            _ => Self::Unknown,
        }
    }
}

/// The file before and after the word `Differentiable`, without line comments.
fn text_around_the_derive() -> Option<(String, String)> {
    let span = proc_macro::Span::call_site();
    let text: String = std::fs::read_to_string(span.local_file()?).ok()?;
    let lines = text.split_inclusive('\n').take(span.line().checked_sub(1)?);
    let line: usize = lines.map(str::len).sum();
    let (column, _) = text[line..].char_indices().nth(span.column().checked_sub(1)?)?;
    let (before, after) = text.split_at(line + column);
    let code = |text: &str| -> String {
        text.lines().flat_map(|line| [line.split("//").next().unwrap_or(line), "\n"]).collect()
    };
    Some((code(before), code(after)))
}

fn derives_clone(before: &str, after: &str) -> bool {
    // A slash may end a block comment.
    let ends_item = |sign: char| "{};/".contains(sign);
    let earlier: Option<&str> = before.rsplit(ends_item).next();
    let attributes: String = earlier.into_iter().chain(after.split(ends_item).next()).collect();
    let mut lists = attributes.split("#[derive(").skip(1).filter_map(|it| it.split(')').next());
    lists.any(|list| list.split(',').any(|name| name.trim() == "Clone"))
}

/// That of the first impl after the type, unless another type of its name comes between.
fn body_of_clone(after: &str, name: &str) -> Option<syn::Block> {
    let mentions = |text: &str, word: &str| -> Vec<usize> {
        let phrase: String = format!("{word} {name}");
        let is_whole = |&at: &usize| {
            !text[at + phrase.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_')
        };
        text.match_indices(&phrase).map(|(at, _)| at).filter(is_whole).collect()
    };
    let (between, rest) = after.split_at(*mentions(after, " Clone for").first()?);
    let types: usize = mentions(between, "struct").len() + mentions(between, "enum").len();
    let may_be_off: bool = between.matches("/*").count() != between.matches("*/").count()
        || between.rsplit(['}', ';']).next()?.contains("cfg");
    if types != 1 || may_be_off {
        return None;
    }
    let (start, mut depth): (usize, isize) = (rest.find('{')?, 0);
    let length: usize = rest[start..].find(|sign: char| {
        depth += isize::from(sign == '{') - isize::from(sign == '}');
        depth == 0
    })?;
    // A `clone_from` beside it would be a second way to clone.
    syn::parse_str::<syn::ImplItemFn>(&rest[start + 1..start + length]).ok().map(|it| it.block)
}

fn copies(result: &Expr, input: &Input) -> bool {
    let is_owner = |path: &dyn ToTokens| {
        let path: String = compact(path);
        path == "Self" || input.item.ident == path
    };
    let value = |member: &Member| match (result, member) {
        (Expr::Struct(literal), _) if is_owner(&literal.path) => {
            literal.fields.iter().find(|it| it.member == *member).map(|it| &it.expr)
        }
        (Expr::Call(call), Member::Unnamed(at)) if is_owner(&call.func) => {
            call.args.iter().nth(at.index as usize)
        }
        _ => None,
    };
    let is_copied = |field: &Field| {
        let own: String = format!("self.{}", compact(&field.member));
        let by_path = ["Clone", "Rc", "Arc"].map(|owner| format!("{owner}::clone(&{own})"));
        let is_own =
            |it: String| it == own || it == format!("{own}.clone()") || by_path.contains(&it);
        syntax::is_discrete(&field.ty) || value(&field.member).is_some_and(|it| is_own(compact(it)))
    };
    compact(result) == "*self" || input.fields().all(is_copied)
}

fn compact(code: &dyn ToTokens) -> String {
    code.to_token_stream().to_string().replace(' ', "")
}
