//! Views and tail fits, through the program.

mod fit;
mod peers;
mod views;

use serde_json::Value;

#[track_caller]
fn number(row: &Value, column: &str) -> f64 {
    row[column].as_f64().unwrap_or_else(|| panic!("no `{column}` in {row}"))
}
