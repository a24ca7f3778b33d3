//! Each import of production code must come from a package that a fresh install has.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use regex::regex;
use rubric_core::{EntryKind, Location, parse_toml};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::research::imports;
use crate::rule::loaded::strings_of;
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
    /// Whether a default install has each package.
    is_installed: HashMap<String, bool>,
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
            let mut names = std::iter::once(module).chain(self.packages.get(module).map(String::as_str));
            let is_installed = names.find_map(|name| known.is_installed.get(&package_name(name)));
            if is_installed == Some(&true) || self.is_own_folder(module, context) {
                continue;
            }
            let spot = source.locate(import.span);
            if is_installed.is_some() {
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
            (Ok(lock), Ok(project)) => {
                Ok(Known { modules: self.free_modules(context), is_installed: packages(&lock, &project) })
            }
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
}

fn read_toml(path: &str, context: &Context) -> Result<Value, (Location, String)> {
    let file = context.tree.file(path).map_err(|error| error.to_string());
    let value = file.and_then(|file| parse_toml(file.text(), path).map_err(|error| error.to_string()));
    value.map_err(|cause| {
        (Location::new(path, 1), format!("no import was checked, since this file cannot be used: {cause}"))
    })
}

/// Each known package, and whether a default install has it.
fn packages(lock: &Value, project: &Value) -> HashMap<String, bool> {
    let default_groups = &project["tool"]["uv"]["default-groups"];
    let is_default = |group: &str| {
        if default_groups.is_array() { strings_of(default_groups).any(|it| it == group) } else { group == "dev" }
    };
    let extras = project["project"]["optional-dependencies"].as_object().into_iter().flatten();
    let groups = project["dependency-groups"].as_object().into_iter().flatten();
    let mut lists = vec![(true, &project["project"]["dependencies"])];
    lists.extend(extras.map(|(_, list)| (false, list)).chain(groups.map(|(name, list)| (is_default(name), list))));
    // The last word on a package stays.
    lists.sort_by_key(|(is_default, _)| *is_default);
    let locked = lock["package"].as_array().into_iter().flatten().filter_map(|package| package["name"].as_str());
    let mut packages: HashMap<_, _> = locked.map(|name| (package_name(name), true)).collect();
    for (is_default, list) in lists {
        let names = strings_of(list).filter_map(|requirement| regex!(r"^[[:word:].-]+").find(requirement.trim_start()));
        packages.extend(names.map(|name| (package_name(name.as_str()), is_default)));
    }
    packages
}

/// The form in which names of packages are compared.
fn package_name(name: &str) -> String {
    regex!(r"[-_.]+").replace_all(name, "-").to_lowercase()
}
