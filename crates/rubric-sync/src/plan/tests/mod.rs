//! Random edits of a primary and its mirrors, between runs of every command that writes.
//!
//! `PROPTEST_CASES=100000` makes the run long, and `PROPTEST_RNG_SEED` gives other sequences.

#[cfg(unix)]
mod folders;
mod prompt;
mod repository;

use std::collections::BTreeSet;

use prompt::{Edit, EditKind, Mark, Part, Prompt, marks_in};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use repository::Repository;
use rubric_core::{Outcome, Pair, Request, Section, Side, State};

use crate::project::twins_request;

const PRIMARY: usize = 0;
const OPENERS: [&str; 3] = ["```", "~~~sh", "<!--"];

#[derive(Debug, Clone, Copy)]
enum Step {
    Edit {
        file: usize,
        edit: Edit,
    },
    /// The same edit in every file.
    EditAll(Edit),
    /// Empties a file or makes it a pointer, runs a command, and puts the text back.
    Hollow {
        file: usize,
        is_pointer: bool,
        from: Option<Side>,
    },
    /// Runs a command while a fence or a comment is still open, and then takes the opener out.
    HalfTyped {
        file: usize,
        opener: &'static str,
        place: (usize, usize),
        from: Option<Side>,
    },
    Sync,
    From(Side),
    FromNamed {
        side: Side,
        finding: usize,
    },
    Accept {
        finding: usize,
    },
    InitAccept,
}

/// What the model remembers of the authors' intentions.
struct Model {
    repository: Repository,
    next_mark: Mark,
    was_in_primary: BTreeSet<Mark>,
    /// The parts that an author of a twin has edited.
    touched_in_twins: Vec<Part>,
    /// The sentences that only one side had when their section was accepted.
    accepted: BTreeSet<Mark>,
    has_accepted: bool,
    /// For each twin, the sentences that both sides had in one section at the last acceptance, or at the start.
    shared: Vec<BTreeSet<Mark>>,
    history: Vec<String>,
}

impl Drop for Model {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The files before each step:\n{}\n{}", self.history.join("\n"), self.story(Step::Sync));
        }
    }
}

impl Model {
    fn new(containers: &[usize], version: u8) -> Self {
        let marks = Prompt::start().marks();
        Self {
            repository: Repository::new(containers, version),
            next_mark: 100,
            was_in_primary: marks.clone(),
            touched_in_twins: Vec::new(),
            accepted: BTreeSet::new(),
            has_accepted: false,
            shared: vec![marks; containers.len() - 1],
            history: Vec::new(),
        }
    }

    fn story(&self, step: Step) -> String {
        let files: Vec<_> = self.repository.read_all().iter().map(|prompt| format!("  {prompt}\n")).collect();
        format!("{}{step:?}", files.concat())
    }

    fn take(&mut self, step: Step) {
        let files = self.repository.paths.len();
        self.next_mark += 1;
        match step {
            Step::Edit { file, edit } => self.edit(file % files, edit),
            Step::EditAll(edit) => self.edit_all(edit),
            Step::Hollow { file, is_pointer, from } => self.hollow(file % files, is_pointer, from),
            Step::HalfTyped { file, opener, place, from } => self.half_type(file % files, opener, place, from),
            Step::Sync => self.sync(None, None),
            Step::From(side) => self.sync(Some(side), None),
            Step::FromNamed { side, finding } => {
                if let Some(section) = drifted(&self.repository.check(), finding) {
                    self.sync(Some(side), Some(section));
                }
            }
            Step::Accept { finding } => {
                if drifted(&self.repository.check(), finding).is_some_and(|section| self.repository.accept(section)) {
                    self.note_acceptance();
                }
            }
            Step::InitAccept => {
                if self.repository.record(&twins_request().starting(Some(rubric_core::Answer::Adopted))) {
                    self.note_acceptance();
                }
            }
        }
        self.was_in_primary.extend(self.repository.read(PRIMARY).marks());
    }

    fn edit(&mut self, file: usize, edit: Edit) {
        let mut prompt = self.repository.read(file);
        let touched = prompt.edit(edit, self.next_mark);
        if file != PRIMARY {
            self.touched_in_twins.extend(touched);
        }
        self.repository.write(file, &prompt.text());
    }

    /// Where the files differ, it would not be the same edit.
    fn edit_all(&mut self, edit: Edit) {
        let prompts = self.repository.read_all();
        let parts: Vec<_> = prompts.iter().map(|prompt| &prompt.0[edit.part % prompt.0.len()]).collect();
        if parts.iter().all(|part| *part == parts[PRIMARY]) {
            (0..prompts.len()).for_each(|file| self.edit(file, edit));
        }
    }

