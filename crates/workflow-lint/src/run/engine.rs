//! Runs rules over a tree, file by file, so that each file is parsed once and then let go.

use std::collections::BTreeMap;

use rubric_core::{Error, Finding, Level, Location, Pack, Tree};

use crate::config::Check;
use crate::rule::files::{Globs, Tracked};
use crate::rule::findings::{Findings, Hit};
use crate::rule::invocation::Invocation;
use crate::rule::join::{Join, Joined};
use crate::rule::keys::invalid;
use crate::rule::linted_file::LintedFile;
use crate::rule::notices::{CHECK_SKIPPED, LIMIT_EXCEEDED};
use crate::rule::threads::map_in_parallel;
use crate::rule::{Checked, Context};
use crate::run::focus::{Focus, Reach};
use crate::syntax::pattern::{PatternError, any_match};

/// What all the rules of a run share.
pub(crate) struct Engine<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) globs: &'a Globs<'a>,
    pub(crate) invocation: &'a Invocation,
    pub(crate) focus: Option<&'a Focus>,
}

/// A check, and the files that it looks at in this run.
pub(crate) struct Job<'a> {
    pub(crate) check: &'a Check<'a>,
    pub(crate) reach: Reach,
}

/// The checks that looked at each file.
pub(crate) type Coverage<'a> = BTreeMap<String, Vec<&'a Check<'a>>>;

enum Task<'a> {
    Tree(&'a Check<'a>),
    /// All that a check does with a joined file.
    Joined(&'a Check<'a>, &'a Join, &'a Joined),
    File(&'a str, &'a [&'a Check<'a>]),
}

