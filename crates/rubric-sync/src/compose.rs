//! `rubric-sync compose`: all that one reviewer gets.

use std::io::IsTerminal;
use std::process::ExitCode;

use rubric_core::{Error, Format, Side, Twins, Workspace, check, compose, nearest, passages};

use crate::console::{self, Console};
use crate::project::{require_config, twins_request};

pub(crate) fn run(workspace: &Workspace, name: &str, side: Side, console: Console) -> Result<ExitCode, Error> {
    let (config, tree, name) = (require_config(workspace)?, workspace.tree(), name.trim_start_matches('@'));
    let names = || config.twins().iter().map(Twins::name);
    if !names().any(|entry| Some(entry) == name.split('/').next()) {
        let hint = nearest(name, names()).map(|closest| format!("; did you mean `{closest}`?")).unwrap_or_default();
        return Err(Error::Usage(format!("no [[twins]] entry is named `{name}`{hint}")));
    }
    let unread: Vec<_> =
        passages(&config, tree, &format!("@{name}").parse()?).into_iter().filter_map(Result::err).collect();
    if !unread.is_empty() {
        return Ok(console.report(unread, tree));
    }
    let outcome = check(&config, tree, None, &twins_request());
    let Some(pair) = outcome.pairs.iter().find(|pair| pair.name() == name) else {
        return Err(Error::Usage(format!("`{name}` is a pattern; name one of its pairs, as `{name}/<name>`")));
    };
    let (prompt, findings) = compose(pair, side);
    let Some(prompt) = prompt else { return Ok(console.report(findings, tree)) };
    if !findings.is_empty() {
        Console::new(Format::for_stderr()).report(findings, tree);
    }
    // A model must get the text as it is written.
    console::print(&if std::io::stdout().is_terminal() { console::inert(&prompt) } else { prompt })?;
    Ok(ExitCode::SUCCESS)
}
