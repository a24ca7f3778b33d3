//! Readers of text, regexes, shell, YAML and Python. They know no rule.

mod needed_text;
pub(crate) mod pattern;
pub(crate) mod python;
pub(crate) mod shell;
pub(crate) mod text;
pub(crate) mod yaml;
