//! Files and folders without which a rule would pass while it checks nothing.

use rubric_core::Location;

use crate::rule::Context;
use crate::rule::files::Glob;
use crate::rule::findings::Findings;

/// Reports each path that is not there, and each glob that matches no file. Tells whether all are there.
pub(super) fn require_all(globs: &[Glob], context: &Context, out: &mut Findings) -> bool {
    let mut are_there = true;
    for glob in globs {
        if context.tree.kind(glob.as_str()).is_some() || !context.glob(glob.as_str()).is_empty() {
            continue;
        }
        let message = format!(
            "`{}` is missing: restore it, or correct `must-exist` under `[settings.{}]`",
            glob.as_str(),
            out.rule()
        );
        out.add(Location::new(glob.folder(), 1), message).subject("missing");
        are_there = false;
    }
    are_there
}
