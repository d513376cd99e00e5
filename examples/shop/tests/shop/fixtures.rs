use axum::Router;
use axum::extract::Path;
use axum::routing::get;
use compono::{BoxError, Fixture, Fixtures, scope};
use sqlx::SqlitePool;
use sqlx::sqlite::SqliteConnectOptions;
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// Started once, for all tests. It has everything in stock but unicorns.
pub struct WarehouseServer {
    pub url: String,
    task: JoinHandle<std::io::Result<()>>,
}

impl Fixture for WarehouseServer {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        let count = async |Path(sku): Path<String>| if sku == "unicorn" { "0" } else { "12" };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let server = axum::serve(listener, Router::new().route("/stock/{sku}", get(count)));
        Ok(WarehouseServer { url, task: tokio::spawn(server.into_future()) })
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        self.task.abort();
        Ok(())
    }
}

/// An empty database for each test.
pub struct Database {
    pub pool: SqlitePool,
    _folder: TempDir,
}

impl Fixture for Database {
    type Scope = scope::Test;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        let folder = TempDir::new()?;
        let options = SqliteConnectOptions::new().filename(folder.path().join("shop.db")).create_if_missing(true);
        let pool = SqlitePool::connect_with(options).await?;
        sqlx::migrate!().run(&pool).await?;
        Ok(Database { pool, _folder: folder })
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        self.pool.close().await;
        Ok(())
    }
}
