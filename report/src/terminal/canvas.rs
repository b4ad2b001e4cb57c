//! Lines drawn in Braille dots, two by four to a character.

/// The bit of each dot, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const NO_DOTS: u32 = 0x2800;

/// From the 256 colors of a terminal: like those of the figures, and legible on black and on white.
const COLORS: [u8; 6] = [32, 166, 36, 175, 178, 75];

/// How many curves can be told apart.
pub const MOST_CURVES: usize = COLORS.len();

/// `text` in the color of a curve.
pub fn paint(text: impl std::fmt::Display, curve: Option<usize>) -> String {
    curve.map_or_else(|| text.to_string(), |curve| format!("\x1b[38;5;{}m{text}\x1b[0m", COLORS[curve % COLORS.len()]))
}

#[derive(Clone, Copy, Default)]
struct Character {
    dots: u32,
    letter: Option<char>,
    curve: usize,
}

/// Places on it run from 0 to 1, rightwards and upwards.
pub struct Canvas {
    rows: Vec<Vec<Character>>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { rows: vec![vec![Character::default(); width]; height] }
    }

    /// A place in dots from the top left.
    fn dot(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let (across, down) = (self.rows[0].len() * 2 - 1, self.rows.len() * 4 - 1);
        (x.clamp(0.0, 1.0) * across as f64, (1.0 - y.clamp(0.0, 1.0)) * down as f64)
    }

    pub fn line(&mut self, from: (f64, f64), to: (f64, f64), curve: usize) {
        let (from, to) = (self.dot(from), self.dot(to));
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            let between = |from: f64, to: f64| (from + (to - from) * step as f64 / steps).round() as usize;
            let (x, y) = (between(from.0, to.0), between(from.1, to.1));
            let character = &mut self.rows[y / 4][x / 2];
            character.dots |= DOTS[y % 4][x % 2];
            character.curve = curve;
        }
    }

    /// Writes a letter at a place, or to the right of the letters that are there.
    pub fn letter(&mut self, place: (f64, f64), letter: char, curve: usize) {
        let (x, y) = self.dot(place);
        let mut row = self.rows[y.round() as usize / 4].iter_mut().skip(x.round() as usize / 2);
        if let Some(free) = row.find(|character| character.letter.is_none()) {
            *free = Character { dots: 0, letter: Some(letter), curve };
        }
    }

    /// The rows from the top.
    pub fn lines(&self, color: bool) -> impl Iterator<Item = String> {
        let show = move |character: &Character| {
            let dots = char::from_u32(NO_DOTS + character.dots).filter(|_| character.dots != 0);
            character.letter.or(dots).map_or(" ".into(), |shown| paint(shown, color.then_some(character.curve)))
        };
        self.rows.iter().map(move |row| row.iter().map(show).collect::<String>().trim_end().into())
    }
}
