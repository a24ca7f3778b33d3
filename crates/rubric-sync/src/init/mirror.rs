//! Recognises a copy.

use rubric_core::{Mode, Passage, Tree};

use super::entry::Entry;
use super::likeness::{Features, Shares};
use super::places::fences_in;
use super::prompts::Prompt;

/// The shares of the shorter and the longer side that a namesake still holds after months of drift.
const NAMESAKE: (f64, f64) = (0.6, 0.3);
/// With another name, only the text tells.
const STRANGER: (f64, f64) = (0.7, 0.5);
const MIN_STRANGER_RUNS: usize = 25;
/// Packages and plugins often fill in one form, each in its own way.
const COUSIN: (f64, f64) = (0.95, 0.95);
/// `claude-expert` and `gemini-expert` may be alike in form, and must still say different things.
const EACH_ON_ITS_TOOL: (f64, f64) = (0.9, 0.85);

pub(super) fn is_copy(primary: &Prompt, twin: &Prompt, shares: Shares, is_namesake: bool, tree: &Tree) -> bool {
    let (of_shorter, of_longer) = if primary.is_cousin_of(twin) {
        COUSIN
    } else if primary.is_about_its_tool() && twin.is_about_its_tool() {
        EACH_ON_ITS_TOOL
    } else if is_namesake {
        NAMESAKE
    } else {
        STRANGER
    };
    if !shares.reach(of_shorter, of_longer) || primary.points_away_from(twin) {
        return false;
    }
    // A translation or a manual page may hold all the code of a prompt.
    if (primary.reader().is_none() || twin.reader().is_none())
        && !prose(primary, tree).shares(&prose(twin, tree)).reach(of_shorter, of_longer)
    {
        return false;
    }
    // Two prompts of one folder have two jobs, however alike they are, unless one is marked for another tool.
    if primary.shelf == twin.shelf && !primary.is_instructions() {
        return is_namesake && primary.is_for_another_tool_than(twin);
    }
    is_namesake || shares.count >= MIN_STRANGER_RUNS
}

/// The wording of a prompt outside its fences.
fn prose(prompt: &Prompt, tree: &Tree) -> Features {
    let Ok(document) = tree.document(&prompt.path) else { return Features::wording("") };
    let (mut text, mut start) = (String::new(), 0);
    for fence in document.fences() {
        text.push_str(document.body().get(start..fence.content.start).unwrap_or_default());
        start = fence.content.end;
    }
    text.push_str(&document.body()[start..]);
    Features::wording(&text)
}

/// The entry for a copy: the whole twin, or a fence in it that is closer to the primary.
pub(super) fn entry(primary: &Prompt, twin: &Prompt, whole: Shares, tree: &Tree) -> Entry {
    let is_longer = twin.word_count > primary.word_count;
    let fenced = if is_longer { in_fence(primary, twin, whole.of_longer, tree) } else { None };
    fenced.unwrap_or_else(|| at(primary, twin, &twin.text))
}

/// The entry for a twin that holds the copy in a fence, as a prompt to send on.
pub(super) fn in_fence(primary: &Prompt, twin: &Prompt, to_beat: f64, tree: &Tree) -> Option<Entry> {
    let (of_shorter, of_longer) = NAMESAKE;
    for fence in fences_in(&twin.text, tree) {
        let shares = primary.wording.shares(&Features::wording(&fence.live_text()));
        if shares.reach(of_shorter, of_longer) && shares.of_longer > to_beat {
            return Some(at(primary, twin, &fence));
        }
    }
    None
}

fn at(primary: &Prompt, twin: &Prompt, copy: &Passage) -> Entry {
    let entry = Entry::new(Mode::Mirror, primary.text.address(), copy.address());
    Entry { is_generated: twin.is_generated, ..entry }
}
