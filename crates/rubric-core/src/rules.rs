//! The ids that this library reports under, besides those of pins.

/// A constant for each id, and the table of all.
macro_rules! core_rules {
    ($($name:ident = $id:literal, $meaning:literal;)*) => {
        $(#[doc = $meaning] pub const $name: &str = $id;)*
        /// Each id, with what it means.
        pub const CORE_RULES: &[(&str, &str)] = &[$(($id, $meaning)),*];
    };
}

core_rules! {
    BAR_CHANGED = "bar-changed",
        "Words that a reviewer is told changed between two revisions, and no reader or person has cleared that.";
    BAR_LOWERED = "bar-lowered",
        "Between two revisions a severity fell, a guard got weaker, or a reader found the bar lower.";
    LOCK_STALE = "lock-stale",
        "The twins agree, but the lock is out of date, so the next change would be judged against old text.";
    PLACE_AMBIGUOUS = "place-ambiguous",
        "An address fits two parts equally well, so a stale copy could stand in for the live one.";
    PLACE_NOT_FOUND = "place-not-found", "An address fits nothing, so what it guarded may have been deleted.";
    STALE_EXCEPTION = "stale-exception",
        "An entry of `except` or `pair` has no effect today, and could hide drift tomorrow.";
    TWIN_BAR = "twin-bar", "The words of a section changed, and the other side did not get the same change.";
    TWIN_DIFFERS = "twin-differs", "A section of a mirror differs from its primary in text, nesting or order.";
    TWIN_EXTRA_SECTION = "twin-extra-section", "The twin has a section that the primary lacks.";
    TWIN_LIST = "twin-list", "A list in the twin does not name exactly the primary's sections.";
    TWIN_MISSING_FILE = "twin-missing-file", "A primary has no twin, or only one of two mirrored folders has a file.";
    TWIN_MISSING_SECTION = "twin-missing-section", "The primary has a section that the twin lacks.";
    TWIN_STALE_TITLE = "twin-stale-title",
        "A composer quotes a title that the primary's heading no longer begins with.";
    TWIN_TAGS = "twin-tags", "The twins declare different tags, or a file prescribes a tag that it does not declare.";
    UNREADABLE_FILE = "unreadable-file", "A file could not be read, decoded or parsed, so nothing in it was checked.";
    WEAK_PIN = "weak-pin", "A pin still passes after the text that it guards is damaged.";
}

/// A check could not fail, since it had nothing to look at. It is a warning.
pub const CHECK_SKIPPED: &str = "check-skipped";

/// Whether a rule reports that the twins of a pair differ.
pub fn is_about_twins(rule: &str) -> bool {
    rule.starts_with("twin-")
}

/// The id that a rule or pin reports under: `lens/a` and `lens/b` both report as `lens`.
pub fn short_id(full_id: &str) -> &str {
    full_id.split('/').next().unwrap_or(full_id)
}
