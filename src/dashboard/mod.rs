//! The pages of the dashboard. They hold no script: the browser is told when to load them again.

mod server;

pub use server::Server;

use crate::cluster::{Session, Target, status};
use crate::commands::report::add_campaign;
use axum::http::StatusCode;
use campaign::Definition;
use problems::text::grouped;
use proto::v1::State;
use report::{Page, Section};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const OVERVIEW_RELOAD: Duration = Duration::from_secs(2);
/// A page of figures costs the browser more, which may share its machine with a sweep.
const FIGURES_RELOAD: Duration = Duration::from_secs(5);
const LONGEST_RELOAD: Duration = Duration::from_secs(60);
/// After drawing a running campaign the dashboard rests so many times as long, and so takes 1% of the machine at most.
const REST: u32 = 100;
const MOST_KEPT: usize = 16;

pub struct Pages {
    target: Target,
    /// By campaign. Holding the lock also keeps requests from computing views side by side.
    drawn: Mutex<HashMap<String, Drawn>>,
}

/// The figures of a campaign at some time.
struct Drawn {
    section: Section,
    basis: Basis,
    at: Instant,
    rest: Duration,
}

impl Drawn {
    fn rest_left(&self) -> Duration {
        self.rest.saturating_sub(self.at.elapsed())
    }
}

/// What figures are drawn from.
#[derive(Clone, PartialEq)]
struct Basis {
    definition: Definition,
    state: State,
    runs_done: u64,
    runs_failed: u64,
}

struct Reply {
    status: StatusCode,
    html: String,
    /// When the browser should ask again.
    reload: Option<Duration>,
}

impl Pages {
    pub fn new(target: Target) -> Self {
        Self { target, drawn: Mutex::default() }
    }

    /// The page of a campaign, or else the overview. A local store is held only during this call.
    fn draw(&self, campaign: Option<&str>, is_paused: bool) -> Reply {
        let drawn = self.target.connect().and_then(|session| match campaign {
            Some(name) => self.campaign(&session, name),
            None => Ok((vec![report::overview(&session.status(None)?, &session.workers()?)], Some(OVERVIEW_RELOAD))),
        });
        let status = if drawn.is_ok() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
        let (sections, reload) = drawn.unwrap_or_else(|error| {
            let mut section = Section::default();
            section.note(format!("There is nothing to show: {error:#}"));
            (vec![section], Some(FIGURES_RELOAD))
        });
        let mut page = Page::new(campaign.unwrap_or("Dashboard"), sections);
        if campaign.is_some() {
            page = page.link("All campaigns", "?");
        }
        let here = campaign.map_or("?".into(), report::campaign_address);
        if is_paused {
            page = page.link("Go live", &here);
        } else if reload.is_some() {
            page = page.link("Hold this page", &format!("{here}&paused"));
        }
        Reply { status, html: page.html(), reload: reload.filter(|_| !is_paused) }
    }

    /// The state as it is now, over figures that are as new as their cost allows.
    fn campaign(&self, session: &Session, name: &str) -> anyhow::Result<(Vec<Section>, Option<Duration>)> {
        let mut kept = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        let status = session.status_of(name)?;
        let (state, definition) = (status.state(), session.describe(name)?.definition);
        let basis = Basis { definition, state, runs_done: status.runs_done, runs_failed: status.runs_failed };
        let is_resting = |drawn: &&Drawn| !drawn.rest_left().is_zero();
        let is_good = |drawn: &Drawn| drawn.basis == basis || state == State::Running && is_resting(&drawn);
        let drawn = match kept.remove(name).filter(is_good) {
            Some(drawn) => drawn,
            None => {
                let (started, mut section) = (Instant::now(), Section::new(name));
                add_campaign(&mut section, session, name)?;
                // Campaigns that are watched at the same time share the 1%.
                let watched = 1 + kept.values().filter(is_resting).count() as u32;
                Drawn { section, basis: basis.clone(), at: Instant::now(), rest: started.elapsed() * REST * watched }
            }
        };
        let mut head = Section::default();
        head.status(&status::table(&[status]));
        if drawn.basis != basis {
            let runs = grouped(drawn.basis.runs_done);
            head.text(format!(
                "The figures show the first {runs} runs. They are drawn only now and then, to spare the sweep."
            ));
        }
        let reload = drawn.rest_left().clamp(FIGURES_RELOAD, LONGEST_RELOAD);
        let sections = vec![head, drawn.section.clone()];
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.insert(name.into(), drawn);
        Ok((sections, (!state.has_ended()).then_some(reload)))
    }
}
