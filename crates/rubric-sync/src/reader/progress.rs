//! A progress bar on stderr, if that is a terminal.

use ::console::Term;
use rubric_core::printable;

const WIDTH: usize = 20;

pub(super) struct Progress {
    terminal: Term,
    label: String,
    done: usize,
    total: usize,
}

impl Progress {
    pub(super) fn start(reader: &str, total: usize) -> Self {
        let progress =
            Self { terminal: Term::stderr(), label: format!("asking {}", printable(reader)), done: 0, total };
        progress.draw();
        progress
    }

    pub(super) fn advance(&mut self) {
        self.done += 1;
        self.draw();
    }

    /// The bar is gone once all is done. A bar that cannot be drawn must not stop the work.
    fn draw(&self) {
        if !self.terminal.is_term() || self.total == 0 {
            return;
        }
        let _ = self.terminal.clear_line();
        if self.done < self.total {
            let bar = "#".repeat(WIDTH * self.done / self.total);
            let _ = self.terminal.write_str(&format!("{} [{bar:-<WIDTH$}] {}/{}", self.label, self.done, self.total));
        }
    }
}
