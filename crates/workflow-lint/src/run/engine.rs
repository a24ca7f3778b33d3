//! Runs rules over a tree, file by file, so that each file is parsed once and then let go.

use std::collections::BTreeMap;

use rubric_core::{Error, Finding, Level, Location, Pack};

use crate::config::Check;
use crate::rule::files::Tracked;
use crate::rule::findings::Hit;
use crate::rule::join::{Join, Joined};
use crate::rule::keys::invalid;
use crate::rule::notices::{CHECK_SKIPPED, LIMIT_EXCEEDED};
use crate::rule::threads::map_in_parallel;
use crate::rule::{Checked, Context, Findings, LintedFile};
use crate::syntax::pattern::{PatternError, any_match};

/// A check, and the files that it looks at in this run.
pub(crate) struct Job<'a> {
    pub(crate) check: &'a Check<'a>,
    /// `None` for every file of its `in`.
    pub(crate) only: Option<Vec<String>>,
}

/// The checks that looked at each file.
pub(crate) type Coverage<'a> = BTreeMap<String, Vec<&'a Check<'a>>>;

enum Task<'a> {
    Tree(&'a Check<'a>),
    /// All that a check does with a joined file.
    Joined(&'a Check<'a>, &'a Join, &'a Joined),
    File(&'a str, &'a [&'a Check<'a>]),
}

/// Gives the hits in order and without repeats. `edited` are the files that the run is kept to, if any.
pub(crate) fn run<'c>(
    jobs: &[Job<'c>],
    edited: &[&String],
    shared: &Context,
) -> Result<(Vec<Hit>, Coverage<'c>), Error> {
    // Checks with the same `join` share the joined text.
    let mut joins: Vec<(&Join, Option<Joined>)> = Vec::new();
    for join in jobs.iter().filter_map(|job| job.check.join.as_ref()) {
        if joins.iter().all(|(known, _)| *known != join) {
            joins.push((join, join.apply(shared)));
        }
    }
    let (mut hits, mut coverage, mut tasks) = (Vec::new(), Coverage::new(), Vec::new());
    for job @ Job { check, .. } in jobs {
        let context = &check.context(shared);
        let mut paths = paths_of(job, context, &mut hits);
        match joins.iter().find(|(join, _)| check.join.as_ref() == Some(join)) {
            Some((join, Some(joined))) => {
                if !context.has(&join.file) && check.entry.keys.get("in").is_some() {
                    let message = format!("`in` does not have {}, so its joined text is not checked", join.file);
                    hits.extend(idle_key(check, "join", message, "write the path as `in` has it"));
                }
                paths.retain(|path| *path != join.file);
                tasks.push(Task::Joined(check, join, joined));
            }
            Some((join, None)) => {
                let message =
                    format!("{} is missing or has no pointer that `join` fits, so no part was read", join.file);
                hits.extend(idle_key(check, "join", message, "correct its `file`, `pointer` or `parts`"));
                tasks.push(Task::Tree(check));
            }
            None => tasks.push(Task::Tree(check)),
        }
        for path in paths {
            coverage.entry(path).or_default().push(check);
        }
    }
    tasks.extend(coverage.iter().map(|(path, checks)| Task::File(path, checks)));
    for result in map_in_parallel(&tasks, |task| match *task {
        Task::Tree(check) => check_tree(check, shared),
        Task::Joined(check, join, joined) => check_joined(check, join, joined, edited, shared),
        Task::File(path, checks) => check_file(path, checks, shared),
    }) {
        hits.extend(result?);
    }
    for Job { check, .. } in jobs {
        hits.extend(collect(check, None, |out| check.rule.conclude(&check.context(shared), out))?);
    }
    fn key(hit: &Hit) -> (&Location, &str, &str) {
        (&hit.finding.location, &hit.finding.rule, &hit.finding.message)
    }
    hits.sort_by(|a, b| key(a).cmp(&key(b)));
    hits.dedup_by(|a, b| key(a) == key(b));
    Ok((hits, coverage))
}

