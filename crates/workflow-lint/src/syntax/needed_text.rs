//! Text without which a regex cannot match. Looking for it is far quicker than running the regex.

use fancy_regex::{Expr, LookAround};
use regex_syntax::hir::{Hir, HirKind};

/// The longest text that every match of a linear regex holds. It may be empty.
pub(super) fn longest_literal(tree: &Hir) -> &[u8] {
    match tree.kind() {
        HirKind::Literal(literal) => &literal.0,
        HirKind::Capture(group) => longest_literal(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(longest_literal).max_by_key(|literal| literal.len()).unwrap_or(&[]),
        _ => &[],
    }
}

/// A text that a backtracking regex matches holds one of these. One that is empty is in every text.
pub(super) fn choices(expr: &Expr) -> Vec<String> {
    match expr {
        Expr::Literal { val, casei: false } => vec![val.clone()],
        Expr::Concat(parts) => rarest_choices(parts),
        Expr::Alt(branches) => branches.iter().flat_map(choices).collect(),
        Expr::Group(inner) => choices(inner),
        Expr::LookAround(inner, LookAround::LookAhead | LookAround::LookBehind)
        | Expr::Repeat { child: inner, lo: 1.., .. } => choices(inner),
        _ => vec![String::new()],
    }
}

/// Each part must match, so the choices of any one will do. Long ones rule out the most.
fn rarest_choices(parts: &[Expr]) -> Vec<String> {
    // The parser gives each character a part of its own.
    let mut run = String::new();
    let mut candidates = Vec::new();
    for part in parts {
        match part {
            Expr::Literal { val, casei: false } => run.push_str(val),
            other => candidates.extend([vec![std::mem::take(&mut run)], choices(other)]),
        }
    }
    let shortest = |texts: &Vec<String>| texts.iter().map(String::len).min();
    candidates.into_iter().fold(vec![run], |best, next| std::cmp::max_by_key(next, best, shortest))
}

#[cfg(test)]
mod tests {
    use fancy_regex::{Expr, Regex};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::choices;

    fn choices_of(regex: &str) -> Vec<String> {
        choices(&Expr::parse_tree(regex).unwrap().expr)
    }

    #[test]
    fn only_text_that_must_be_there_is_needed() {
        assert_eq!(choices_of(r"^(?=.*(?:--fast|\+quick))(?!slowly).*&"), ["--fast", "+quick"]);
        assert_eq!(choices_of(r"(?<!never )sudo(?: --login)?"), ["sudo"]);
        assert_eq!(choices_of(r"(?i)(?<!never )sudo"), [""]);
    }

    fn regex() -> impl Strategy<Value = String> {
        let shapes = ["@#", "@|#", "(@)#", "(?:@)?#", "(?:@)+#", "(?=@)#", "(?!@)#", "(?i:@)#", "(?<=ab)@", "(?<!b)@"];
        "[abB.]{0,3}".prop_recursive(4, 16, 2, move |inner| {
            (prop::sample::select(shapes.to_vec()), inner.clone(), inner)
                .prop_map(|(shape, first, second)| shape.replace('@', &first).replace('#', &second))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_text_that_matches_holds_a_choice(regex in regex(), texts in prop::collection::vec("[abAB]{0,6}", 20)) {
            let Ok(compiled) = Regex::new(&regex) else { return Ok(()) };
            let choices = choices_of(&regex);
            for text in texts.iter().filter(|text| compiled.is_match(text.as_str()).unwrap()) {
                prop_assert!(choices.iter().any(|choice| text.contains(choice)), "{text} lacks {choices:?}");
            }
        }
    }
}
