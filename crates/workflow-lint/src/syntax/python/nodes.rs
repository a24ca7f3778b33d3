//! Calls, imports, strings and scopes, read from syntax nodes.

use super::Node;

pub(crate) trait NodeExt<'a> {
    fn is(&self, kind: &str) -> bool;
    /// Counted from 1.
    fn line(&self) -> usize;
    /// The parent, if it is of this kind and holds this node in this field.
    fn as_field(&self, kind: &str, field: &str) -> Option<Node<'a>>;
    /// What a pair of parentheses holds. Also what follows the star of `[*a.b()]`, which the grammar binds to `a`.
    fn unwrapped(&self) -> Option<Node<'a>>;
    /// The expression inside any parentheses.
    fn bare(&self) -> Node<'a>;
    /// The name, if this is a plain variable.
    fn variable(&self) -> Option<String>;
    /// The text of a string that is not bytes, with `{}` for an f-string's fields. Escapes stay as written.
    fn string_text(&self) -> Option<String>;
    /// The text of a string that is neither bytes nor an f-string.
    fn string_literal(&self) -> Option<String>;
    /// Whether an identifier is part of an expression, and not of an import or a signature.
    fn is_use(&self) -> bool;
    /// Whether an identifier is a variable in an expression, and not the name of an attribute.
    fn is_variable_use(&self) -> bool;
    /// Whether an expression is assigned to or deleted, and so is not read.
    fn is_target(&self) -> bool;
    /// Whether an expression is a statement by itself, awaited or not, so that its value is lost.
    fn is_statement(&self) -> bool;
    /// Whether an expression or an assignment is a statement of the module, or the value that one assigns.
    fn is_top_level(&self) -> bool;
    /// The name of a variable, or the last attribute of a chain.
    fn last_name(&self) -> Option<String>;
    /// The value, if this identifier is the only target of an assignment.
    fn assigned_value(&self) -> Option<Node<'a>>;
    /// The nearest ancestor of one of these kinds.
    fn enclosing(&self, kinds: &[&str]) -> Option<Node<'a>>;
}

impl<'a> NodeExt<'a> for Node<'a> {
    fn is(&self, kind: &str) -> bool {
        self.kind() == kind
    }

    fn line(&self) -> usize {
        let start = self.range().start;
        self.start_pos().line() + 1 + self.lang().joins.partition_point(|&join| join < start)
    }

    fn as_field(&self, kind: &str, field: &str) -> Option<Node<'a>> {
        let parent = self.parent().filter(|parent| parent.is(kind))?;
        (parent.field(field)?.node_id() == self.node_id()).then_some(parent)
    }

    fn unwrapped(&self) -> Option<Node<'a>> {
        let operands =
            [("call", "function"), ("attribute", "object"), ("subscript", "value"), ("binary_operator", "left")];
        let is_stray_star =
            || self.is("list_splat") && operands.iter().any(|(kind, field)| self.as_field(kind, field).is_some());
        (self.is("parenthesized_expression") || is_stray_star()).then(|| parts(self).into_iter().next())?
    }

    fn bare(&self) -> Node<'a> {
        std::iter::successors(self.unwrapped(), Node::unwrapped).last().unwrap_or_else(|| self.clone())
    }

    fn variable(&self) -> Option<String> {
        let node = self.bare();
        node.is("identifier").then(|| node.text().into_owned())
    }

    fn string_text(&self) -> Option<String> {
        let piece = |part: Node| match &*part.kind() {
            "string_start" if part.text().contains(['b', 'B']) => None,
            "string_content" => Some(part.text().into_owned()),
            "interpolation" => Some("{}".to_owned()),
            _ => Some(String::new()),
        };
        Some(pieces(self)).filter(|pieces| !pieces.is_empty())?.into_iter().map(piece).collect()
    }

    fn string_literal(&self) -> Option<String> {
        let opens_fields = |node: Node| node.is("string_start") && node.text().contains(['f', 'F', 't', 'T']);
        self.string_text().filter(|_| !self.dfs().any(opens_fields))
    }

    fn is_use(&self) -> bool {
        let declared_in = [
            "dotted_name",
            "aliased_import",
            "parameters",
            "lambda_parameters",
            "typed_parameter",
            "global_statement",
            "nonlocal_statement",
        ];
        self.parent().is_some_and(|parent| {
            !declared_in.contains(&&*parent.kind())
                && parent.field("name").is_none_or(|name| name.node_id() != self.node_id())
        })
    }

    fn is_variable_use(&self) -> bool {
        self.is("identifier") && self.is_use() && self.as_field("attribute", "attribute").is_none()
    }

    fn is_target(&self) -> bool {
        let Some(parent) = self.parent() else { return false };
        match &*parent.kind() {
            "delete_statement" | "as_pattern_target" => true,
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                self.as_field(&parent.kind(), "left").is_some()
            }
            "named_expression" => self.as_field("named_expression", "name").is_some(),
            "pattern_list"
            | "tuple_pattern"
            | "list_pattern"
            | "list_splat_pattern"
            | "expression_list"
            | "tuple"
            | "list"
            | "parenthesized_expression" => parent.is_target(),
            _ => false,
        }
    }

    fn is_statement(&self) -> bool {
        let Some(parent) = self.parent() else { return false };
        match &*parent.kind() {
            "await" | "parenthesized_expression" => parent.is_statement(),
            "expression_statement" => parent.children().all(|child| !child.is(",")),
            "block" | "module" => true,
            _ => false,
        }
    }

    fn is_top_level(&self) -> bool {
        let around = ["parenthesized_expression", "assignment", "expression_statement", "module"];
        self.ancestors().all(|ancestor| around.contains(&&*ancestor.kind()))
    }

    fn last_name(&self) -> Option<String> {
        let node = self.bare();
        node.field("attribute").unwrap_or(node).variable()
    }

    fn assigned_value(&self) -> Option<Node<'a>> {
        let assignment = self.as_field("assignment", "left")?;
        let is_chained = assignment.as_field("assignment", "right").is_some();
        assignment.field("right").filter(|value| !is_chained && !value.is("assignment"))
    }

    fn enclosing(&self, kinds: &[&str]) -> Option<Node<'a>> {
        self.ancestors().find(|ancestor| kinds.contains(&&*ancestor.kind()))
    }
}

