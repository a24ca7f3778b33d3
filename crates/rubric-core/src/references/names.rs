//! Finds where a text calls an agent or a skill by its name.

use memchr::memmem;

use crate::offsets::Span;
use crate::tools::PromptKind;

/// The key whose value is the agent to start.
const AGENT_KEY: &str = "subagent_type";
/// The same in a workflow's call of `agent(...)`. Other code has this key too.
const WORKFLOW_KEY: &str = "agentType";
/// How far that key may be from the start of its call, in bytes.
const LONGEST_CALL: usize = 400;
/// The words after a marked name, each with what they make of it.
const NOUNS: [(&str, PromptKind); 4] = [
    (" agent", PromptKind::Agent),
    (" subagent", PromptKind::Agent),
    (" sub-agent", PromptKind::Agent),
    (" skill", PromptKind::Skill),
];

/// One mention of an agent or a skill.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NameMention {
    /// What it names.
    pub kind: PromptKind,
    /// The name, with its plugin if it has one, as in `plugin:name`.
    pub span: Span,
    /// Whether it is written as a call, such as `subagent_type: "name"`, and not in a sentence.
    pub is_call: bool,
}

pub(super) fn names_in(text: &str) -> Vec<NameMention> {
    let mut found = Vec::new();
    // Every form holds one of these words, so the text is searched twice and not once for each form.
    for word in ["agent", "skill"] {
        for at in memmem::find_iter(text.as_bytes(), word) {
            let end_of = |form: &str| {
                let start = at.checked_sub(form.find(word)?)?;
                text.as_bytes()[start..].starts_with(form.as_bytes()).then_some(start + form.len())
            };
            let key_end = end_of(AGENT_KEY).or_else(|| end_of(WORKFLOW_KEY).filter(|_| is_in_call(text, at)));
            let called = key_end.and_then(|end| value_after(text, end)).or_else(|| name_from(text, end_of("@agent-")?));
            found.extend(called.map(|span| NameMention { kind: PromptKind::Agent, span, is_call: true }));
            for (noun, kind) in NOUNS {
                let end = end_of(noun).filter(|&end| !text[end..].starts_with(is_in_name));
                let span = end.and_then(|end| marked_name_before(text, end - noun.len()));
                found.extend(span.map(|span| NameMention { kind, span, is_call: false }));
            }
        }
    }
    found.sort_by_key(|mention| (mention.span.start, !mention.is_call));
    found.dedup_by_key(|mention| mention.span.start);
    found
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn is_in_call(text: &str, offset: usize) -> bool {
    let near = &text[text.ceil_char_boundary(offset.saturating_sub(LONGEST_CALL))..offset];
    near.rsplit_once("agent(").is_some_and(|(before, _)| !before.ends_with(|c| is_in_name(c) || c == '.'))
}

/// The name in `: "name"` or `=name`. Without quotes, only a name that ends the phrase is no word of a sentence.
fn value_after(text: &str, key_end: usize) -> Option<Span> {
    let rest = text[key_end..].trim_start_matches(['"', '\'', '`', '*', ' ']).strip_prefix([':', '='])?;
    let rest = rest.trim_start_matches(['*', ' ']);
    let value = rest.trim_start_matches(['"', '\'', '`']);
    let span = name_from(text, text.len() - value.len())?;
    let after = &text[span.end..];
    let is_whole = if value.len() < rest.len() {
        after.starts_with(['"', '\'', '`'])
    } else {
        after.is_empty()
            || after.starts_with(['\n', '`'])
            || text[span.clone()].contains('-') && after.starts_with([',', ')', ' '])
    };
    if is_whole { Some(span) } else { None }
}

fn name_from(text: &str, start: usize) -> Option<Span> {
    let rest = text[start..].trim_start_matches(|c| is_in_name(c) || c == ':');
    let name = text[start..text.len() - rest.len()].trim_end_matches(':');
    let is_name = name.starts_with(char::is_alphabetic) && !name.ends_with(['-', '_']);
    if is_name { Some(start..start + name.len()) } else { None }
}

/// The name in backticks or in bold that ends at an offset.
fn marked_name_before(text: &str, end: usize) -> Option<Span> {
    let mark = ["`", "**"].into_iter().find(|mark| text[..end].ends_with(mark))?;
    let inside = text[..end].trim_end_matches(['`', '*']);
    let before = inside.trim_end_matches(|c| is_in_name(c) || c == ':');
    let span = name_from(text, before.len())?;
    // Bold also stresses plain words.
    let is_marked = before.ends_with('`') || mark == "**" && before.ends_with(mark) && text[span.clone()].contains('-');
    if is_marked && span.end == inside.len() { Some(span) } else { None }
}