impl Engine<'_> {
    /// Gives the hits in order and without repeats.
    pub(crate) fn run<'c>(&self, jobs: &[Job<'c>]) -> Result<(Vec<Hit>, Coverage<'c>), Error> {
        let mut hits = Vec::new();
        let mut coverage = Coverage::new();
        let joins = self.joins(jobs);
        let mut tasks = Vec::new();
        for job in jobs {
            let mut paths = self.paths_of(job, &mut hits);
            match joins.iter().find(|(join, _)| job.check.join.as_ref() == Some(join)) {
                Some((join, Some(joined))) => {
                    if !job.check.files.contains(&join.file, self.tree, self.globs)
                        && job.check.entry.keys.get("in").is_some()
                    {
                        let message = format!("`in` does not have {}, so its joined text is not checked", join.file);
                        hits.extend(idle_key(job.check, "join", message, "write the path as `in` has it"));
                    }
                    paths.retain(|path| *path != join.file);
                    tasks.push(Task::Joined(job.check, join, joined));
                }
                Some((join, None)) => {
                    let message =
                        format!("{} is missing or has no pointer that `join` fits, so no part was read", join.file);
                    hits.extend(idle_key(job.check, "join", message, "correct its `file`, `pointer` or `parts`"));
                    tasks.push(Task::Tree(job.check));
                }
                None => tasks.push(Task::Tree(job.check)),
            }
            for path in paths {
                coverage.entry(path).or_default().push(job.check);
            }
        }
        tasks.extend(coverage.iter().map(|(path, checks)| Task::File(path, checks)));
        for result in map_in_parallel(&tasks, |task| match *task {
            Task::Tree(check) => self.check_tree(check),
            Task::Joined(check, join, joined) => self.check_joined(check, join, joined),
            Task::File(path, checks) => self.check_file(path, checks),
        }) {
            hits.extend(result?);
        }
        for Job { check, .. } in jobs {
            hits.extend(collect(check, None, |out| check.rule.conclude(&self.context(check), out))?);
        }
        fn key(hit: &Hit) -> (&Location, &str, &str) {
            (&hit.finding.location, &hit.finding.rule, &hit.finding.message)
        }
        hits.sort_by(|a, b| key(a).cmp(&key(b)));
        hits.dedup_by(|a, b| key(a) == key(b));
        Ok((hits, coverage))
    }

    pub(crate) fn context<'c>(&'c self, check: &'c Check) -> Context<'c> {
        let Self { tree, globs, invocation, .. } = *self;
        Context { tree, globs, invocation, files: &check.files }
    }

    /// The files that a job looks at. It adds to `hits` what kept it from looking at more.
    fn paths_of(&self, Job { check, reach }: &Job, hits: &mut Vec<Hit>) -> Vec<String> {
        if check.files.tracked == Some(Tracked::Only)
            && let Err(error) = self.invocation.tracked()
        {
            let mut out = Findings::new(check.id(), &check.why, check.level);
            out.add(Location::new(".git", 1), format!("skipped, since {error}")).notice();
            hits.extend(out.into_hits());
            return Vec::new();
        }
        if let Reach::Files(paths) = reach {
            let Some(tracked) = check.files.tracked_files(self.invocation) else { return paths.clone() };
            return tracked.iter().filter(|path| paths.binary_search(path).is_ok()).cloned().collect();
        }
        let (paths, unreadable) = check.files.list(self.tree, self.globs, self.invocation);
        hits.extend(unreadable.into_iter().map(Hit::from));
        if paths.is_empty() {
            let message = format!("`in` matches no file, so the rule `{}` cannot fail", check.id());
            hits.extend(idle_key(check, "in", message, "correct the glob"));
        }
        paths
    }

    /// Each `join` of the jobs, with its result. Checks with the same one share the joined text.
    fn joins<'c>(&self, jobs: &[Job<'c>]) -> Vec<(&'c Join, Option<Joined>)> {
        let mut joins: Vec<(&Join, Option<Joined>)> = Vec::new();
        for join in jobs.iter().filter_map(|job| job.check.join.as_ref()) {
            if joins.iter().all(|(known, _)| *known != join) {
                joins.push((join, join.apply(self.tree, self.globs)));
            }
        }
        joins
    }

    fn check_joined(&self, check: &Check, join: &Join, joined: &Joined) -> Result<Vec<Hit>, Error> {
        let engine = Engine { tree: &joined.tree, ..*self };
        let mut hits = engine.check_tree(check)?;
        if check.files.contains(&join.file, self.tree, self.globs) {
            hits.extend(engine.check_file(&join.file, &[check])?);
        }
        let in_focus = self.focus.iter().flat_map(|focus| focus.paths());
        let edited: Vec<&String> =
            in_focus.filter(|path| **path == join.file || self.globs.is_match(&join.parts, path)).collect();
        for hit in &mut hits {
            let is_about_joined_text = hit.finding.concerns(&join.file);
            joined.trace_back(hit);
            // An edit of one part can cause a finding in another, and `--files` must keep it.
            for path in &edited {
                if is_about_joined_text && !hit.finding.concerns(path) {
                    hit.related(Location::new(*path, 1), "this file is read as part of the same text");
                }
            }
        }
        hits.extend(joined.unreadable.iter().cloned().map(Hit::from));
        Ok(hits)
    }

    fn check_tree(&self, check: &Check) -> Result<Vec<Hit>, Error> {
        collect(check, None, |out| check.rule.check_tree(&self.context(check), out))
    }

    fn check_file(&self, path: &str, checks: &[&Check]) -> Result<Vec<Hit>, Error> {
        let source = match self.tree.file(path) {
            Ok(file) => LintedFile::new(file),
            // The file may be deleted while the run goes on.
            Err(error) if error.is_missing() => return Ok(Vec::new()),
            Err(error) => return Ok(vec![error.finding().into()]),
        };
        let mut hits = Vec::new();
        for check in checks {
            hits.extend(collect(check, Some(path), |out| {
                if check.needs.is_empty() || any_match(&check.needs, source.text())? {
                    check.rule.check_file(&source, &self.context(check), out)?;
                    source.report_unparsed(out);
                }
                Ok(())
            })?);
        }
        for check in checks {
            check.rule.take_notes(&source, &self.context(check));
        }
        Ok(hits)
    }
}

/// A regex that cannot be compiled is the config's fault. One that runs too long on a file is a
/// finding there, and the other files are still checked.
fn collect(check: &Check, path: Option<&str>, run: impl FnOnce(&mut Findings) -> Checked) -> Result<Vec<Hit>, Error> {
    let mut out = Findings::new(check.id(), &check.why, check.level);
    if let Err(error) = run(&mut out) {
        let origin = check.entry.keys.locate_value(error.pattern());
        let PatternError::Backtracked(_) = error else { return Err(invalid(origin, error.to_string())) };
        let location = path.map_or(origin.clone(), |path| Location::new(path, 1));
        let message = format!("the rule `{}` could not finish: {error}", check.id());
        out.extend([
            Finding::new(LIMIT_EXCEEDED, location, message).with_help("simplify the regex, or exclude this file")
        ]);
    }
    Ok(out.into_hits())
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