/// The files that a job looks at. It adds to `hits` what kept it from looking at more.
fn paths_of(Job { check, only }: &Job, context: &Context, hits: &mut Vec<Hit>) -> Vec<String> {
    if check.files.tracked == Some(Tracked::Only)
        && let Err(error) = context.invocation.tracked()
    {
        let finding = Finding::new(check.id(), Location::new(".git", 1), format!("skipped, since {error}"));
        hits.push_mut(finding.into()).notice();
        return Vec::new();
    }
    if let Some(paths) = only {
        let Some(tracked) = context.tracked_files() else { return paths.clone() };
        return tracked.iter().filter(|path| paths.binary_search(path).is_ok()).cloned().collect();
    }
    let (paths, unreadable) = context.list();
    hits.extend(unreadable.into_iter().map(Hit::from));
    if paths.is_empty() {
        let message = format!("`in` matches no file, so the rule `{}` cannot fail", check.id());
        hits.extend(idle_key(check, "in", message, "correct the glob"));
    }
    paths
}

fn check_joined(
    check: &Check,
    join: &Join,
    joined: &Joined,
    edited: &[&String],
    shared: &Context,
) -> Result<Vec<Hit>, Error> {
    let in_joined = &Context { tree: &joined.tree, ..*shared };
    let mut hits = check_tree(check, in_joined)?;
    if check.context(shared).has(&join.file) {
        hits.extend(check_file(&join.file, &[check], in_joined)?);
    }
    let edited: Vec<_> =
        edited.iter().filter(|path| ***path == join.file || shared.covers(&join.parts, path)).collect();
    for hit in &mut hits {
        let is_about_joined_text = hit.finding.concerns(&join.file);
        joined.trace_back(hit);
        // An edit of one part can cause a finding in another, and `--files` must keep it.
        for &&path in &edited {
            if is_about_joined_text && !hit.finding.concerns(path) {
                hit.related(Location::new(path, 1), "this file is read as part of the same text");
            }
        }
    }
    hits.extend(joined.unreadable.iter().cloned().map(Hit::from));
    Ok(hits)
}

fn check_tree(check: &Check, shared: &Context) -> Result<Vec<Hit>, Error> {
    collect(check, None, |out| check.rule.check_tree(&check.context(shared), out))
}

fn check_file(path: &str, checks: &[&Check], shared: &Context) -> Result<Vec<Hit>, Error> {
    let source = match shared.tree.file(path) {
        Ok(file) => LintedFile::new(file),
        // The file may be deleted while the run goes on.
        Err(error) if error.is_missing() => return Ok(Vec::new()),
        Err(error) => return Ok(vec![error.finding().into()]),
    };
    let mut hits = Vec::new();
    for check in checks {
        hits.extend(collect(check, Some(path), |out| {
            if check.needs.is_empty() || any_match(&check.needs, source.text())? {
                check.rule.check_file(&source, &check.context(shared), out)?;
                source.report_unparsed(out);
            }
            Ok(())
        })?);
    }
    Ok(hits)
}

/// A regex that cannot be compiled is the config's fault. One that runs too long on a file is a
/// finding there, and the other files are still checked.
fn collect(check: &Check, path: Option<&str>, run: impl FnOnce(&mut Findings) -> Checked) -> Result<Vec<Hit>, Error> {
    let mut out = Findings { rule: check.id(), why: &check.why, level: check.level, hits: Vec::new() };
    if let Err(error) = run(&mut out) {
        let origin = check.entry.keys.locate_value(error.pattern());
        let PatternError::Backtracked(_) = error else { return Err(invalid(origin, error.to_string())) };
        let location = path.map_or(origin.clone(), |path| Location::new(path, 1));
        let message = format!("the rule `{}` could not finish: {error}", check.id());
        out.extend([
            Finding::new(LIMIT_EXCEEDED, location, message).with_help("simplify the regex, or exclude this file")
        ]);
    }
    Ok(out.hits)
}

/// A team's own key that leads to no file is most often misspelt. A pack's may just not apply.
fn idle_key(check: &Check, name: &str, message: String, help: &str) -> Option<Hit> {
    let key = check.entry.keys.get(name)?;
    if Pack::ALL.iter().any(|pack| pack.name() == key.location.path) {
        return None;
    }
    let finding = Finding::new(CHECK_SKIPPED, key.location.clone(), message).with_level(Level::Warning);
    Some(finding.with_help(help).into())
}