    /// No command copies an emptied file or a pointer.
    fn hollow(&mut self, file: usize, is_pointer: bool, from: Option<Side>) {
        if self.repository.paths.len() > 2 {
            return;
        }
        let other = 1 - file;
        let before = self.repository.read_all();
        let pointer = format!("@{}\n", self.repository.paths[other]);
        self.repository.write(file, if is_pointer { &pointer } else { "" });
        let written = self.repository.dry_sync(&request(from, None));
        assert!(
            before[other].marks().is_empty() || !written.contains(&self.repository.paths[other]),
            "a hollow file was copied"
        );
        self.repository.write(file, &before[file].text());
    }

    fn half_type(&mut self, file: usize, opener: &str, (part, line): (usize, usize), from: Option<Side>) {
        let mut prompt = self.repository.read(file);
        let touched = prompt.leave_open(opener, part, line);
        self.touched_in_twins.extend((file != PRIMARY).then_some(touched));
        self.repository.write(file, &prompt.text());
        self.sync(from, None);
        self.repository.write(file, &self.repository.read(file).without(opener).text());
        for other in self.repository.read_all() {
            assert_eq!(other.clone().without(opener), other, "an open fence or comment was copied");
        }
    }

    fn sync(&mut self, from: Option<Side>, named: Option<&Section>) {
        let before = self.repository.read_all();
        let written = self.repository.sync(&request(from, named));
        let after = self.repository.read_all();
        assert!(
            !written.notes.iter().any(|note| note.contains("would lose")),
            "the guard stopped a plan: {:?}",
            written.notes
        );
        for file in 0..before.len() {
            for mark in before[file].marks().difference(&after[file].marks()) {
                let is_named =
                    from.zip(named).is_some_and(|(side, section)| marks_of(section, other(side)).contains(mark));
                let is_asked_for = named.is_none() && self.is_asked_for(*mark, file, from, &before[file]);
                let follows_primary =
                    file != PRIMARY && self.was_in_primary.contains(mark) && !after[PRIMARY].marks().contains(mark);
                assert!(is_named || is_asked_for || follows_primary, "mark{mark} was lost from file{file}");
            }
        }
        assert_eq!(self.repository.sync(&twins_request()).paths, [""; 0], "a second run wrote");
        if written.passes {
            self.require_equal(&after);
        }
    }

    /// Whether `--from`, with no section named, may take a sentence from a file.
    fn is_asked_for(&self, mark: Mark, file: usize, from: Option<Side>, prompt: &Prompt) -> bool {
        match from {
            None => false,
            Some(Side::Primary) => {
                file != PRIMARY && (!self.accepted.contains(&mark) || self.was_in_primary.contains(&mark))
            }
            Some(Side::Twin) => {
                // With two twins, what one has accepted the other may have edited.
                let is_protected = self.shared.len() == 1 && self.accepted.contains(&mark) && !self.was_touched(mark);
                let mut parts = prompt.0.iter().filter(|part| part.marks().contains(&mark));
                file == PRIMARY
                    && !is_protected
                    && parts.any(|part| self.touched_in_twins.iter().any(|edited| is_akin(part, edited)))
            }
        }
    }

    fn was_touched(&self, mark: Mark) -> bool {
        self.touched_in_twins.iter().any(|part| part.marks().contains(&mark))
    }

    fn require_equal(&self, prompts: &[Prompt]) {
        if !self.has_accepted {
            return prompts
                .iter()
                .for_each(|prompt| assert_eq!(*prompt, prompts[PRIMARY], "PASS, but the files differ"));
        }
        for (pair, shared) in self.repository.check().pairs.iter().zip(&self.shared) {
            for section in pair.sections() {
                let differing: Vec<_> = one_sided_marks(section).into_iter().collect();
                let has_reason = matches!(section.state(), State::Accepted(_) | State::Excepted(_));
                assert!(differing.is_empty() || has_reason, "PASS, but {} differs in {differing:?}", section.address());
                assert!(
                    !differing.iter().any(|mark| shared.contains(mark)),
                    "PASS, but one side lost one of {differing:?}"
                );
            }
        }
    }

    fn note_acceptance(&mut self) {
        self.has_accepted = true;
        let outcome = self.repository.check();
        self.shared = outcome.pairs.iter().map(shared_marks).collect();
        for section in outcome.pairs.iter().flat_map(Pair::sections) {
            if matches!(section.state(), State::Accepted(_) | State::Excepted(_)) {
                self.accepted.extend(one_sided_marks(section));
            }
        }
    }
}

