//! Examples as a table of zeros and ones.

use super::origin::in_order;
use super::{Origin, distinct_names};
use crate::{Examples, bits};
use std::io::{self, BufWriter, Write};

/// Writes a header, then a row for each example with its class last.
pub fn write_examples(out: impl Write, examples: &Examples, origin: Option<&Origin>) -> io::Result<()> {
    let names = |origin: &Origin| origin.features().into_iter().chain([origin.target.clone()]).map(inert).collect();
    let names: Vec<String> = origin.map_or_else(|| names(&Origin::unnamed(examples.vars())), names);
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(distinct_names(names))?;
    let mut out = BufWriter::new(out);
    out.write_all(&header.into_inner().map_err(|error| error.into_error())?)?;
    let mut line = Vec::new();
    for (example, class) in in_order(examples, origin) {
        line.clear();
        line.extend((0..examples.vars()).flat_map(|var| [b'0' + u8::from(bits::get(example, var)), b',']));
        line.extend([b'0' + u8::from(class), b'\n']);
        out.write_all(&line)?;
    }
    out.flush()
}

/// Keeps a spreadsheet from taking a name for a formula.
fn inert(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}
