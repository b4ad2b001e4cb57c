//! The dashboard's HTTP server, which answers only its owner's browser.

use super::{Pages, Reply};
use anyhow::Context;
use axum::Router;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header, uri::Authority};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use proto::access::random_bytes;
use std::net::Ipv4Addr;
use std::sync::Arc;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

pub struct Server {
    listener: TcpListener,
    token: Arc<str>,
}

#[derive(serde::Deserialize)]
struct Wanted {
    campaign: Option<String>,
    /// Its presence stops the page from reloading.
    paused: Option<String>,
}

impl Server {
    /// Listens on loopback; port 0 is any free port.
    pub async fn bind(port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        Ok(Self { listener, token: format!("{:032x}", u128::from_be_bytes(random_bytes())).into() })
    }

    /// The token is in the path, since a browser would send a cookie to every other port of this machine too.
    pub fn address(&self) -> anyhow::Result<String> {
        Ok(format!("http://{}/{}/", self.listener.local_addr()?, self.token))
    }

    pub async fn serve(self, pages: Pages) -> anyhow::Result<()> {
        let routes =
            Router::new().route("/{token}/", get(page)).route("/{token}", get(page)).with_state(Arc::new(pages));
        Ok(axum::serve(self.listener, routes.layer(middleware::from_fn_with_state(self.token, guard))).await?)
    }
}

async fn guard(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    // Another site can point its own name at loopback, but cannot make a browser hide that name.
    // Any port will do, because a tunnel may change it.
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = host.is_some_and(|host| ["127.0.0.1", "localhost", "[::1]"].contains(&host.host()));
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    let mut response = if is_local && given.as_bytes().ct_eq(token.as_bytes()).into() {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "Open the address that `phasesweep dashboard` printed, with its token.\n")
            .into_response()
    };
    let policy = format!("{}; frame-ancestors 'none'", report::CONTENT_POLICY);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let parsed = |(name, value): (HeaderName, &str)| Some((name, HeaderValue::from_str(value).ok()?));
    response.headers_mut().extend(headers.into_iter().filter_map(parsed));
    response
}

async fn page(State(pages): State<Arc<Pages>>, Query(wanted): Query<Wanted>) -> Response {
    let draw = move || pages.draw(wanted.campaign.as_deref(), wanted.paused.is_some());
    let Ok(Reply { status, html, reload }) = tokio::task::spawn_blocking(draw).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let reload = reload.map(|wait| [(header::REFRESH, wait.as_secs_f64().ceil().to_string())]);
    (status, reload, Html(html)).into_response()
}
