//! The result of one run, as `solve`, `race` and `replay` print it.

use crate::output::Output;
use analysis::output::{printable, rounded};
use problems::decision_list::DecisionList;
use problems::formats::{Encoding, Loaded, Origin};
use problems::reductions::coloring;
use problems::rules::{Rule, RuleSet};
use problems::text::grouped;
use problems::{Answer, Formula, Instance};
use serde_json::{Value, json};
use solvers::{Finish, Spec, Status};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The competition allows 4,096 characters; these lines also fit a terminal.
const MODEL_LINE_WIDTH: usize = 78;

/// A run that has ended, with what is needed to show it.
pub struct Shown<'a> {
    instance: &'a Instance,
    is_graph: bool,
    origin: Option<&'a Origin>,
    spec: &'a Spec,
    finish: &'a Finish,
}

impl<'a> Shown<'a> {
    pub fn new(instance: &'a Instance, spec: &'a Spec, finish: &'a Finish) -> Self {
        Self { instance, is_graph: false, origin: None, spec, finish }
    }

    /// A run on a file, whose answer is also told in the file's own terms.
    pub fn of_file(loaded: &'a Loaded, spec: &'a Spec, finish: &'a Finish) -> Self {
        Self {
            is_graph: loaded.graph.is_some(),
            origin: loaded.origin.as_ref(),
            ..Self::new(&loaded.instance, spec, finish)
        }
    }

    /// Prints the run and the command's `extra` fields, and gives the exit code 10, 20 or 0. A failed run is an error.
    pub fn conclude(&self, output: Output, extra: &[(&str, Value)]) -> anyhow::Result<ExitCode> {
        let code = match self.finish.status {
            Status::Soluble => 10,
            Status::Insoluble => 20,
            Status::Unknown => 0,
            Status::Failed => anyhow::bail!("`{}` failed: {}", self.spec, self.finish.reason),
        };
        match self.print(output, extra) {
            // The verdict stands even if nobody reads the whole answer.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::from(code)),
        }
    }

    /// Prints the run and the command's `extra` fields.
    pub fn print(&self, output: Output, extra: &[(&str, Value)]) -> io::Result<()> {
        if !output.is_for_people() {
            return output.record(&[&self.fields()[..], extra].concat());
        }
        let mut out = BufWriter::new(io::stdout().lock());
        let is_cnf = matches!(self.instance, Instance::Cnf(_));
        for line in self.summary(extra) {
            writeln!(out, "{}{line}", if is_cnf { "c " } else { "" })?;
        }
        if is_cnf { self.write_competition_lines(&mut out) } else { self.write_terms(&mut out) }?;
        out.flush()
    }

    fn fields(&self) -> Vec<(&str, Value)> {
        let Finish { status, reason, cost, time, answer, .. } = self.finish;
        let mut fields = vec![
            ("status", json!(status.name())),
            ("reason", json!(Some(reason).filter(|reason| !reason.is_empty()))),
            ("solver", json!(self.spec)),
            ("cost", json!(cost)),
            ("cost_unit", json!(self.spec.solver().cost_unit)),
            ("seconds", json!(time.as_secs_f64())),
        ];
        fields.extend(self.measures().map(|(name, value)| (name, json!(value))));
        fields.push(match answer {
            Some(Answer::Model(model)) => ("model", signed(model).collect()),
            Some(Answer::Formula(formula)) => ("cubes", json!(formula.cubes())),
            Some(Answer::DecisionList(list)) => ("decision_list", rules(list)),
            None => (if matches!(self.instance, Instance::Cnf(_)) { "model" } else { "cubes" }, Value::Null),
        });
        fields.extend(self.is_graph.then(|| ("colors", json!(self.colors()))));
        fields.extend(self.origin.map(|origin| ("features", json!(origin.features()))));
        fields
    }

    fn measures(&self) -> impl Iterator<Item = (&'static str, &problems::Value)> {
        self.spec.solver().measures.iter().copied().zip(&self.finish.measures).filter(|(_, value)| !value.is_null())
    }

    fn colors(&self) -> Option<Vec<usize>> {
        match (self.instance, &self.finish.answer) {
            (Instance::Examples(examples), Some(Answer::Formula(formula))) if self.is_graph => {
                Some(coloring::colors(examples, formula))
            }
            _ => None,
        }
    }

    fn summary(&self, extra: &[(&str, Value)]) -> Vec<String> {
        let Finish { status, reason, cost, time, .. } = self.finish;
        let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
        let (unit, seconds) = (self.spec.solver().cost_unit, rounded(time.as_secs_f64()));
        let mut lines =
            vec![format!("{}{reason}: {}, {} {unit}, {seconds} s", status.name(), self.spec, grouped(*cost))];
        lines.extend(self.measures().map(|(name, value)| format!("{name}: {value}")));
        let known = extra.iter().filter(|(_, value)| !value.is_null());
        lines.extend(known.map(|(name, value)| format!("{name}: {}", spoken(value))));
        lines
    }

    fn write_competition_lines(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(Answer::Model(model)) = &self.finish.answer else {
            let verdict = if self.finish.status == Status::Insoluble { "UNSATISFIABLE" } else { "UNKNOWN" };
            return writeln!(out, "s {verdict}");
        };
        write!(out, "s SATISFIABLE")?;
        let mut width = MODEL_LINE_WIDTH;
        for word in signed(model).chain([0]).map(|literal| format!(" {literal}")) {
            if width + word.len() > MODEL_LINE_WIDTH {
                write!(out, "\nv")?;
                width = 1;
            }
            out.write_all(word.as_bytes())?;
            width += word.len();
        }
        writeln!(out)
    }

    /// Cubes, or rules where a column has become several variables.
    fn terms(&self, formula: &Formula) -> Vec<String> {
        match (self.instance, self.origin) {
            (Instance::Examples(examples), Some(origin))
                if origin.attributes.iter().any(|it| it.encoding != Encoding::Bit) =>
            {
                RuleSet::new(&mut formula.clone(), examples, origin).rules.iter().map(Rule::to_string).collect()
            }
            _ => formula.cubes(),
        }
    }

    fn write_terms(&self, out: &mut impl Write) -> io::Result<()> {
        match (&self.finish.answer, self.colors()) {
            (_, Some(colors)) => write_colors(out, &colors),
            (Some(Answer::Formula(formula)), _) => {
                let lines = self.terms(formula);
                if lines.is_empty() {
                    writeln!(out, "no term is needed")
                } else {
                    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
                }
            }
            (Some(Answer::DecisionList(list)), _) => write!(out, "{list}"),
            _ => Ok(()),
        }
    }
}

/// The JSON of a decision list.
pub fn rules(list: &DecisionList) -> Value {
    list.rules.iter().map(|(term, label)| json!({ "cube": term.cube(list.vars), "label": u8::from(*label) })).collect()
}

fn signed(model: &[bool]) -> impl Iterator<Item = i32> {
    model.iter().zip(1..).map(|(&value, var)| if value { var } else { -var })
}

fn write_colors(out: &mut impl Write, colors: &[usize]) -> io::Result<()> {
    let mut vertices: Vec<(usize, usize)> = colors.iter().copied().zip(1..).collect();
    vertices.sort_unstable();
    for class in vertices.chunk_by(|a, b| a.0 == b.0) {
        let members: Vec<_> = class.iter().map(|(_, vertex)| vertex.to_string()).collect();
        writeln!(out, "color {}: {}", class[0].0, members.join(" "))?;
    }
    Ok(())
}

/// A JSON value without its punctuation.
fn spoken(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(members) => {
            members.iter().map(|(name, member)| format!("{name} {}", spoken(member))).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
