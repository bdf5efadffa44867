//! What the program may mention at the point that is being written: a small borrow checker.

/// What may be done with a place. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    /// Anything that leaves each index in bounds.
    Write,
    Resize,
}

/// A variable, or any other text that is valid for a while, such as `*r`, `i + 1` or `break 'a`.
#[derive(Clone)]
pub struct Place {
    pub ty: String,
    pub text: String,
    pub access: Access,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub places: Vec<Place>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The variable that a place is part of.
pub fn root(place: &str) -> &str {
    words(place).next().unwrap_or_default()
}

impl Scope {
    pub fn declare(&mut self, ty: &str, text: &str, access: Access) {
        self.places.push(Place { ty: ty.to_owned(), text: text.to_owned(), access });
    }

    pub fn access_to(&self, text: &str) -> Access {
        let variable = self.places.iter().rfind(|place| root(&place.text) == root(text));
        variable.map_or(Access::None, |place| place.access)
    }

    pub fn candidates(&self, ty: &str, access: Access) -> Vec<&str> {
        let fitting = self.places.iter().filter(|place| place.ty == ty && place.access >= access);
        fitting.map(|place| place.text.as_str()).collect()
    }

    /// Allows no more than `access` to a variable. An `Action` needs all that it mentions.
    pub fn restrict(&mut self, variable: &str, access: Access) {
        self.restrict_where(access, |place| match place.ty.as_str() {
            "Action" => words(&place.text).any(|word| word == variable),
            _ => root(&place.text) == variable,
        });
    }

    pub fn restrict_where(&mut self, access: Access, applies: impl Fn(&Place) -> bool) {
        for place in self.places.iter_mut().filter(|place| applies(place)) {
            place.access = place.access.min(access);
        }
    }
}
