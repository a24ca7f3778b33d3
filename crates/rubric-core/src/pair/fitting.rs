//! Which titles a key of `except`, `loose` or `pair` means.

use super::{Files, Half, whole::FILE};
use crate::config::Keyed;
use crate::place::{Fit, Wanted};

/// The labels that a key fits best.
pub(crate) struct Fitting {
    pub(crate) labels: Vec<usize>,
    /// A label of another spelling that the key only begins, as it begins the first.
    pub(crate) rival: Option<usize>,
}

impl Fitting {
    pub(crate) fn of<T>(key: &Keyed<T>, files: &Files, labels: &[&str]) -> Option<Self> {
        if labels.is_empty() {
            return None;
        }
        // A whole file is excused by its name.
        if labels == [FILE] && [files.member(), files.twinless_folder.as_deref()].contains(&Some(&key.key)) {
            return Some(Self { labels: vec![0], rival: None });
        }
        let step = key.title_for(files.member())?;
        // A title that is spelt out wins over one that only differs in its case or marks.
        let mut fitting: Vec<_> = (0..labels.len()).filter(|&label| labels[label] == step).collect();
        if !fitting.is_empty() {
            return Some(Self { labels: fitting, rival: None });
        }
        let wanted = Wanted::new(step);
        let fits: Vec<_> = labels.iter().map(|label| wanted.fit(label, label)).collect();
        let best = *fits.iter().flatten().min()?;
        fitting.extend((0..labels.len()).filter(|&label| fits[label] == Some(best)));
        let rival = fitting.iter().copied().find(|&label| best == Fit::Opening && labels[label] != labels[fitting[0]]);
        Some(Self { labels: fitting, rival })
    }
}

pub(crate) fn best_fit<'a>(step: &str, halves: impl IntoIterator<Item = &'a Half>) -> Option<usize> {
    let wanted = Wanted::new(step);
    let fits =
        halves.into_iter().enumerate().filter_map(|(index, half)| Some((wanted.fit(&half.title, &half.title)?, index)));
    fits.min().map(|(_, index)| index)
}
