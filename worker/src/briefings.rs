//! The campaigns that a worker has been told about, and the news of those that minimize.

use campaign::Definition;
use proto::v1::{Answer, Briefing, News, Refusal};
use solvers::{Board, Standing};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Briefings(HashMap<u64, Briefed>);

pub struct Briefed {
    pub definition: Arc<Definition>,
    /// Only a minimizing race has one.
    pub board: Option<Arc<Board>>,
    /// What the coordinator knows of the board.
    shared: Standing,
}

impl Briefings {
    pub fn get(&self, campaign: u64) -> Option<&Briefed> {
        self.0.get(&campaign)
    }

    /// Takes in a definition. A campaign that is known already keeps its board.
    pub fn add(&mut self, Briefing { campaign, definition }: Briefing) -> Result<(), Refusal> {
        let refusal = |why| Refusal { campaign, reason: format!("version {} cannot read it: {why}", proto::VERSION) };
        let definition = Definition::from_json(&definition).map_err(refusal)?;
        let known = self.0.remove(&campaign).and_then(|known| known.board);
        let board = definition.minimizes().then(|| known.unwrap_or_default());
        self.0.insert(campaign, Briefed { definition: definition.into(), board, shared: Standing::default() });
        Ok(())
    }

    pub fn forget(&mut self, campaign: u64) {
        self.0.remove(&campaign);
    }

    /// Puts on a board what members elsewhere have found.
    pub fn hear(&mut self, news: &News) {
        let Some(Briefed { board: Some(board), shared, .. }) = self.0.get_mut(&news.campaign) else { return };
        let mut heard = Standing { terms: None, lower_bound: news.lower_bound as usize };
        if let Some(formula) = news.formula.as_ref().and_then(Answer::formula) {
            board.offer(&formula);
            heard.terms = Some(formula.terms.len());
        }
        board.prove(heard.lower_bound);
        *shared = shared.joined(heard);
    }

    /// What the boards have that the coordinator has not been told.
    pub fn take_news(&mut self) -> Vec<News> {
        let mut news = Vec::new();
        for (&campaign, Briefed { board, shared, .. }) in &mut self.0 {
            let Some(board) = board else { continue };
            let now = board.standing();
            if now.is_news_to(*shared) {
                let formula = board.best().filter(|_| now.has_fewer_terms(*shared)).as_ref().map(Answer::from);
                news.push(News { campaign, formula, lower_bound: now.lower_bound as u64 });
                *shared = now;
            }
        }
        news
    }

    /// Makes all that is on the boards news again.
    pub fn forget_what_was_shared(&mut self) {
        self.0.values_mut().for_each(|briefed| briefed.shared = Standing::default());
    }
}
