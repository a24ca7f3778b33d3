//! The issue numbers that an expression of one file can have in its text, and how they get there.

use std::collections::{BTreeSet, HashMap, HashSet};

use regex::regex;

use crate::syntax::python::{Call, Module, Node, NodeExt, final_value, parts, pieces};

/// How a number reaches an expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Route {
    Direct,
    /// It is used when another value is empty.
    Fallback,
    /// It is the default of the command-line option on this line.
    Default(usize),
}

pub(super) type Yields = BTreeSet<(u64, Route)>;

/// The names of one file that carry numbers.
#[derive(Default)]
pub(super) struct Carriers<'a> {
    imports: HashMap<String, u64>,
    constants: HashMap<String, BTreeSet<u64>>,
    options: HashMap<String, Yields>,
    /// By function and name, the values that are assigned to a variable, in order, with their lines.
    locals: HashMap<(usize, String), Vec<(usize, Node<'a>)>>,
}

/// The number of `issue12_fit`, as the name of a script or a module.
pub(super) fn own_number(name: &str) -> Option<u64> {
    regex!(r"^issue([0-9]+)_").captures(name)?[1].parse().ok()
}

pub(super) fn numbers_in(text: &str) -> impl Iterator<Item = u64> {
    regex!(r"(?-u:\b)issue([0-9]+)[_/]").captures_iter(text).filter_map(|found| found[1].parse().ok())
}

/// The expressions in the fields of an f-string.
pub(super) fn fields<'a>(string: &Node<'a>) -> Vec<Node<'a>> {
    pieces(string).iter().filter_map(|piece| piece.field("expression")).collect()
}

/// The two sides of `a or b`.
pub(super) fn sides_of_or<'a>(node: &Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    if !node.is("boolean_operator") || node.field("operator")?.text() != "or" {
        return None;
    }
    Some((node.field("left")?, node.field("right")?))
}

impl<'a> Carriers<'a> {
    pub(super) fn of(module: &'a Module) -> Self {
        let mut carriers = Self::default();
        for import in module.imports() {
            let (name, path) = import.binding();
            // The path ends with the module, or with a name from it.
            let segments = if import.name.is_some() { 2 } else { 1 };
            if let Some(number) = path.rsplit('.').take(segments).filter_map(own_number).last() {
                carriers.imports.insert(name, number);
            }
        }
        let mut locals: HashMap<_, Vec<_>> = HashMap::new();
        for assignment in module.root().dfs().filter(|node| node.is("assignment")) {
            let name = assignment.field("left").and_then(|left| left.variable());
            let Some((name, value)) = name.zip(final_value(&assignment)) else { continue };
            if let Some(function) = assignment.enclosing(&["function_definition"]) {
                locals.entry((function.node_id(), name)).or_default().push((assignment.line(), value));
            } else if assignment.is_top_level() {
                carriers.add_constant(name, &value);
            }
        }
        // The default of an option is read without options and local variables.
        let mut options: HashMap<String, Yields> = HashMap::new();
        for call in module.calls("add_argument").iter().filter(|call| call.receiver.is_some()) {
            let (Some(name), Some(default)) = (option_name(call), call.keyword("default")) else { continue };
            let route = Route::Default(call.node.line());
            options.entry(name).or_default().extend(by_route(carriers.yields(&default), route));
        }
        options.retain(|_, yields| !yields.is_empty());
        Self { options, locals, ..carriers }
    }

    pub(super) fn yields(&self, expression: &Node<'a>) -> Yields {
        self.follow(expression, &mut HashSet::new())
    }

    fn add_constant(&mut self, name: String, value: &Node<'a>) {
        if !["string", "concatenated_string", "binary_operator", "call"].contains(&&*value.kind()) {
            return;
        }
        let mut numbers = BTreeSet::new();
        for node in value.dfs() {
            if node.is_variable_use() {
                numbers.extend(self.numbers_of(&node.text()));
            } else if let Some(text) = node.string_text() {
                numbers.extend(numbers_in(&text));
            }
        }
        self.constants.insert(name, numbers);
    }

    /// The numbers of a constant or an import.
    fn numbers_of(&self, name: &str) -> Vec<u64> {
        self.constants.get(name).into_iter().flatten().chain(self.imports.get(name)).copied().collect()
    }

    /// `followed` holds the local variables that are being followed.
    fn follow(&self, expression: &Node<'a>, followed: &mut HashSet<String>) -> Yields {
        let node = expression.bare();
        if let Some(text) = node.string_text() {
            let mut yields: Yields = numbers_in(&text).map(|number| (number, Route::Direct)).collect();
            yields.extend(fields(&node).iter().flat_map(|field| self.follow(field, followed)));
            return yields;
        }
        if let Some((first, second)) = sides_of_or(&node) {
            let mut yields = self.follow(&first, followed);
            yields.extend(by_route(self.follow(&second, followed), Route::Fallback));
            return yields;
        }
        match &*node.kind() {
            "conditional_expression" => self.follow_choice(&node, followed),
            "identifier" => self.follow_variable(&node, followed),
            "attribute" => self.of_attribute(&node).unwrap_or_default(),
            _ => Yields::new(),
        }
    }

    fn follow_choice(&self, choice: &Node<'a>, followed: &mut HashSet<String>) -> Yields {
        let [first, condition, second] = &parts(choice)[..] else { return Yields::new() };
        let mut yields = self.follow(first, followed);
        let otherwise = self.follow(second, followed);
        let is_fallback = first.bare().text() == condition.bare().text();
        yields.extend(if is_fallback { by_route(otherwise, Route::Fallback) } else { otherwise });
        yields
    }

    fn follow_variable(&self, variable: &Node<'a>, followed: &mut HashSet<String>) -> Yields {
        let name = variable.text().into_owned();
        let numbers = self.numbers_of(&name);
        if !numbers.is_empty() {
            return numbers.into_iter().map(|number| (number, Route::Direct)).collect();
        }
        match self.last_value(variable) {
            Some(value) if followed.insert(name) => self.follow(value, followed),
            _ => Yields::new(),
        }
    }

    /// What the variable's function assigned to it last, on an earlier line.
    fn last_value(&self, variable: &Node<'a>) -> Option<&Node<'a>> {
        let function = variable.enclosing(&["function_definition"])?.node_id();
        let assignments = self.locals.get(&(function, variable.text().into_owned()))?;
        Some(&assignments.iter().rfind(|(line, _)| *line < variable.line())?.1)
    }

    fn of_attribute(&self, attribute: &Node) -> Option<Yields> {
        if let Some(yields) = self.options.get(&attribute.last_name()?) {
            return Some(yields.clone());
        }
        let number = self.imports.get(&attribute.field("object")?.variable()?)?;
        Some(Yields::from([(*number, Route::Direct)]))
    }
}

fn by_route(yields: Yields, route: Route) -> Yields {
    yields.into_iter().map(|(number, _)| (number, route)).collect()
}

/// The attribute under which `argparse` stores the option.
fn option_name(call: &Call) -> Option<String> {
    if let Some(name) = call.keyword("dest").and_then(|dest| dest.string_literal()) {
        return Some(name);
    }
    let flags = call.positional().into_iter().filter_map(|argument| argument.string_literal());
    let longest = flags.filter(|flag| flag.starts_with("--")).rev().max_by_key(String::len)?;
    Some(longest.trim_start_matches('-').replace('-', "_"))
}
