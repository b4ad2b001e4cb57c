//! Runs that are suspected of killing their worker go to a child process, where a crash shows which one it is.
//!
//! Parent and child exchange length-prefixed messages. The parent sends the definition, then for each run its piece and
//! its file's instance (empty if the child has it or there is none). The child answers each run with a block.

use crate::job::Job;
use campaign::block::{Block, BlockWriter};
use campaign::{ContentId, Contents, Definition, Executor, Outcome, RowId, RunKey, Span, content, failure};
use prost::Message;
use proto::v1::Piece;
use solvers::STACK_BYTES;
use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// A run fails when so many children in a row have died of it.
const MOST_CRASHES: u32 = 3;
const CANCEL_POLL: Duration = Duration::from_millis(2);

fn send(out: &mut impl Write, messages: &[&[u8]]) -> io::Result<()> {
    let framed = messages.iter().map(|message| [&(message.len() as u64).to_be_bytes(), *message].concat());
    out.write_all(&framed.collect::<Vec<_>>().concat())?;
    out.flush()
}

fn receive(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut length, mut message) = ([0; 8], Vec::new());
    input.read_exact(&mut length)?;
    input.take(u64::from_be_bytes(length)).read_to_end(&mut message)?;
    Ok(message)
}

/// The parent's side.
pub struct Isolated<'a> {
    command: &'a [OsString],
    job: &'a Job,
    contents: Arc<dyn Contents>,
    child: Option<Started>,
}

struct Started {
    process: Child,
    input: ChildStdin,
    replies: Receiver<Vec<u8>>,
    content: Option<ContentId>,
}

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl<'a> Isolated<'a> {
    pub fn new(command: &'a [OsString], job: &'a Job, contents: Arc<dyn Contents>) -> Self {
        Self { command, job, contents, child: None }
    }

    /// The outcome of one run, or `None` if it was cancelled.
    pub fn run(&mut self, row: RowId, key: RunKey) -> Option<Outcome> {
        let mut cause = String::new();
        for _ in 0..MOST_CRASHES {
            match self.attempt(row, key) {
                _ if self.job.control.is_cancelled() => return None,
                Ok(outcome) => return Some(outcome),
                Err(error) => cause = error.to_string(),
            }
            self.child = None;
        }
        Some(Outcome::of(key, failure(format!("it crashed its process {MOST_CRASHES} times ({cause})"))))
    }

    fn attempt(&mut self, row: RowId, key: RunKey) -> io::Result<Outcome> {
        let child = match &mut self.child {
            Some(child) => child,
            none => none.insert(start(self.command, &self.job.definition)?),
        };
        let needed = self.job.definition.cell(row).file.map(|file| file.content);
        let mut instance = Vec::new();
        if let Some(needed) = needed.filter(|&needed| child.content.replace(needed) != Some(needed)) {
            instance = content::encode(&*self.contents.instance(needed).map_err(io::Error::other)?);
        }
        let piece = Piece::new(row, Span::new(key.instance..key.instance + 1, key.run..key.run + 1));
        send(&mut child.input, &[&piece.encode_to_vec(), &instance])?;
        let reply = loop {
            match child.replies.recv_timeout(CANCEL_POLL) {
                Ok(reply) => break reply,
                Err(RecvTimeoutError::Timeout) if !self.job.control.is_cancelled() => {}
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::Interrupted.into()),
                Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other(child.process.wait()?.to_string())),
            }
        };
        Block::read(&reply).and_then(|block| block.only_outcome()).map_err(io::Error::other)
    }
}

fn start(command: &[OsString], definition: &Definition) -> io::Result<Started> {
    let (program, arguments) = command.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut process = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
    let ((sender, replies), mut output) = (mpsc::channel(), BufReader::new(output));
    std::thread::spawn(move || while receive(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {});
    let mut started = Started { process, input, replies, content: None };
    send(&mut started.input, &[&definition.to_json()])?;
    Ok(started)
}

/// The child's side: serves runs on standard input and output, and returns as soon as its parent is gone.
pub fn serve_parent() -> io::Result<()> {
    let mut input = io::stdin().lock();
    let definition = Arc::new(Definition::from_json(&receive(&mut input)?).map_err(io::Error::other)?);
    let (requests, received) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // Whatever ends this thread must end the process, or the parent would wait for ever.
        let served = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| execute(&definition, &received)));
        std::process::exit(i32::from(!matches!(served, Ok(Ok(())))));
    })?;
    while let (Ok(piece), Ok(instance)) = (receive(&mut input), receive(&mut input)) {
        requests.send((Piece::decode(&piece[..])?, instance)).map_err(io::Error::other)?;
    }
    Ok(())
}

fn execute(definition: &Arc<Definition>, requests: &Receiver<(Piece, Vec<u8>)>) -> io::Result<()> {
    let executor_for = |files: Vec<_>| Executor::new(definition.clone(), Arc::new(files), Default::default(), None);
    let mut executor = executor_for(Vec::new());
    for (piece, instance) in requests {
        if !instance.is_empty() {
            let decoded = content::decode(&instance).map_err(io::Error::other)?;
            executor = executor_for(vec![(ContentId::of(&instance), Arc::new(decoded))]);
        }
        let (key, mut writer) = (piece.span().start, BlockWriter::default());
        let finish = executor.run(piece.row(), key).ok_or(io::ErrorKind::Interrupted)?;
        writer.push(piece.row(), &Outcome::of(key, finish));
        send(&mut io::stdout(), &[&writer.take()])?;
    }
    Ok(())
}
