//! Proposes `follow` where text has left a place for a file that the place now points to.

use super::Follower;
use crate::finding::Finding;
use crate::place::Passage;

impl Follower<'_> {
    /// Puts the advice before a finding's help, if `place` names a file that is not followed and `holds_lost_text`.
    pub(crate) fn advise(
        &self,
        finding: &mut Finding,
        place: &Passage,
        holds_lost_text: impl Fn(&Passage) -> bool,
    ) -> bool {
        for path in place.named_files(self.tree) {
            let Ok(document) = self.tree.document(&path) else { continue };
            if self.config.follow().matches(&path)
                || self.tree.is_ignored(&path)
                || document.markdown().is_plain
                || !holds_lost_text(&Passage::whole(document))
            {
                continue;
            }
            let advice = format!(
                "the text is now in {path}: add {path:?} to `follow` at the top of the config, so that it counts here"
            );
            finding.help = Some(match finding.help.take() {
                Some(help) => format!("{advice}. Otherwise, {help}"),
                None => advice,
            });
            return true;
        }
        false
    }
}
