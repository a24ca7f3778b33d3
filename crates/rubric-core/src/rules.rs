//! The ids that this library reports under, besides those of pins.

/// Words that a reviewer is told changed between two revisions, and no reader or person has cleared that.
pub const BAR_CHANGED: &str = "bar-changed";
/// Between two revisions a severity fell, a guard got weaker, or a reader found the bar lower.
pub const BAR_LOWERED: &str = "bar-lowered";
/// A check could not fail, since it had nothing to look at. It is a warning.
pub const CHECK_SKIPPED: &str = "check-skipped";
/// The twins agree, but the lock is out of date, so the next change would be judged against old text.
pub const LOCK_STALE: &str = "lock-stale";
/// An address fits two parts equally well, so a stale copy could stand in for the live one.
pub const PLACE_AMBIGUOUS: &str = "place-ambiguous";
/// An address fits nothing, so what it guarded may have been deleted.
pub const PLACE_NOT_FOUND: &str = "place-not-found";
/// An entry of `except` or `pair` has no effect today, and could hide drift tomorrow.
pub const STALE_EXCEPTION: &str = "stale-exception";
/// The words of a section changed, and the other side did not get the same change.
pub const TWIN_BAR: &str = "twin-bar";
/// A section of a mirror differs from its primary in text, nesting or order.
pub const TWIN_DIFFERS: &str = "twin-differs";
/// The twin has a section that the primary lacks.
pub const TWIN_EXTRA_SECTION: &str = "twin-extra-section";
/// A list in the twin does not name exactly the primary's sections.
pub const TWIN_LIST: &str = "twin-list";
/// A file has no counterpart on the other side.
pub const TWIN_MISSING_FILE: &str = "twin-missing-file";
/// The primary has a section that the twin lacks.
pub const TWIN_MISSING_SECTION: &str = "twin-missing-section";
/// A composer quotes a title that the primary's heading no longer begins with.
pub const TWIN_STALE_TITLE: &str = "twin-stale-title";
/// The twins declare different tags, or a file prescribes a tag that it does not declare.
pub const TWIN_TAGS: &str = "twin-tags";
/// A file could not be read, decoded or parsed, so nothing in it was checked.
pub const UNREADABLE_FILE: &str = "unreadable-file";
/// A pin still passes after the text that it guards is damaged.
pub const WEAK_PIN: &str = "weak-pin";

/// Whether a rule reports that the twins of a pair differ.
pub fn is_about_twins(rule: &str) -> bool {
    rule.starts_with("twin-")
}

/// Each id, with what it means.
pub const CORE_RULES: &[(&str, &str)] = &[
    (
        BAR_CHANGED,
        "Words that a reviewer is told changed between two revisions, and no reader or person has cleared that.",
    ),
    (BAR_LOWERED, "Between two revisions a severity fell, a guard got weaker, or a reader found the bar lower."),
    (LOCK_STALE, "The twins agree, but the lock is out of date, so the next change would be judged against old text."),
    (PLACE_AMBIGUOUS, "An address fits two parts equally well, so a stale copy could stand in for the live one."),
    (PLACE_NOT_FOUND, "An address fits nothing, so what it guarded may have been deleted."),
    (STALE_EXCEPTION, "An entry of `except` or `pair` has no effect today, and could hide drift tomorrow."),
    (TWIN_BAR, "The words of a section changed, and the other side did not get the same change."),
    (TWIN_DIFFERS, "A section of a mirror differs from its primary in text, nesting or order."),
    (TWIN_EXTRA_SECTION, "The twin has a section that the primary lacks."),
    (TWIN_LIST, "A list in the twin does not name exactly the primary's sections."),
    (TWIN_MISSING_FILE, "A primary has no twin, or only one of two mirrored folders has a file."),
    (TWIN_MISSING_SECTION, "The primary has a section that the twin lacks."),
    (TWIN_STALE_TITLE, "A composer quotes a title that the primary's heading no longer begins with."),
    (TWIN_TAGS, "The twins declare different tags, or a file prescribes a tag that it does not declare."),
    (UNREADABLE_FILE, "A file could not be read, decoded or parsed, so nothing in it was checked."),
    (WEAK_PIN, "A pin still passes after the text that it guards is damaged."),
];

/// The id that a rule or pin reports under: `lens/a` and `lens/b` both report as `lens`.
pub fn short_id(full_id: &str) -> &str {
    full_id.split('/').next().unwrap_or(full_id)
}
