//! The king-rook-king endgame as section 5.4 of Rückert's thesis encodes it.
//!
//! Eighteen attributes with the values 0 to 7 give 144 features (the thesis adds them up to 142). Where the text is
//! open, a feature means "equals", and "the two diagonals" are the board's long ones.

use super::{Column, Declared, Table};
use crate::formats::ReadError;
use crate::text::{quote, unknown};

const PIECES: [&str; 3] = ["wk", "wr", "bk"];
const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];
const DIGITS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];
const DEPTHS: &str =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen draw";

/// A piece's file and rank, from 0.
type Square = [usize; 2];

/// The attributes, and a last column that is 1 for the wins in `depth` moves. Quicker wins are left out.
pub(super) fn endgame(table: &Table, depth: u8) -> Result<Table, ReadError> {
    if depth > 16 {
        return Err(table.fault(format!("no position is won in {depth} moves; give `--chess` a depth from 0 to 16")));
    }
    let mut endgame = attributes(table)?;
    let outcomes = table.columns.get(6).ok_or_else(|| table.fault("`--chess` needs the outcome in column 7"))?;
    let moves = outcomes.cells().enumerate().map(|(row, outcome)| {
        let moves = DEPTHS.split(' ').position(|name| name.eq_ignore_ascii_case(outcome));
        moves.ok_or_else(|| table.fault_in(row, unknown("outcome", outcome, DEPTHS.split(' '))))
    });
    let moves: Vec<usize> = moves.collect::<Result<_, _>>()?;
    let mut class = Column::new(&format!("win_in_{depth}"), Declared::Nothing);
    moves.iter().for_each(|&moves| class.push(DIGITS[usize::from(moves == usize::from(depth))]));
    endgame.columns.push(class);
    endgame.retain(&moves.iter().map(|&moves| moves >= usize::from(depth)).collect::<Vec<_>>());
    Ok(endgame)
}

/// The attributes of the positions in the first six columns.
pub(crate) fn attributes(table: &Table) -> Result<Table, ReadError> {
    if !(6..=7).contains(&table.columns.len()) {
        return Err(table.fault("`--chess` reads rows such as `a,1,b,3,c,2,draw`, as in the UCI file krkopt.data"));
    }
    let declared = Declared::Categories(DIGITS.map(String::from).into());
    let mut columns: Vec<Column> = names().map(|name| Column::new(&name, declared.clone())).collect();
    for row in 0..table.rows() {
        let square = |piece: usize| Ok([coordinate(table, row, 2 * piece)?, coordinate(table, row, 2 * piece + 1)?]);
        let squares = [square(0)?, square(1)?, square(2)?];
        columns.iter_mut().zip(values(squares)).for_each(|(column, value)| column.push(DIGITS[value]));
    }
    Ok(Table { lines: table.lines.clone(), notes: table.notes.clone(), ..Table::new(&table.file, columns) })
}

fn coordinate(table: &Table, row: usize, column: usize) -> Result<usize, ReadError> {
    let (first, what) = [(b'a', "file from a to h"), (b'1', "rank from 1 to 8")][column % 2];
    let cell = table.columns[column].cell(row);
    let offset = if let &[symbol] = cell.as_bytes() { symbol.to_ascii_lowercase().checked_sub(first) } else { None };
    let fault = || table.fault_in(row, format!("{} in column {} is no {what}", quote(cell), column + 1));
    offset.filter(|&offset| offset < 8).map(usize::from).ok_or_else(fault)
}

fn names() -> impl Iterator<Item = String> {
    let places = PIECES.map(|piece| [format!("{piece}_file"), format!("{piece}_rank")]);
    let distances = PAIRS.map(|(a, b)| ["dfile", "drank"].map(|axis| format!("{}_{}_{axis}", PIECES[a], PIECES[b])));
    let diagonals = PIECES.map(|piece| [format!("{piece}_diag"), format!("{piece}_anti")]);
    [places, distances, diagonals].into_iter().flatten().flatten()
}

fn values(squares: [Square; 3]) -> impl Iterator<Item = usize> {
    let distances = PAIRS.map(|(a, b)| [0, 1].map(|axis| squares[a][axis].abs_diff(squares[b][axis])));
    let diagonals = squares.map(|[file, rank]| [file.abs_diff(rank), (file + rank).abs_diff(7)]);
    [squares, distances, diagonals].into_iter().flatten().flatten()
}
