//! The ids that this library reports under, besides those of pins.

pub(crate) const BAR_CHANGED: &str = "bar-changed";
pub(crate) const BAR_LOWERED: &str = "bar-lowered";
pub(crate) const LOCK_STALE: &str = "lock-stale";
pub(crate) const PLACE_AMBIGUOUS: &str = "place-ambiguous";
pub(crate) const PLACE_NOT_FOUND: &str = "place-not-found";
pub(crate) const STALE_EXCEPTION: &str = "stale-exception";
pub(crate) const TWIN_BAR: &str = "twin-bar";
pub(crate) const TWIN_DIFFERS: &str = "twin-differs";
pub(crate) const TWIN_EXTRA_SECTION: &str = "twin-extra-section";
pub(crate) const TWIN_LIST: &str = "twin-list";
pub(crate) const TWIN_MISSING_SECTION: &str = "twin-missing-section";
pub(crate) const TWIN_STALE_TITLE: &str = "twin-stale-title";
pub(crate) const TWIN_TAGS: &str = "twin-tags";
pub(crate) const UNREADABLE_FILE: &str = "unreadable-file";
pub(crate) const WEAK_PIN: &str = "weak-pin";

/// Each id, with what it means.
pub const CORE_RULES: &[(&str, &str)] = &[
    (BAR_CHANGED, "Between two revisions a section, a pin or the config moved, without lowering the bar."),
    (BAR_LOWERED, "Between two revisions a severity was lowered, or a section, a record or a pin was lost."),
    (LOCK_STALE, "The lock lags behind twins that agree, so the next change would be judged against old text."),
    (PLACE_AMBIGUOUS, "An address fits two parts equally well, so a stale copy could stand in for the live one."),
    (PLACE_NOT_FOUND, "An address fits nothing, so what it guarded may have been deleted."),
    (STALE_EXCEPTION, "An entry of `except` or `pair` has no effect today, and could hide drift tomorrow."),
    (TWIN_BAR, "A severity, number, force word, code span, check or the size of a section changed on one side."),
    (TWIN_DIFFERS, "A section of a mirror differs from its primary in text, nesting or order."),
    (TWIN_EXTRA_SECTION, "The twin has a section that the primary lacks."),
    (TWIN_LIST, "A list in the twin does not name exactly the primary's sections."),
    (TWIN_MISSING_SECTION, "The primary has a section that the twin lacks."),
    (TWIN_STALE_TITLE, "A composer quotes a title that the primary's heading no longer begins with."),
    (TWIN_TAGS, "The twins declare different tags, or a file prescribes a tag that it does not declare."),
    (UNREADABLE_FILE, "A file could not be read, decoded or parsed, so nothing in it was checked."),
    (WEAK_PIN, "A pin still passes after the text that it guards is damaged."),
];