fn request(from: Option<Side>, named: Option<&Section>) -> Request {
    match from {
        Some(side) => twins_request().copying_from(side, &Vec::from_iter(named)),
        None => twins_request(),
    }
}

fn drifted(outcome: &Outcome, choice: usize) -> Option<&Section> {
    let sections = outcome.pairs.iter().flat_map(Pair::sections);
    let open: Vec<_> = sections.filter(|section| matches!(section.state(), State::Drifted(_))).collect();
    open.get(choice % open.len().max(1)).copied()
}

fn other(side: Side) -> Side {
    if side == Side::Primary { Side::Twin } else { Side::Primary }
}

fn is_akin(part: &Part, other: &Part) -> bool {
    part.title() == other.title() || !part.marks().is_disjoint(&other.marks())
}

fn marks_of(section: &Section, side: Side) -> BTreeSet<Mark> {
    section.passage(side).map(|passage| marks_in(&passage.source())).unwrap_or_default()
}

fn one_sided_marks(section: &Section) -> BTreeSet<Mark> {
    &marks_of(section, Side::Primary) ^ &marks_of(section, Side::Twin)
}

/// A named `--from` can put a sentence in two sections. One that is one-sided in either is not shared.
fn shared_marks(pair: &Pair) -> BTreeSet<Mark> {
    let sections = pair.sections().iter();
    let in_primary: BTreeSet<_> = sections.clone().flat_map(|section| marks_of(section, Side::Primary)).collect();
    &in_primary - &sections.flat_map(one_sided_marks).collect()
}

fn edit() -> impl Strategy<Value = Edit> {
    use EditKind::*;
    let kinds = vec![
        AddSentence,
        AddSentence,
        ExtendParagraph,
        ExtendParagraph,
        AddFiller,
        DeleteSentence,
        RewordSentence,
        RewordSentence,
        AddSection,
        DeleteSection,
        Retitle,
        MoveSection,
        MoveWithSubsections,
    ];
    (prop::sample::select(kinds), 0..12usize, 0..48usize).prop_map(|(kind, part, choice)| Edit { kind, part, choice })
}

fn side() -> impl Strategy<Value = Side> {
    prop::sample::select(vec![Side::Primary, Side::Twin])
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        10 => edit().prop_map(|edit| Step::Edit { file: PRIMARY, edit }),
        10 => (1..3usize, edit()).prop_map(|(file, edit)| Step::Edit { file, edit }),
        2 => edit().prop_map(Step::EditAll),
        1 => (0..2usize, any::<bool>(), prop::option::of(side())).prop_map(|(file, is_pointer, from)| Step::Hollow { file, is_pointer, from }),
        2 => (0..3usize, prop::sample::select(&OPENERS), (0..12usize, 0..4usize), prop::option::of(side()))
            .prop_map(|(file, opener, place, from)| Step::HalfTyped { file, opener, place, from }),
        3 => Just(Step::Sync),
        3 => side().prop_map(Step::From),
        2 => (side(), 0..6usize).prop_map(|(side, finding)| Step::FromNamed { side, finding }),
        6 => (0..6usize).prop_map(|finding| Step::Accept { finding }),
        1 => Just(Step::InitAccept),
    ]
}

fn config() -> ProptestConfig {
    let asked = ProptestConfig::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { asked.cases } else { 32 };
    let rng_seed = if asked.rng_seed == RngSeed::Random { RngSeed::Fixed(9) } else { asked.rng_seed };
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..asked }
}

#[test]
fn a_twins_own_end_of_a_deleted_paragraph_stays_out_of_the_heading() {
    let mut model = Model::new(&[0, 0], 2);
    model.take(Step::Edit { file: 1, edit: Edit { kind: EditKind::ExtendParagraph, part: 1, choice: 0 } });
    model.take(Step::Accept { finding: 0 });
    model.take(Step::Edit { file: PRIMARY, edit: Edit { kind: EditKind::DeleteSentence, part: 1, choice: 0 } });
    model.take(Step::Sync);
    assert_eq!(model.repository.read(1).0[1].heading, "## Scope");
}

#[test]
fn a_twins_own_section_keeps_its_answer_while_a_fence_hides_it() {
    let mut model = Model::new(&[0, 0], 2);
    model.take(Step::Edit { file: 1, edit: Edit { kind: EditKind::AddSection, part: 3, choice: 0 } });
    model.take(Step::Accept { finding: 0 });
    model.take(Step::HalfTyped { file: 1, opener: "```", place: (0, 0), from: None });
    model.take(Step::From(Side::Primary));
    assert!(model.repository.read(1).marks().contains(&101));
}

