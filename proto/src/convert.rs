//! Between messages and the types of the libraries.

use crate::v1;
use campaign::{ContentId, File, RowId, RunSet, Span};
use problems::{Answer, Formula, Kind, Term};
use tonic::Status;

impl v1::Piece {
    /// The piece of `row` that `span` covers.
    pub fn new(row: RowId, Span { start, end }: Span) -> Self {
        let (first_instance, end_instance) = (start.instance, end.instance);
        Self { row: row.0, first_instance, end_instance, first_run: start.run, end_run: end.run }
    }

    /// Its row.
    pub fn row(&self) -> RowId {
        RowId(self.row)
    }

    /// Its runs.
    pub fn span(&self) -> Span {
        Span::new(self.first_instance..self.end_instance, self.first_run..self.end_run)
    }
}

impl v1::Lease {
    /// The number of its runs.
    pub fn runs(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.span().count()).fold(0, u64::saturating_add)
    }

    /// Keeps the first `runs`, and returns a lease of the others.
    pub fn split_off(&mut self, mut runs: u64) -> Self {
        let mut rest = Vec::new();
        for piece in std::mem::take(&mut self.pieces) {
            let mut later = RunSet::from(piece.span());
            let kept = later.take_first(runs);
            runs -= kept.count();
            self.pieces.extend(kept.spans().iter().map(|&span| v1::Piece::new(piece.row(), span)));
            rest.extend(later.spans().iter().map(|&span| v1::Piece::new(piece.row(), span)));
        }
        Self { pieces: rest, ..*self }
    }
}

impl v1::Answer {
    /// The message of a formula or a model. A decision list has none, since learners do not race.
    pub fn new(answer: &Answer) -> Option<Self> {
        match answer {
            Answer::Formula(formula) => Some(formula.into()),
            Answer::Model(values) => {
                let byte = |values: &[bool]| values.iter().rev().fold(0, |byte, &value| byte << 1 | u8::from(value));
                let model = values.chunks(8).map(byte).collect();
                Some(Self { vars: values.len() as u32, is_model: true, cubes: Vec::new(), model })
            }
            Answer::DecisionList(_) => None,
        }
    }

    /// The formula in it, if it holds a well-formed one.
    pub fn formula(&self) -> Option<Formula> {
        let vars = Some(self.vars as usize).filter(|_| !self.is_model)?;
        let terms = self.cubes.iter().map(|cube| Term::of_cube(cube).filter(|_| cube.len() == vars));
        Some(Formula { vars, terms: terms.collect::<Option<_>>()? })
    }

    /// The formula or model in it, if that is well-formed.
    pub fn answer(&self) -> Option<Answer> {
        let value = |var: usize| Some(self.model.get(var / 8)? >> (var % 8) & 1 == 1);
        match self.is_model {
            true => (0..self.vars as usize).map(value).collect::<Option<_>>().map(Answer::Model),
            false => self.formula().map(Answer::Formula),
        }
    }
}

impl From<&Formula> for v1::Answer {
    fn from(formula: &Formula) -> Self {
        Self { vars: formula.vars as u32, is_model: false, cubes: formula.cubes(), model: Vec::new() }
    }
}

impl v1::File {
    /// The message of a file that a client has read.
    pub fn new(kind: Kind, file: &File) -> Self {
        Self { name: file.name.to_string(), content: file.content.0.into(), is_cnf: kind == Kind::Cnf }
    }

    /// The file, if its hash is one.
    pub fn file(&self) -> Option<(Kind, File)> {
        let file = File { name: self.name.as_str().into(), content: ContentId(self.content[..].try_into().ok()?) };
        Some((if self.is_cnf { Kind::Cnf } else { Kind::Examples }, file))
    }
}

impl v1::ContentRequest {
    /// The instance that it asks for.
    pub fn id(&self) -> Result<ContentId, Status> {
        self.content[..].try_into().map(ContentId).map_err(|_| Status::invalid_argument("a content hash has 32 bytes"))
    }
}

impl From<ContentId> for v1::ContentRequest {
    fn from(content: ContentId) -> Self {
        Self { content: content.0.into() }
    }
}

impl v1::State {
    /// The word that users see.
    pub fn word(self) -> &'static str {
        ["running", "paused", "cancelled", "done"][self as usize]
    }

    /// Whether nothing more will happen without a command.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Cancelled | Self::Done)
    }
}

impl From<v1::order::Body> for v1::Order {
    fn from(body: v1::order::Body) -> Self {
        Self { body: Some(body) }
    }
}

impl From<v1::worker_message::Body> for v1::WorkerMessage {
    fn from(body: v1::worker_message::Body) -> Self {
        Self { body: Some(body) }
    }
}
