//! A judge model that is pinned in code to something other than the team's one judge.

use std::collections::{HashMap, HashSet};

use regex::regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::{Pattern, PatternError, any_match};
use crate::syntax::text::{Line, file_name, holds, is_comment};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct JudgeModels {
    /// Parts of the model ids that must not judge.
    models: Vec<String>,
    /// The model that a finding recommends.
    judge: String,
    /// The command-line flag that sets the judge.
    flag: String,
    /// A line that matches one of these sets the judge.
    assignments: Vec<Pattern>,
    /// Text that makes a nearby `model = ...` the judge's.
    context: Vec<String>,
    /// How many lines away that text may be.
    context_lines: usize,
    /// A file is about judging if it matches one of these, or has `judge` in its name.
    judge_files: Vec<Pattern>,
    /// In such a file, a line that matches one of these sets the judge.
    defaults: Vec<Pattern>,
}

impl Rule for JudgeModels {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        if self.model_in(source.text()).is_none() {
            return Ok(());
        }
        let lines: Vec<Line> = source.lines().collect();
        let candidates: Vec<(Line, &String)> = lines
            .iter()
            .filter(|line| !is_comment(line.text))
            .filter_map(|line| Some((*line, self.model_in(line.text)?)))
            .collect();
        let is_judge_file = self.is_judge_file(source)?;
        let passed = source.path().ends_with(".sh").then(|| self.passed_to_flag(&candidates, &lines));
        for (line, model) in &candidates {
            let sets_judge = line.text.contains(&self.flag)
                || any_match(&self.assignments, line.text)?
                || self.is_model_beside_judge(line, &lines)
                || self.follows_flag(line, &lines)
                || passed.as_ref().is_some_and(|passed| passed.contains(&line.number))
                || (is_judge_file && any_match(&self.defaults, line.text)?);
            if sets_judge {
                let message = format!("a `{model}` model is pinned as the judge: use `{}`", self.judge);
                out.add(source.at(line.span()), message);
            }
        }
        Ok(())
    }
}

impl JudgeModels {
    fn model_in(&self, text: &str) -> Option<&String> {
        self.models.iter().find(|model| holds(text, model))
    }

    fn is_judge_file(&self, source: &LintedFile) -> Result<bool, PatternError> {
        Ok(file_name(source.path()).to_lowercase().contains("judge") || any_match(&self.judge_files, source.text())?)
    }

    fn is_model_beside_judge(&self, line: &Line, lines: &[Line]) -> bool {
        let first = (line.number - 1).saturating_sub(self.context_lines);
        let end = line.number.saturating_add(self.context_lines).min(lines.len());
        regex!(r"(?-u)\bmodel\s*[:=]").is_match(line.text)
            && lines[first..end]
                .iter()
                .any(|near| !is_comment(near.text) && self.context.iter().any(|text| near.text.contains(text)))
    }

    /// An argument list with the flag on a line of its own.
    fn follows_flag(&self, line: &Line, lines: &[Line]) -> bool {
        let above = lines[..line.number - 1].iter().rev().filter(|above| !above.is_blank());
        above.take(2).any(|above| above.text.trim_matches([' ', '\t', '"', '\'', ',']) == self.flag)
    }

    /// For each shell variable that the flag is given, the line of its last candidate assignment.
    fn passed_to_flag(&self, candidates: &[(Line, &String)], lines: &[Line]) -> HashSet<usize> {
        let assigned = candidates.iter().filter_map(|(line, _)| Some((assigned_variable(line.text)?, line.number)));
        let last_assigned: HashMap<&str, usize> = assigned.collect();
        let code = lines.iter().filter(|line| !is_comment(line.text));
        let arguments = code.flat_map(|line| line.text.split(&self.flag).skip(1));
        let used = arguments.filter_map(|argument| regex!(r#"(?-u)^[\s=]+["']?\$\{?(\w+)"#).captures(argument));
        used.filter_map(|used| last_assigned.get(&used[1]).copied()).collect()
    }
}

fn assigned_variable(line: &str) -> Option<&str> {
    Some(regex!(r"(?-u)^\s*(?:export\s+)?([A-Za-z_]\w*)=").captures(line)?.get(1)?.as_str())
}