#[test]
fn a_twins_own_section_is_not_taken_for_a_namesake_that_it_deleted() {
    let mut model = Model::new(&[0, 0], 2);
    model.take(Step::Edit { file: 1, edit: Edit { kind: EditKind::AddSection, part: 4, choice: 45 } });
    model.take(Step::Accept { finding: 0 });
    model.take(Step::Edit { file: 1, edit: Edit { kind: EditKind::DeleteSection, part: 4, choice: 0 } });
    model.take(Step::From(Side::Primary));
    assert!(model.repository.read(1).marks().is_superset(&[8, 101].into()));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_exception_outlasts_a_half_typed_fence(
        containers in prop::collection::vec(0..3usize, 2),
        (holder, file) in (0..2usize, 0..2usize),
        opener in prop::sample::select(&OPENERS),
        (part, line) in (0..7usize, 0..3usize),
        from in prop::option::of(side()),
    ) {
        let repository = Repository::new(&containers, 2);
        repository.except("Private");
        let text = Prompt::start().text().replace("## Output", "## Private\n\nCheck mark99.\n\n## Output");
        repository.write(holder, &text);
        prop_assert!(repository.sync(&twins_request()).passes);
        let before = (repository.read_all(), repository.config());

        let mut prompt = repository.read(file);
        prompt.leave_open(opener, part, line);
        repository.write(file, &prompt.text());
        repository.sync(&request(from, None));
        repository.write(file, &repository.read(file).without(opener).text());
        let passes = repository.sync(&twins_request()).passes;
        prop_assert_eq!((repository.read_all(), repository.config()), before);
        prop_assert!(passes);
    }

    #[test]
    fn no_sentence_is_lost_a_pass_means_equal_and_a_second_run_writes_nothing(
        containers in prop::collection::vec(0..3usize, 2..=3),
        version in 1..=2u8,
        steps in prop::collection::vec(step(), 3..14),
    ) {
        let mut model = Model::new(&containers, version);
        for step in steps.into_iter().chain([Step::Sync]) {
            let story = model.story(step);
            model.history.push(story);
            model.take(step);
        }
    }
}

#[test]
fn the_records_of_namesakes_settle_in_one_run() {
    use EditKind::*;
    let edit = |file, kind, part, choice| Step::Edit { file, edit: Edit { kind, part, choice } };
    let in_all = |kind, part, choice| Step::EditAll(Edit { kind, part, choice });
    let retitled = vec![
        in_all(AddSentence, 4, 0),
        edit(0, AddSentence, 2, 0),
        edit(0, Retitle, 4, 7),
        edit(1, AddSentence, 2, 0),
        edit(0, DeleteSection, 3, 0),
        Step::Sync,
    ];
    let equal = vec![
        in_all(AddSection, 1, 21),
        edit(0, DeleteSection, 3, 0),
        Step::From(Side::Twin),
        edit(1, AddSentence, 2, 0),
        edit(0, AddSentence, 2, 0),
        Step::HalfTyped { file: 2, opener: "```", place: (0, 0), from: None },
    ];
    for (containers, steps) in [(&[0, 0][..], retitled), (&[0, 0, 0], equal)] {
        let mut model = Model::new(containers, 2);
        steps.into_iter().for_each(|step| model.take(step));
        assert!(!model.repository.sync(&twins_request()).passes);
    }
}

#[test]
fn what_an_open_comment_swallows_is_not_deleted_from_the_other_side() {
    let mut model = Model::new(&[0, 0], 2);
    model.take(Step::Edit { file: 1, edit: Edit { kind: EditKind::AddSection, part: 0, choice: 4 } });
    model.take(Step::Edit { file: PRIMARY, edit: Edit { kind: EditKind::DeleteSection, part: 1, choice: 0 } });
    model.take(Step::HalfTyped { file: PRIMARY, opener: "<!--", place: (4, 3), from: Some(Side::Twin) });
    assert!(model.repository.read(1).marks().contains(&10));
}

#[test]
fn a_namesake_that_was_moved_and_edited_is_recorded_in_one_run() {
    use EditKind::*;
    let edit = |kind, part, choice| Step::Edit { file: PRIMARY, edit: Edit { kind, part, choice } };
    let mut model = Model::new(&[0, 0], 2);
    let moved = [edit(AddSentence, 0, 0), edit(MoveSection, 2, 17), Step::Accept { finding: 0 }];
    let edited = [edit(AddSentence, 4, 0), edit(AddSentence, 3, 0), Step::Sync];
    moved.into_iter().chain(edited).for_each(|step| model.take(step));
    assert!(model.repository.sync(&twins_request()).passes);
}
