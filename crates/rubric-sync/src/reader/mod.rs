//! A reader: a program, mostly a language model, that says whether two sides of a section ask for the same.
//!
//! Only the command line names one. It gets a [`Question`] on stdin, and prints an [`Answer`].

pub(crate) mod answer;
mod program;
pub(crate) mod question;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use ::console::Term;
use rubric_core::{Error, printable};
use serde::de::DeserializeOwned;

use answer::Answer;
use program::Program;
use question::Question;

const BAR_WIDTH: usize = 20;

/// The flags of a command that can ask a reader.
#[derive(clap::Args)]
pub(crate) struct ReaderArgs {
    /// Ask a model: `claude`, `codex`, or a command that reads the question on stdin
    #[arg(long, value_name = "READER")]
    with: Option<String>,
    /// How many questions the reader gets at a time
    #[arg(long, value_name = "N", default_value = "4", requires = "with")]
    jobs: NonZeroUsize,
    /// How long the reader may take for one question
    #[arg(long, value_name = "SECONDS", default_value_t = 300, requires = "with")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub(crate) struct Reader {
    program: Program,
    jobs: NonZeroUsize,
    time_limit: Duration,
}

/// Why a question has no answer. Each message goes on from "the reader".
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoAnswer {
    #[error("could not be run: {0}")]
    NotRun(#[from] std::io::Error),
    #[error("did not answer in {} s; `--timeout` gives it more time", .0.as_secs())]
    Late(Duration),
    #[error("failed ({0})")]
    Failed(String),
    #[error("gave no usable answer: {0}")]
    Unusable(String),
}

impl ReaderArgs {
    /// The reader that `--with` names, if it names one.
    pub(crate) fn reader(&self) -> Result<Option<Reader>, Error> {
        let Some(line) = &self.with else { return Ok(None) };
        let time_limit = Duration::from_secs(self.timeout.into());
        Ok(Some(Reader { program: Program::parse(line)?, jobs: self.jobs, time_limit }))
    }
}

impl Reader {
    /// The program's name, without its folder and its arguments, which may be private.
    pub(crate) fn name(&self) -> &str {
        self.program.name()
    }

    pub(crate) fn ask(&self, questions: &[Question]) -> Vec<Result<Answer, NoAnswer>> {
        self.ask_texts(&questions.iter().map(Question::text).collect::<Vec<_>>())
    }

    /// Asks a few questions at a time, with a progress bar on a terminal. The results are in the questions' order.
    pub(crate) fn ask_texts<V: DeserializeOwned + Send>(
        &self,
        questions: &[String],
    ) -> Vec<Result<Answer<V>, NoAnswer>> {
        self.draw_progress(0, questions.len());
        let next = AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        let mut results = Vec::new();
        std::thread::scope(|scope| {
            for _ in 0..self.jobs.get().min(questions.len()) {
                let (sender, next) = (sender.clone(), &next);
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(question) = questions.get(index) else { break };
                        let _ = sender.send((index, self.ask_one(question)));
                    }
                });
            }
            drop(sender);
            for result in receiver {
                results.push(result);
                self.draw_progress(results.len(), questions.len());
            }
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The bar is gone once all is done. A bar that cannot be drawn must not stop the work.
    fn draw_progress(&self, done: usize, total: usize) {
        let terminal = Term::stderr();
        if terminal.is_term() && total > 0 && terminal.clear_line().is_ok() && done < total {
            let bar = "#".repeat(BAR_WIDTH * done / total);
            let _ =
                terminal.write_str(&format!("asking {} [{bar:-<BAR_WIDTH$}] {done}/{total}", printable(self.name())));
        }
    }

    fn ask_one<V: DeserializeOwned>(&self, question: &str) -> Result<Answer<V>, NoAnswer> {
        let printed = self.program.run(question.to_owned(), self.time_limit)?;
        Answer::parse(&printed).map_err(NoAnswer::Unusable)
    }
}
