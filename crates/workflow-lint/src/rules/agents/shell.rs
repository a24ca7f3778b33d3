//! Finds the scripts that a hook's shell command runs.

const PROJECT_DIR: [&str; 2] = ["$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/"];
const KEYWORDS: [&str; 6] = ["if", "then", "else", "do", "!", "{"];

/// The root-relative paths that `command` runs, directly or through one of `runners`.
/// A script that the command first tests for is optional, and is left out.
pub(super) fn scripts(command: &str, runners: &[String]) -> Vec<String> {
    let commands = simple_commands(command);
    let is_tested = |path: &str| {
        let tests = commands.iter().filter(|words| words.iter().any(|word| matches!(&**word, "[" | "[[" | "test")));
        tests.flatten().any(|word| word.ends_with(path))
    };
    let mut at_root = true;
    let mut scripts = Vec::new();
    for words in &commands {
        let mut words = words.iter().map(String::as_str).skip_while(|word| leads_to_script(word, runners));
        let Some(program) = words.next() else { continue };
        if program == "cd" {
            at_root = words.next().is_some_and(|to| PROJECT_DIR.contains(&&*format!("{}/", to.trim_end_matches('/'))));
        }
        let anchored = PROJECT_DIR.iter().find_map(|dir| program.strip_prefix(dir));
        let is_relative = at_root && program.contains('/') && !program.starts_with(['/', '~', '@']);
        if let Some(path) = anchored.or(is_relative.then_some(program))
            && !path.contains(['$', '*', '<', '>', '{', '%', ':', '\\', '`', ';', '('])
            && (anchored.is_some() || !path.contains(' '))
            && !is_tested(path)
        {
            scripts.push(path.to_owned());
        }
    }
    scripts
}

fn leads_to_script(word: &str, runners: &[String]) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    word.starts_with('-')
        || word.contains('=')
        || KEYWORDS.contains(&word)
        || runners.iter().any(|runner| runner == name)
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
