//! Finds the scripts that a hook's shell command runs.

use crate::syntax::text::file_name;

const KEYWORDS: [&str; 6] = ["if", "then", "else", "do", "!", "{"];
/// What a command writes to find the project's folder without a variable.
const GIT_ROOT: &str = "$(git rev-parse --show-toplevel)";

/// The words that have a meaning in a command.
pub(super) struct Words<'a> {
    pub(super) runners: &'a [String],
    /// The variables that hold the project's folder.
    pub(super) project: &'a [String],
    /// The variables that hold the plugin's folder.
    pub(super) plugin: &'a [String],
}

pub(super) struct Script {
    pub(super) path: String,
    pub(super) start: Start,
    /// The program that is given the script, unless the script runs by itself.
    pub(super) runner: Option<String>,
}

/// The folder that a script's path starts at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Project,
    Plugin,
}

impl Words<'_> {
    /// The scripts that `command` runs, directly or through a runner.
    /// A script that the command first tests for is optional, and is left out.
    pub(super) fn scripts(&self, command: &str) -> Vec<Script> {
        let variable = self.project.first().map(|name| format!("${{{name}}}")).unwrap_or_default();
        let commands = simple_commands(&command.replace(GIT_ROOT, &variable));
        let mut current = Some(Start::Project);
        let mut scripts = Vec::new();
        for words in &commands {
            let Some(index) = words.iter().position(|word| !self.leads_to_script(word)) else { continue };
            let program = words[index].as_str();
            if program == "cd" {
                let folder = words.get(index + 1).map(|to| format!("{}/", to.trim_end_matches('/')));
                current = match folder.as_deref().and_then(|folder| self.anchored(folder)) {
                    Some((start, "")) => Some(start),
                    _ => None,
                };
                continue;
            }
            let is_relative = program.contains('/') && !program.starts_with(['/', '~', '@']) && !program.contains(' ');
            let (start, path) = match (self.anchored(program), current) {
                (Some(anchored), _) => anchored,
                (None, Some(start)) if is_relative => (start, program),
                _ => continue,
            };
            if path.contains(['$', '*', '<', '>', '{', '%', ':', '\\', '`', ';', '(']) || is_tested(path, &commands) {
                continue;
            }
            let runner = words[..index].iter().rfind(|word| !word.starts_with('-'));
            scripts.push(Script {
                path: path.to_owned(),
                start,
                runner: runner.map(|word| file_name(word).to_owned()),
            });
        }
        scripts
    }

    /// The folder that a word starts at through a variable, and the rest of the word.
    fn anchored<'w>(&self, word: &'w str) -> Option<(Start, &'w str)> {
        let (variable, rest) = word.strip_prefix('$')?.split_once('/')?;
        let name = variable.trim_start_matches('{').split([':', '}']).next()?;
        if self.project.iter().any(|known| known == name) {
            return Some((Start::Project, rest));
        }
        if self.plugin.iter().any(|known| known == name) { Some((Start::Plugin, rest)) } else { None }
    }

    fn leads_to_script(&self, word: &str) -> bool {
        word.starts_with('-')
            || word.contains('=')
            || KEYWORDS.contains(&word)
            || self.runners.iter().any(|runner| runner == file_name(word))
    }
}

fn is_tested(path: &str, commands: &[Vec<String>]) -> bool {
    let tests = commands.iter().filter(|words| words.iter().any(|word| matches!(&**word, "[" | "[[" | "test")));
    tests.flatten().any(|word| word.ends_with(path))
}

/// The words of each simple command, without their quotes.
fn simple_commands(command: &str) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut chars = command.chars().chain(['\n']);
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => word.extend(chars.next()),
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) => quote = Some(c),
            (' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')', None) => {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                if !matches!(c, ' ' | '\t') {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(c),
        }
    }
    commands
}
