//! Quick fixes, and the answer "the same".

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rubric_core::{Answer, Error, Finding, LOCK_PATH, Request, check, rules};
use serde_json::{Value, json};

use super::diagnostics::cause_of;
use super::project::Project;
use super::protocol::Range;

/// The command that does what `rubric-sync accept --same` does. It takes a file's URI, a section's address, and the
/// state that it was offered for.
pub(super) const SAME: &str = "workflow-lint.same";

/// The hash of each file, by its path, so that many findings do not read one file again and again.
type Digests = HashMap<String, u64>;

/// The actions for the findings on some lines of a file.
pub(super) fn at(project: &Project, path: &str, range: &Range) -> Vec<Value> {
    let (mut actions, mut digests) = (Vec::new(), Digests::new());
    for finding in project.findings() {
        let mut spots = cause_of(&finding).map(|cause| &cause.location).into_iter().chain([&finding.location]);
        if spots.any(|spot| spot.path == path && project.range(spot).shares_a_line_with(range)) {
            actions.extend(quick_fix(&finding, project));
            actions.extend(answer(&finding, project, path, &mut digests));
        }
    }
    actions
}

fn quick_fix(finding: &Finding, project: &Project) -> Option<Value> {
    let fix = finding.fix()?;
    let edit = project.edit(fix).ok()??;
    let remark = if fix.is_safe() { "" } else { " (this can change what the prompt asks for)" };
    let title = format!("Fix {}{remark}", finding.rule);
    Some(json!({ "title": title, "kind": "quickfix", "isPreferred": fix.is_safe(), "edit": edit }))
}

fn answer(finding: &Finding, project: &Project, path: &str, digests: &mut Digests) -> Option<Value> {
    if finding.rule != rules::TWIN_BAR || finding.needs_reason().is_some() {
        return None;
    }
    let address = finding.place.as_ref()?;
    let title = format!("Both sides still ask for the same: accept `{address}`");
    let command = json!({ "title": title, "command": SAME, "arguments": [project.uri(path), address, state_of(finding, project, digests)] });
    Some(json!({ "title": title, "kind": "quickfix", "command": command }))
}

/// A hash of a finding and of the files that it is about.
fn state_of(finding: &Finding, project: &Project, digests: &mut Digests) -> String {
    let mut hasher = DefaultHasher::new();
    finding.message.hash(&mut hasher);
    for location in finding.related.iter().map(|related| &related.location).chain([&finding.location]) {
        let digest = digests.entry(location.path.clone()).or_insert_with(|| {
            let mut hasher = DefaultHasher::new();
            project.tree.file(&location.path).ok().as_ref().map(|file| file.text()).hash(&mut hasher);
            hasher.finish()
        });
        digest.hash(&mut hasher);
    }
    format!("{:x}", hasher.finish())
}

/// Records a section as the editor shows it. If that text is never saved, the gate reports the difference.
pub(super) fn accept_as_same(project: &Project, address: &str, offered: &str) -> Result<(), Error> {
    if project.is_unsaved(LOCK_PATH) {
        return Err(Error::Usage(format!("{LOCK_PATH} has unsaved changes; save it first")));
    }
    let _exclusive = project.workspace.exclusive()?;
    let is_as_offered =
        |it: &Finding| it.place.as_deref() == Some(address) && state_of(it, project, &mut Digests::new()) == offered;
    if !project.findings().iter().any(is_as_offered) {
        return Err(Error::Usage(format!("`{address}` has changed since this was offered; look at it again")));
    }
    let (config, lock) = (project.config()?, project.lock()?);
    let request = Request::default().only_pins([]);
    let before = check(&config, &project.tree, lock.as_ref(), &request);
    let found = before.sections_at(&address.parse()?, &project.tree)?;
    if let Some(why) = found.iter().find_map(|(_, section)| section.why_not_same()) {
        return Err(Error::Usage(format!("`{address}` cannot be accepted as the same: {why}")));
    }
    let request = found.iter().fold(request, |request, (_, section)| request.answering(section, Answer::Same(None)));
    let after = check(&config, &project.tree, lock.as_ref(), &request);
    after.lock.require_complete()?;
    let file = project.workspace.tree().file(LOCK_PATH)?;
    project.workspace.write(LOCK_PATH, &file.splice(0..file.text().len(), &after.lock.to_string()))
}
