//! Compares a query's syntax with a file's, through parentheses, commas and comments.

use ast_grep_core::matcher::PatternNode;
use ast_grep_core::meta_var::MetaVariable;

use super::{Node, NodeExt};

/// Tells whether the wildcard with this name may stand for a node.
pub(crate) type Allows<'q> = &'q dyn Fn(&str, &Node) -> bool;

/// One attempt to match a query at one node.
pub(super) struct Attempt<'q, 'a> {
    allows: Allows<'q>,
    /// What each named wildcard stands for so far.
    bound: Vec<(&'q str, Vec<Node<'a>>)>,
}

impl<'q, 'a> Attempt<'q, 'a> {
    pub(super) fn new(allows: Allows<'q>) -> Self {
        Self { allows, bound: Vec::new() }
    }

    pub(super) fn matches(&mut self, goal: &'q PatternNode, node: &Node<'a>) -> bool {
        let wanted = kind_of(goal);
        let mut node = node.clone();
        while let Some(inner) = node.unwrapped().filter(|_| wanted != Some(node.kind_id())) {
            node = inner;
        }
        match goal {
            PatternNode::MetaVar { meta_var: MetaVariable::Capture(_, true) | MetaVariable::Dropped(true) }
                if !node.is_named() =>
            {
                false
            }
            PatternNode::MetaVar { meta_var } => self.bind(meta_var, &[node]),
            PatternNode::Terminal { text, is_named, kind_id } => {
                *kind_id == node.kind_id() && (!is_named || *text == node.text())
            }
            PatternNode::Internal { kind_id, children } => {
                let goals: Vec<_> = children.iter().filter(|goal| !is_mark(goal, ",")).collect();
                match goals[..] {
                    [object, dot, run] if is_mark(dot, ".") && run_of(run).is_some() => self.begins(object, node),
                    // A sole generator argument shares its parentheses with the call.
                    [open, ref inside @ .., _]
                        if is_mark(open, "(")
                            && *kind_id != node.kind_id()
                            && node.is("generator_expression")
                            && node.as_field("call", "arguments").is_some() =>
                    {
                        !inside.is_empty() && self.match_all(inside, &[node])
                    }
                    _ if *kind_id != node.kind_id() => false,
                    _ => {
                        let nodes: Vec<_> = node.children().filter(|n| !n.is_extra() && !n.is(",")).collect();
                        self.match_all(&goals, &nodes)
                    }
                }
            }
        }
    }

    /// Whether the node is `object` with any number of attributes after it.
    fn begins(&mut self, object: &'q PatternNode, node: Node<'a>) -> bool {
        let shorter = |node: &Node<'a>| node.bare().field("object");
        std::iter::successors(Some(node), shorter).any(|node| self.or_undo(|this| this.matches(object, &node)))
    }

    /// The nodes may go on past the goals, as an `if` does with `else`.
    fn match_all(&mut self, goals: &[&'q PatternNode], nodes: &[Node<'a>]) -> bool {
        let Some((goal, later)) = goals.split_first() else { return true };
        if let Some(run) = run_of(goal) {
            let fewest = if later.is_empty() { nodes.len() } else { 0 };
            return (fewest..=nodes.len())
                .any(|end| self.or_undo(|this| this.bind(run, &nodes[..end]) && this.match_all(later, &nodes[end..])));
        }
        for (index, node) in nodes.iter().enumerate() {
            if self.or_undo(|this| this.matches(goal, node) && this.match_all(later, &nodes[index + 1..])) {
                return true;
            }
            // Only a keyword that the query leaves out, such as `async`, is passed over.
            if node.is_named() {
                break;
            }
        }
        false
    }

    /// A name that is used twice stands for the same code.
    fn bind(&mut self, wildcard: &'q MetaVariable, nodes: &[Node<'a>]) -> bool {
        let (MetaVariable::Capture(name, _) | MetaVariable::MultiCapture(name)) = wildcard else { return true };
        if !nodes.iter().all(|node| (self.allows)(name, node)) {
            return false;
        }
        match self.bound.iter().find(|(known, _)| known == name) {
            Some((_, earlier)) => tokens(earlier).eq(tokens(nodes)),
            None => {
                self.bound.push((name, nodes.to_vec()));
                true
            }
        }
    }

    fn or_undo(&mut self, attempt: impl FnOnce(&mut Self) -> bool) -> bool {
        let known = self.bound.len();
        let is_match = attempt(self);
        if !is_match {
            self.bound.truncate(known);
        }
        is_match
    }
}

/// `None` for a wildcard.
pub(super) fn kind_of(goal: &PatternNode) -> Option<u16> {
    match goal {
        PatternNode::Terminal { kind_id, .. } | PatternNode::Internal { kind_id, .. } => Some(*kind_id),
        PatternNode::MetaVar { .. } => None,
    }
}

fn run_of(goal: &PatternNode) -> Option<&MetaVariable> {
    match goal {
        PatternNode::MetaVar { meta_var: run @ (MetaVariable::Multiple | MetaVariable::MultiCapture(_)) } => Some(run),
        _ => None,
    }
}

fn is_mark(goal: &PatternNode, mark: &str) -> bool {
    matches!(goal, PatternNode::Terminal { text, is_named: false, .. } if text == mark)
}

fn tokens(nodes: &[Node]) -> impl Iterator<Item = String> {
    let leaves = nodes.iter().flat_map(Node::dfs).filter(|node| node.is_leaf() || node.is("string_content"));
    leaves.filter(|node| !node.is_extra()).map(|node| node.text().into_owned())
}