/// The named children, without comments.
pub(crate) fn parts<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    node.children().filter(|child| child.is_named() && !child.is_extra()).collect()
}

/// The quotes, texts and fields of a string, even one that is written as several. Any other node has none.
pub(crate) fn pieces<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    let node = node.bare();
    match &*node.kind() {
        "string" => parts(&node),
        "concatenated_string" => parts(&node).iter().flat_map(parts).collect(),
        _ => Vec::new(),
    }
}

/// What an assignment assigns. In `a = b = c`, both names get `c`.
pub(crate) fn final_value<'a>(assignment: &Node<'a>) -> Option<Node<'a>> {
    let mut values = std::iter::successors(assignment.field("right"), |value| value.field("right"));
    values.find(|value| !value.is("assignment")).map(|value| value.bare())
}

pub(crate) struct Call<'a> {
    pub(crate) node: Node<'a>,
    /// The function's or method's own name.
    pub(crate) name: String,
    /// What a method is called on.
    pub(crate) receiver: Option<Node<'a>>,
}

impl<'a> Call<'a> {
    /// The node as a call of a named function or method.
    pub(crate) fn of(node: &Node<'a>) -> Option<Self> {
        let node = Some(node.bare()).filter(|node| node.is("call"))?;
        let callee = node.field("function")?.bare();
        let (name, receiver) = if callee.is("attribute") {
            (callee.field("attribute")?.variable()?, callee.field("object").map(|o| o.bare()))
        } else {
            (callee.variable()?, None)
        };
        Some(Self { node, name, receiver })
    }

    pub(super) fn named_by(identifier: &Node<'a>) -> Option<Self> {
        let mut callee = identifier.as_field("attribute", "attribute").unwrap_or_else(|| identifier.clone());
        while let Some(wrapper) = callee.parent().filter(|parent| parent.unwrapped().is_some()) {
            callee = wrapper;
        }
        Self::of(&callee.as_field("call", "function")?)
    }

    pub(crate) fn positional(&self) -> Vec<Node<'a>> {
        let mut arguments = self.arguments();
        arguments.retain(|node| !node.is("keyword_argument") && !node.is("dictionary_splat"));
        arguments
    }

    pub(crate) fn keyword(&self, name: &str) -> Option<Node<'a>> {
        self.keywords().into_iter().find(|(keyword, _)| keyword == name).map(|(_, value)| value.bare())
    }

    /// The name and value of each argument that has a keyword.
    pub(crate) fn keywords(&self) -> Vec<(String, Node<'a>)> {
        let keywords = self.arguments().into_iter().filter(|argument| argument.is("keyword_argument"));
        keywords.filter_map(|argument| Some((argument.field("name")?.variable()?, argument.field("value")?))).collect()
    }

    /// The value of each argument, with or without a keyword.
    pub(crate) fn values(&self) -> Vec<Node<'a>> {
        let value = |argument: Node<'a>| {
            argument.field("value").filter(|_| argument.is("keyword_argument")).unwrap_or(argument)
        };
        self.arguments().into_iter().map(value).collect()
    }

    fn arguments(&self) -> Vec<Node<'a>> {
        match self.node.field("arguments") {
            Some(list) if list.is("argument_list") => parts(&list),
            lone_generator => lone_generator.into_iter().collect(),
        }
    }
}

/// `import module`, or `from module import name`.
pub(crate) struct Import<'a> {
    pub(crate) statement: Node<'a>,
    /// A relative module keeps its dots.
    pub(crate) module: String,
    pub(crate) name: Option<String>,
    pub(crate) alias: Option<String>,
}

impl<'a> Import<'a> {
    pub(super) fn all_in(statement: Node<'a>) -> Vec<Self> {
        let spelling = |node: Node| node.text().split_whitespace().collect::<String>();
        let from = statement.field("module_name").map(spelling);
        if from.is_none() && !statement.is("import_statement") {
            return Vec::new();
        }
        let entry = |item: Node<'a>| {
            let alias = item.field("alias").map(spelling);
            let imported = spelling(item.field("name").unwrap_or(item));
            let (module, name) = match from.clone() {
                Some(module) => (module, Some(imported)),
                None => (imported, None),
            };
            Self { statement: statement.clone(), module, name, alias }
        };
        parts(&statement).into_iter().skip(usize::from(from.is_some())).map(entry).collect()
    }

    /// The name that the import binds, and the dotted path that this name stands for.
    pub(crate) fn binding(&self) -> (String, String) {
        match (&self.name, &self.alias) {
            (Some(name), alias) => (alias.as_ref().unwrap_or(name).clone(), format!("{}.{name}", self.module)),
            (None, Some(alias)) => (alias.clone(), self.module.clone()),
            (None, None) => {
                let package = self.module.split('.').next().unwrap_or_default();
                (package.to_owned(), package.to_owned())
            }
        }
    }

    /// Whether the module is `package` or one below it.
    pub(crate) fn is_under(&self, package: &str) -> bool {
        self.module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}
