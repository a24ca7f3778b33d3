//! Messages on stdin and stdout.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::Message;
use regex::{Captures, Regex};

/// An escaped backslash, a surrogate pair, or in the group half of a pair.
const ESCAPES: &str = r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})";

/// The editor's messages, read in another thread. An error is the last item.
pub(super) fn incoming() -> Receiver<io::Result<Message>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(body) = read_body(&mut stdin).transpose() {
            let message = body.and_then(|body| parse(&body));
            let is_last = message.is_err();
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
    });
    receiver
}

/// If the editor is gone, the next read ends the run.
pub(super) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut length = None;
    for line in input.lines() {
        match line?.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None => {
                let mut body = Vec::new();
                input.take(length.ok_or(io::Error::other("a message has no length"))?).read_to_end(&mut body)?;
                return Ok(Some(String::from_utf8_lossy(&body).into_owned()));
            }
        }
    }
    Ok(None)
}

/// An editor's buffer may hold half of a surrogate pair, which no Rust string can. It becomes U+FFFD, of equal width.
fn parse(body: &str) -> io::Result<Message> {
    serde_json::from_str(body).or_else(|_| {
        let escapes = Regex::new(ESCAPES).map_err(io::Error::other)?;
        let whole = escapes.replace_all(body, |it: &Captures| it.get(1).map_or(&it[0], |_| r"\ufffd").to_owned());
        Ok(serde_json::from_str(&whole)?)
    })
}
