//! Python calls to the Hugging Face Hub that fail late, or only at scale.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Import, Node, NodeExt};

#[derive(Deserialize, JsonSchema)]
pub(super) struct FolderFileCount {
    /// Functions and methods that upload a folder.
    uploads: Vec<String>,
    /// A file that uses one of these is exempt.
    guards: Vec<String>,
}

impl Rule for FolderFileCount {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(module) = source.python_naming(&self.uploads) else { return Ok(()) };
        if self.guards.iter().any(|guard| module.names(guard).iter().any(Node::is_use)) {
            return Ok(());
        }
        for name in &self.uploads {
            let defines = |node: &Node| node.as_field("function_definition", "name").is_some();
            let is_own = module.names(name).iter().any(defines);
            for call in module.calls(name).iter().filter(|call| call.receiver.is_some() || !is_own) {
                let message = format!(
                    "`{name}` can hit the Hub's limit of files per folder: call `{}` first",
                    self.guards.join("` or `")
                );
                out.add(source.locate(call.node.range()), message);
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct DotenvBeforeImport {
    /// The package that reads the environment when it is imported.
    module: String,
    /// How the name of the module with the project's own `load_dotenv` ends.
    wrapper_module: String,
}

impl Rule for DotenvBeforeImport {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Self { module: hub, wrapper_module } = self;
        let Some(module) = source.python_naming(std::slice::from_ref(hub)) else { return Ok(()) };
        let imports = module.imports();
        let depth = |import: &Import| import.statement.ancestors().count();
        let dotenv = imports.iter().filter(|i| i.module == "dotenv").min_by_key(|i| depth(i));
        let has_wrapper = imports
            .iter()
            .any(|import| import.module.ends_with(wrapper_module) && import.name.as_deref() == Some("load_dotenv"));
        if let Some(dotenv) = dotenv
            && !has_wrapper
            && imports.iter().any(|import| import.is_under(hub))
        {
            let message = format!(
                "plain `dotenv` does not set up `{hub}`: import `load_dotenv` from the project's \
                 `{wrapper_module}`"
            );
            out.add(source.locate(dotenv.statement.range()), message);
        } else if let Some(import) = imports.iter().find(|i| i.is_under(hub) && depth(i) == 1)
            && let Some(load) = module.calls("load_dotenv").iter().find(|c| c.node.is_top_level())
            && import.statement.line() < load.node.line()
        {
            let message = format!(
                "`{hub}` reads its settings before `load_dotenv` has run: move the call above \
                 this import"
            );
            out.add(source.locate(import.statement.range()), message)
                .related(source.locate(load.node.range()), "the call")
                .also_waived_at(dotenv.map(|import| import.statement.line()));
        }
        Ok(())
    }
}
