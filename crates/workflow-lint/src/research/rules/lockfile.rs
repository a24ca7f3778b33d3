//! Each import of production code must come from a package that a fresh install has.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use regex::regex;
use rubric_core::{EntryKind, Location, parse_toml};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Value;

use crate::research::imports;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::{file_name, holds};

/// The names of Python 3.11's standard library, on all platforms.
const STANDARD_LIBRARY: &str = include_str!("standard_library.txt");

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct LockedImports {
    /// The lock of uv.
    lock: String,
    /// The project's file.
    project: String,
    /// Modules that need no package, besides those of the standard library.
    modules: Vec<String>,
    /// Each file of this glob is a module of the project.
    scripts: String,
    /// Each folder directly under one of these is a module of the project.
    folders: Vec<String>,
    /// The package of each module that has another name.
    packages: BTreeMap<String, String>,
    /// A module with no package only warns if its name starts with this, after any underscores.
    warn_prefix: String,
    #[serde(skip)]
    known: OnceLock<Result<Known, Vec<(Location, String)>>>,
}

struct Known {
    /// The modules that need no package.
    modules: HashSet<String>,
    locked: HashSet<String>,
    default: HashSet<String>,
    optional: HashSet<String>,
}

impl Rule for LockedImports {
    fn reads(&self) -> Vec<String> {
        vec![self.lock.clone(), self.project.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        for (location, message) in self.known(context).as_ref().err().into_iter().flatten() {
            out.add(location.clone(), message).stops_rule();
        }
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Ok(known) = self.known(context) else { return Ok(()) };
        if !holds(source.text(), "import") {
            return Ok(());
        }
        let Some(imports) = imports::imports(source.text()) else {
            // The parser says where the file is broken.
            source.python();
            return Ok(());
        };
        for import in imports {
            let module = import.package;
            if import.is_optional || known.modules.contains(module) {
                continue;
            }
            let package = self.package_of(module, known);
            if package.as_ref().is_some_and(|package| !known.is_extra(package)) || self.is_own_folder(module, context) {
                continue;
            }
            let spot = source.locate(import.span);
            if package.is_some() {
                let message = format!("`{module}` comes from an optional package, which a default install lacks");
                out.add(spot, message).warning().once_per(module);
            } else if module.trim_start_matches('_').starts_with(&self.warn_prefix) {
                let message = format!("`{module}` is not in this tree: add that script, if it is on another branch");
                out.add(spot, message).warning().once_per(module);
            } else {
                let message = format!(
                    "`{module}` comes from no package of {} or {}: add its package with `uv add`, or name it in \
                     `extend-packages` under `[settings.{}]`",
                    self.lock, self.project, out.rule
                );
                out.add(spot, message).once_per(format!("{module} in {}", source.path()));
            }
        }
        Ok(())
    }
}

impl LockedImports {
    fn known(&self, context: &Context) -> &Result<Known, Vec<(Location, String)>> {
        self.known.get_or_init(|| match (read_toml(&self.lock, context), read_toml(&self.project, context)) {
            (Ok(lock), Ok(project)) => Ok(Known::new(self.free_modules(context), &lock, &project)),
            (lock, project) => Err(lock.err().into_iter().chain(project.err()).collect()),
        })
    }

    fn free_modules(&self, context: &Context) -> HashSet<String> {
        let mut modules: HashSet<String> = STANDARD_LIBRARY.split_whitespace().map(str::to_owned).collect();
        modules.extend(self.modules.iter().cloned());
        for script in context.glob(&self.scripts) {
            modules.insert(file_name(&script).trim_end_matches(".py").to_owned());
        }
        modules
    }

    fn is_own_folder(&self, module: &str, context: &Context) -> bool {
        self.folders.iter().any(|folder| context.tree.kind(&format!("{folder}/{module}")) == Some(EntryKind::Folder))
    }

    fn package_of(&self, module: &str, known: &Known) -> Option<String> {
        let names = std::iter::once(module).chain(self.packages.get(module).map(String::as_str));
        names.map(package_name).find(|package| known.has(package))
    }
}

fn read_toml(path: &str, context: &Context) -> Result<Value, (Location, String)> {
    let cause = match context.tree.file(path) {
        Ok(file) => match parse_toml(file.text(), path) {
            Ok(value) => return Ok(value),
            Err(error) => error.to_string(),
        },
        Err(error) => error.to_string(),
    };
    Err((Location::new(path, 1), format!("no import was checked, since this file cannot be used: {cause}")))
}

impl Known {
    fn new(modules: HashSet<String>, lock: &Value, project: &Value) -> Self {
        let locked = items(lock.get("package")).iter().filter_map(|package| package.get("name")?.as_str());
        let mut known = Self {
            modules,
            locked: locked.map(package_name).collect(),
            default: requirements(at(project, &["project", "dependencies"])).collect(),
            optional: HashSet::new(),
        };
        for (_, extra) in entries(at(project, &["project", "optional-dependencies"])) {
            known.optional.extend(requirements(Some(extra)));
        }
        let default_groups = at(project, &["tool", "uv", "default-groups"]).and_then(Value::as_array);
        for (name, group) in entries(project.get("dependency-groups")) {
            let is_default = match default_groups {
                Some(names) => names.iter().any(|listed| listed.as_str() == Some(name)),
                None => name == "dev",
            };
            let packages = if is_default { &mut known.default } else { &mut known.optional };
            packages.extend(requirements(Some(group)));
        }
        known
    }

    fn has(&self, package: &str) -> bool {
        self.locked.contains(package) || self.default.contains(package) || self.optional.contains(package)
    }

    /// Whether a default install lacks it.
    fn is_extra(&self, package: &str) -> bool {
        self.optional.contains(package) && !self.default.contains(package)
    }
}

fn at<'a>(root: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(root, |value, key| value.get(key))
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

/// The names of the packages in a list of requirements.
fn requirements(list: Option<&Value>) -> impl Iterator<Item = String> {
    let texts = items(list).iter().filter_map(Value::as_str);
    texts.filter_map(|text| Some(package_name(regex!(r"^[[:word:].-]+").find(text.trim_start())?.as_str())))
}

/// The form in which names of packages are compared.
fn package_name(name: &str) -> String {
    regex!(r"[-_.]+").replace_all(name, "-").to_lowercase()
}
