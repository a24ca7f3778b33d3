//! Reads a pair whose files are judged whole: a script, a data file or a link, or a file that only one side has.

use std::sync::Arc;

use super::folders::is_prompt;
use super::{Files, Half, Pair, Section, links, section, split};
use crate::config::{Mode, Twins};
use crate::document::Document;
use crate::finding::Finding;
use crate::inventory;
use crate::lock::{Base, Hash, Kind, Record, hash};
use crate::paths;
use crate::place::{Passage, open_prompt};
use crate::sides::{Side, Sides};
use crate::tree::{Blob, Tree};

/// The title of the one section of such a pair.
pub(super) const FILE: &str = "(file)";
/// Ends the hash of a file that has its run bit.
const RUN_BIT: &str = "+x";

pub(super) fn read(entry: &Arc<Twins>, files: &Files, tree: &Tree, records: &[Arc<Record>]) -> Result<Pair, Finding> {
    let paths = Sides::from_fn(|side| files.path(side));
    let mut places = paths.map(|path| Passage::whole(Arc::new(Document::blank(path))));
    if tree.same_file(paths.primary, paths.twin) {
        return Ok(Pair { is_linked: true, ..Pair::new(entry, files, places, tree) });
    }
    let mut blobs = Sides::<Option<Blob>>::default();
    for side in Side::BOTH {
        // A link and a file are compared by their bytes.
        let is_read_through = tree.link(paths[side.other()]).is_none() && tree.kind(paths[side.other()]).is_some();
        let through = tree.blob(paths[side]).ok().filter(|_| is_read_through);
        blobs[side] =
            through.map_or_else(|| tree.entry(paths[side]), |blob| Ok(Some(blob))).map_err(|error| error.finding())?;
        if entry.is_folder && is_prompt(paths[side]) && blobs[side].as_ref().is_some_and(|blob| !blob.is_link) {
            places[side] = Passage::whole(open_prompt(tree, paths[side])?);
        }
    }
    let mut pair = Pair::new(entry, files, places, tree);
    let mut record = records.iter().find(|record| record.kind == Kind::File).cloned();
    pair.lost = records.iter().filter(|record| record.kind != Kind::File).cloned().collect();
    let halves = Sides::from_fn(|side| {
        let mut half = Half::new(FILE, None, pair.places[side].clone());
        let mut all = hash_of(blobs[side].as_ref()?, files, side);
        // Only Unix has a run bit to compare.
        let mut recorded = record.iter().flat_map(|it| &it.bases[side]).flat_map(|it| &it.hash);
        if !cfg!(unix) && recorded.any(|it| it.all.ends_with(RUN_BIT)) {
            all += RUN_BIT;
        }
        half.hash = Some(Hash { all, body: String::new() });
        Some(half)
    });
    if record.is_none() && pair.lost.iter().any(|record| record.holder().is_none()) {
        record = Some(Arc::new(as_one_record(&pair, &halves)));
    }
    pair.sections = vec![Section::new(Kind::File, halves, record)];
    section::name_all(&files.name, &mut pair.sections);
    Ok(Pair { whole: Some(blobs), ..pair })
}

/// Line ends have no part in it, so that one lock serves every checkout. A link goes by where it leads.
fn hash_of(blob: &Blob, files: &Files, side: Side) -> String {
    if let Some(target) = blob.link_target() {
        return hash(format!("link to {}", outside_target(&target, files, side).unwrap_or(target)));
    }
    let bytes =
        std::str::from_utf8(&blob.bytes).map_or_else(|_| hash(&blob.bytes), |text| hash(text.replace("\r\n", "\n")));
    if blob.is_executable { bytes + RUN_BIT } else { bytes }
}

/// Where a link leads, from the root, if that is outside its mirrored folder.
fn outside_target(written: &str, files: &Files, side: Side) -> Option<String> {
    let target = paths::join(paths::parent(files.path(side)), written).filter(|_| !written.starts_with('/'))?;
    Some(target).filter(|target| !links::is_mirrored_too(files, side, target))
}

/// The records of a prompt's sections, for a prompt whose counterpart is gone. It has the hash of the file that is left
/// if that holds nothing but what both sides had. Frontmatter is not compared, so it may be anyone's own.
fn as_one_record(pair: &Pair, halves: &Sides<Option<Half>>) -> Record {
    let side = if halves.primary.is_some() { Side::Primary } else { Side::Twin };
    let prompt = &pair.places[side];
    let mut now: Vec<_> =
        split::sections(prompt, None).iter().map(|half| Some(pair.copier.hash(half, side).all)).collect();
    let agreed = |record: &Arc<Record>| {
        let hashes = record.bases.as_ref().map(|base| Some(&base.as_ref()?.hash.as_ref()?.all));
        hashes.primary.filter(|_| hashes.primary == hashes.twin).cloned()
    };
    let mut recorded: Vec<_> = pair.lost.iter().map(agreed).collect();
    now.sort();
    recorded.sort();
    let is_plain_copy = now == recorded && prompt.document.frontmatter().is_none();
    let hash =
        |of: Side| halves[side].as_ref().and_then(|half| half.hash.clone()).filter(|_| is_plain_copy || of != side);
    let bases = Sides::from_fn(|of| Some(Base { title: FILE.to_owned(), hash: hash(of), ..Base::default() }));
    Record { key: FILE.to_owned(), kind: Kind::File, bases, ..Record::default() }
}

impl Pair {
    /// What `target` would be as a copy of the other side's file, or why no command can make it.
    pub(crate) fn copy_of_file(&self, source: &Blob, target: Side, tree: &Tree) -> Result<Blob, String> {
        let (from, to) = (self.files.path(target.other()), self.files.path(target));
        let (by_hand, prompt) = (|| format!("write {to} by hand"), &self.places[target.other()]);
        let replace = &self.copier.replace;
        if self.mode() != Mode::Mirror
            || !self.entry.is_folder && (target == Side::Primary || !self.entry.twin.steps.is_empty())
        {
            return Err(by_hand());
        }
        if !self.entry.is_folder {
            let primary = self.files.primary.resolve_one(tree).map_err(|_| by_hand())?;
            let prompt = replace.write(primary.body()[primary.below_heading()].trim_start_matches('\n'));
            if prompt.trim().is_empty() {
                return Err(by_hand());
            }
            let text = inventory::new_twin(from, to, &prompt, |text| replace.write(text), tree);
            return text.map(|text| Blob::of_text(&text)).map_err(|why| format!("{why}, so {}", by_hand()));
        }
        if let Some(written) = source.link_target() {
            let outside = outside_target(&written, &self.files, target.other());
            return Ok(Blob::of_link(&outside.map_or(written, |path| links::relative(paths::parent(to), &path))));
        }
        if !is_prompt(from) {
            return Ok(source.clone());
        }
        // The frontmatter stays as it is.
        let body =
            if target == Side::Twin { Some(replace.write(prompt.body())) } else { replace.reverse(prompt.body(), "") };
        let file = prompt.document.file();
        let end = file.text().len();
        let text = file.splice(end.saturating_sub(prompt.body().len())..end, &body.ok_or_else(by_hand)?);
        Ok(Blob { bytes: text.as_bytes().into(), ..source.clone() })
    }
}
